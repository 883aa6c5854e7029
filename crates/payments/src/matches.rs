//! The numbers that are waiting to be looked up in the shop's own tables, which this crate cannot read.

use std::collections::{BTreeMap, BTreeSet};

use evenkeel_core::db::Rows;
use evenkeel_core::{Result, Tx, args, sql, valid};
use evenkeel_domain::Timestamp;
use serde::Deserialize;

use crate::KEYS_PER_STATEMENT;

#[derive(Debug, Clone, Deserialize)]
pub struct Wanted {
    pub number: String,
    /// When it was first wanted.
    pub since: Timestamp,
    pub due_at: Timestamp,
    /// It comes from a callback, so its provider may be asked about whatever looks wrong.
    pub is_news: bool,
}

/// One that is waiting already is looked up at the earlier of the two times.
pub async fn want(tx: &mut Tx<'_>, remote: &str, numbers: &[&str], at: Timestamp, is_news: bool) -> Result<()> {
    let numbers: BTreeSet<_> = numbers.iter().filter(|number| valid::key("number", number).is_ok()).collect();
    let rows = numbers.into_iter().map(|number| args![remote, number, tx.now(), at, is_news]);
    let set = "due_at = CASE WHEN [new due_at] < ek_matches.due_at THEN [new due_at] ELSE ek_matches.due_at END,
               is_news = CASE WHEN [new is_news] = 1 THEN 1 ELSE ek_matches.is_news END";
    let rows = Rows::new("ek_matches", "remote, number, since, due_at, is_news").with_all(rows);
    tx.upsert(rows, "remote, number", Some(set)).await
}

/// A batch for each remote, so that one whose tables cannot be read holds up no other.
pub async fn due(tx: &mut Tx<'_>) -> Result<BTreeMap<String, Vec<Wanted>>> {
    let remotes = sql!("SELECT DISTINCT remote FROM ek_matches [by ek_matches_due] WHERE due_at <= ?", tx.now());
    let mut all = BTreeMap::new();
    for (remote,) in tx.all::<(String,)>(remotes).await? {
        let select = "SELECT number, since, due_at, is_news FROM ek_matches [by ek_matches_due]
                      WHERE due_at <= ? AND remote = ? ORDER BY due_at LIMIT ?";
        let wanted = tx.all(sql!(select, tx.now(), remote, KEYS_PER_STATEMENT as i64)).await?;
        all.insert(remote, wanted);
    }
    Ok(all)
}

/// Ends the wait of some numbers, or with a time puts it off until then.
pub async fn settle(tx: &mut Tx<'_>, remote: &str, numbers: &[(&Wanted, Option<Timestamp>)]) -> Result<()> {
    let over = numbers.iter().filter(|(_, next)| next.is_none()).map(|(wanted, _)| &wanted.number);
    tx.execute(sql!("DELETE FROM ek_matches WHERE remote = ? AND number IN", remote).list(over)).await?;
    let later = numbers
        .iter()
        .filter_map(|(wanted, next)| Some(args![remote, wanted.number, wanted.since, (*next)?, wanted.is_news]));
    let rows = Rows::new("ek_matches", "remote, number, since, due_at, is_news").with_all(later);
    tx.upsert(rows, "remote, number", Some("due_at = [new due_at]")).await
}
