//! Where a party's two sides disagree, in one of its cases. A difference closes only when they are seen to agree, or by
//! a write-off, which holds until it says something else.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use evenkeel_core::db::{Rows, Sql};
use evenkeel_core::{Result, Tx, args, sql};
use evenkeel_domain::{Amount, Discrepancy, Refusal, Side, Timestamp};
use serde::Deserialize;

use crate::BATCH;
use crate::compare::Compared;

/// One is looked at again after a quarter of the time since anything was done about it, within these bounds.
const SOONEST: Duration = Duration::from_secs(2);
const LATEST: Duration = Duration::from_mins(10);

#[derive(Debug, Clone, Deserialize)]
pub struct Difference {
    pub id: i64,
    pub remote: String,
    pub party: String,
    pub case_key: String,
    pub cause: Discrepancy,
    amount: i64,
    unit: String,
    evidence: String,
    pub version: i64,
    pub since: Timestamp,
    touched_at: Timestamp,
    pub written_off: bool,
    pub finished_at: Option<Timestamp>,
}

impl Difference {
    /// The money by which the sides differ.
    pub fn money(&self) -> Amount {
        Amount::new(self.amount, &self.unit)
    }

    /// What the books have, if they know the party, and what the statements have.
    pub fn sides(&self) -> Result<(Option<Side>, Side)> {
        Ok(serde_json::from_str(&self.evidence)?)
    }
}

async fn select(tx: &mut Tx<'_>, condition: Sql) -> Result<Vec<Difference>> {
    let select = "SELECT id, remote, party, case_key, cause, amount, unit, evidence, version, since, touched_at, written_off, finished_at
                  FROM ek_differences";
    tx.all(sql!(select).then(condition)).await
}

pub async fn of_case(tx: &mut Tx<'_>, case: &str) -> Result<Vec<Difference>> {
    select(tx, sql!("[by ek_differences_case] WHERE case_key = ? ORDER BY id LIMIT 100", case)).await
}

/// The newest first.
pub async fn open(tx: &mut Tx<'_>, remote: &str, most: i64) -> Result<Vec<Difference>> {
    let open = "[by ek_differences_open] WHERE finished_at IS NULL AND remote = ? ORDER BY since DESC LIMIT ?";
    select(tx, sql!(open, remote, most)).await
}

/// `compared` has every case of its parties, so a difference in any other is over.
pub(crate) async fn record(
    tx: &mut Tx<'_>,
    remote: &str,
    compared: &[Compared],
    statement: Option<&str>,
) -> Result<()> {
    let these = sql!("[by ek_differences_party] WHERE remote = ? AND party IN", remote)
        .list(compared.iter().map(|it| &it.party));
    let (stored, now) = (select(tx, these.then("[lock]")).await?, tx.now());
    let mut stored = by_case(tx, &stored, compared).await?;
    let columns = "party, remote, case_key, cause, amount, unit, risk, evidence, version, since, touched_at, due_at, statement_id";
    let mut open = Rows::new("ek_differences", columns);
    for Compared { party, case, is_known, here, there, verdict } in compared {
        let Some((cause, amount, risk)) = verdict else { continue };
        let before = stored.remove(&(party, case));
        let same = before.filter(|it| (it.cause, it.money(), &it.case_key) == (*cause, amount.clone(), case));
        if same.is_some_and(|it| it.written_off) {
            continue;
        }
        let (version, since, touched_at) = match same.filter(|it| it.finished_at.is_none()) {
            Some(it) => (it.version, it.since, it.touched_at),
            None => (before.map_or(0, |it| it.version + 1), now, now),
        };
        let (sides, due) = (
            serde_json::to_string(&(is_known.then_some(here), there))?,
            now + (now.since(touched_at) / 4).clamp(SOONEST, LATEST),
        );
        open.push(args![
            party,
            remote,
            case,
            cause.code(),
            amount.value,
            amount.unit,
            risk,
            sides,
            version,
            since,
            touched_at,
            due,
            statement
        ]);
    }
    let key = "party, remote, case_key";
    let set = open.all_but(&format!("{key}{}", if statement.is_some() { "" } else { ", statement_id" }));
    tx.upsert(open, key, Some(&format!("{set}, written_off = 0, finished_at = NULL"))).await?;
    let closed = Vec::from_iter(stored.values().filter(|it| it.finished_at.is_none()).map(|it| it.id));
    if !closed.is_empty() {
        tx.execute(
            sql!(
                "UPDATE ek_differences [by_key] SET finished_at = ?, due_at = NULL, version = version + 1 WHERE id IN",
                now
            )
            .list(closed),
        )
        .await?;
    }
    Ok(())
}

/// By party and case. One whose party has left its case, as a stray payment does when its order turns up, is not over:
/// it is moved to the case that now differs.
async fn by_case<'d>(
    tx: &mut Tx<'_>,
    stored: &'d [Difference],
    compared: &'d [Compared],
) -> Result<HashMap<(&'d String, &'d String), &'d Difference>> {
    let current: HashSet<_> = compared.iter().map(|it| (&it.party, &it.case)).collect();
    let has_left = |it: &&Difference| it.finished_at.is_none() && !current.contains(&(&it.party, &it.case_key));
    let mut left: HashMap<_, _> = stored.iter().filter(has_left).map(|it| (&it.party, it)).collect();
    let mut by_case: HashMap<_, _> = stored.iter().map(|it| ((&it.party, &it.case_key), it)).collect();
    for Compared { party, case, .. } in compared.iter().filter(|it| it.verdict.is_some()) {
        if !by_case.contains_key(&(party, case))
            && let Some(moved) = left.remove(party)
        {
            tx.execute(sql!("UPDATE ek_differences SET case_key = ? WHERE id = ?", case, moved.id)).await?;
            by_case.remove(&(party, &moved.case_key));
            by_case.insert((party, case), moved);
        }
    }
    Ok(by_case)
}

/// Has a case's differences looked at again soon, and often for a while, since someone has acted on it.
pub async fn wake(tx: &mut Tx<'_>, case: &str) -> Result<()> {
    let update = "UPDATE ek_differences [by ek_differences_case] SET touched_at = ?, due_at = ? WHERE case_key = ? AND finished_at IS NULL";
    tx.execute(sql!(update, tx.now(), tx.now(), case)).await.map(drop)
}

pub(crate) async fn wake_parties(tx: &mut Tx<'_>, remote: &str, parties: &[String]) -> Result<()> {
    let update = "UPDATE ek_differences [by ek_differences_party] SET due_at = 0 WHERE finished_at IS NULL AND remote = ? AND party IN";
    for parties in parties.chunks(BATCH) {
        tx.execute(sql!(update, remote).list(parties)).await?;
    }
    Ok(())
}

pub(crate) async fn wake_shown_by(tx: &mut Tx<'_>, statement: &str) -> Result<()> {
    let update =
        "UPDATE ek_differences [by ek_differences_open] SET due_at = 0 WHERE finished_at IS NULL AND statement_id = ?";
    tx.execute(sql!(update, statement)).await.map(drop)
}

/// A remote's parties that have waited longest to be looked at again, as of `by`.
pub(crate) async fn due(tx: &mut Tx<'_>, remote: &str, by: Timestamp) -> Result<Vec<String>> {
    let select = "SELECT party FROM ek_differences [by ek_differences_due] WHERE due_at <= ? AND remote = ? ORDER BY due_at LIMIT ?";
    Ok(tx.all(sql!(select, by, remote, BATCH as i64)).await?.into_iter().map(|(party,)| party).collect())
}

/// A batch for each remote, so that one whose books cannot be read holds up no other.
pub(crate) async fn due_by_remote(tx: &mut Tx<'_>) -> Result<Vec<(String, Vec<String>)>> {
    let (now, mut all) = (tx.now(), Vec::new());
    let remotes = sql!("SELECT DISTINCT remote FROM ek_differences [by ek_differences_due] WHERE due_at <= ?", now);
    for (remote,) in tx.all::<(String,)>(remotes).await? {
        let parties = due(tx, &remote, now).await?;
        all.push((remote, parties));
    }
    Ok(all)
}

/// For differences that cannot be looked at now, so that they do not stand in the way of the others.
pub(crate) async fn postpone(tx: &mut Tx<'_>, remote: &str, parties: &[&str], by: Duration) -> Result<()> {
    let update = "UPDATE ek_differences [by ek_differences_party] SET due_at = ? WHERE finished_at IS NULL AND remote = ? AND party IN";
    tx.execute(sql!(update, tx.now() + by, remote).list(parties)).await.map(drop)
}

/// Returns it as it was.
pub async fn write_off(tx: &mut Tx<'_>, id: i64, version: i64) -> Result<Difference> {
    let difference = select(tx, sql!("WHERE id = ? [lock]", id)).await?.pop().ok_or(Refusal::NoSuchRecord)?;
    if difference.version != version {
        return Err(Refusal::Stale.into());
    } else if difference.finished_at.is_some() {
        return Err(Refusal::Finished.into());
    }
    let update =
        "UPDATE ek_differences SET written_off = 1, finished_at = ?, due_at = NULL, version = version + 1 WHERE id = ?";
    tx.execute(sql!(update, tx.now(), id)).await.map(|_| difference)
}

/// The open ones of each kind, with their money: those that one file has shown, or all.
pub async fn count(tx: &mut Tx<'_>, statement: Option<&str>) -> Result<Vec<(Discrepancy, i64, Vec<Amount>)>> {
    let select = sql!(
        "SELECT cause, unit, COUNT(*), CAST(SUM(amount) AS [bigint]) FROM ek_differences [by ek_differences_open] WHERE finished_at IS NULL"
    );
    let select = select.then(statement.map(|id| sql!("AND statement_id = ?", id)).unwrap_or_default());
    let mut rows: Vec<(Discrepancy, String, i64, i64)> = tx.all(select.then("GROUP BY cause, unit")).await?;
    rows.sort();
    let of_kind = |rows: &[(Discrepancy, String, i64, i64)]| {
        (rows[0].0, rows.iter().map(|row| row.2).sum(), rows.iter().map(|row| Amount::new(row.3, &row.1)).collect())
    };
    Ok(rows.chunk_by(|a, b| a.0 == b.0).map(of_kind).collect())
}
