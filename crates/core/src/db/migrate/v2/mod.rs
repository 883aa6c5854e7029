//! Carries version 1's data over into version 2's tables.
//!
//! It writes those tables' formats out by itself, and uses none of the code that owns them, so that it goes on doing
//! the same when that changes. Whatever takes a verdict or a watched row is only made due, for the workers.

mod findings;
mod payments;
mod proposals;
mod refunds;
mod statements;

use evenkeel_domain::{Amount, Timestamp};

use super::MigrationProgress;
use crate::db::{Rows, Sql, Value};
use crate::{Result, Tx, args, sql};

const BATCH: i64 = 5000;
const KEYS_PER_STATEMENT: usize = 1000;

/// What each step is called, and the table that it goes through by its `id`.
const STEPS: [(&str, &str); 9] = [
    ("payments", "ek_entries"),
    ("checks", "ek_checks"),
    ("refunds", "ek_sagas"),
    ("corrections", "ek_entries"),
    ("statements", "ek_statements"),
    ("statement rows", "ek_statement_rows"),
    ("findings", "ek_findings"),
    ("differences", "ek_differences"),
    ("proposals", "ek_approvals"),
];
const WITH_TEXT_IDS: [&str; 3] = ["ek_sagas", "ek_statements", "ek_approvals"];

/// The rows of a batch are those after one id, up to another.
enum Batch {
    Numbers(i64, i64),
    Texts(String, String),
}

impl Batch {
    fn has(&self, column: &str) -> Sql {
        let condition = format!("{column} > ? AND {column} <= ?");
        match self {
            Self::Numbers(after, last) => sql!(condition, after, last),
            Self::Texts(after, last) => sql!(condition, after, last),
        }
    }
}

/// `None` when there is nothing left.
pub(super) async fn next_batch(tx: &mut Tx<'_>) -> Result<Option<MigrationProgress>> {
    let places: Vec<(String, String, i64, i64)> =
        tx.all("SELECT step, last_key, done, total FROM ek_migration_steps").await?;
    for (step, table) in STEPS {
        let (last, done, total) = match places.iter().find(|(name, ..)| name == step) {
            Some((_, last, done, total)) => (last.clone(), *done, *total),
            None => (String::new(), 0, tx.one::<(i64,)>(format!("SELECT COUNT(*) FROM {table}")).await?.0),
        };
        if done >= total {
            continue;
        }
        let is_text = WITH_TEXT_IDS.contains(&table);
        let number = |id: &str| id.parse::<i64>().unwrap_or(0);
        let select = format!(
            "SELECT COUNT(*), CAST(MAX(id) AS [text]) FROM (SELECT id FROM {table} WHERE id > ? ORDER BY id LIMIT {BATCH}) batch"
        );
        let select = if is_text { sql!(select, last) } else { sql!(select, number(&last)) };
        let (rows, Some(end)) = tx.one::<(i64, Option<String>)>(select).await? else { continue };
        let batch =
            &if is_text { Batch::Texts(last, end.clone()) } else { Batch::Numbers(number(&last), number(&end)) };
        match step {
            "payments" => payments::of_checkouts(tx, batch).await?,
            "checks" => payments::of_checks(tx, batch).await?,
            "refunds" => {
                refunds::of_sagas(tx, batch).await?;
                findings::of_attestations(tx, batch).await?;
            }
            "corrections" => refunds::of_entries(tx, batch).await?,
            "statements" => statements::files(tx, batch).await?,
            "statement rows" => statements::rows(tx, batch).await?,
            "findings" => findings::of_version_1(tx, batch).await?,
            "differences" => findings::of_differences(tx, batch).await?,
            _ => proposals::rewrite(tx, batch).await?,
        }
        let place =
            Rows::new("ek_migration_steps", "step, last_key, done, total").with(args![step, end, done + rows, total]);
        tx.upsert(place, "step", Some("last_key = [new last_key], done = [new done]")).await?;
        return Ok(Some(MigrationProgress { step, done: done + rows, total }));
    }
    Ok(None)
}

/// `select` ends in an `IN`.
async fn having<T: serde::de::DeserializeOwned>(
    tx: &mut Tx<'_>,
    select: &str,
    keys: impl IntoIterator<Item = &str>,
) -> Result<Vec<T>> {
    let mut rows = Vec::new();
    for keys in Vec::from_iter(std::collections::BTreeSet::from_iter(keys)).chunks(KEYS_PER_STATEMENT) {
        rows.extend(tx.all(sql!(select).list(keys)).await?);
    }
    Ok(rows)
}

fn events() -> Rows {
    let columns = "payment, statement_id, event_key, channel, kind, amount, unit, is_settled, happened_at, line, learnt_at, event_id";
    Rows::new("ek_payment_events", columns)
}

/// The values of an event that is not from a file.
fn event(payment: &str, (channel, kind, number): (&str, &str, &str), amount: &Amount, at: Timestamp) -> Vec<Value> {
    let (key, none) = (format!("{channel}:{kind}:{number}"), None::<i64>);
    args![payment, "", key, channel, kind, amount.value, amount.unit, false, none, none, at, None::<String>]
}

/// Has the workers judge these cases.
async fn wake(tx: &mut Tx<'_>, cases: impl IntoIterator<Item = &str>) -> Result<()> {
    let rows = std::collections::BTreeSet::from_iter(cases).into_iter().map(|case| args![case, tx.now()]);
    tx.upsert(Rows::new("ek_verdicts", "case_key, due_at").with_all(rows), "case_key", None).await
}

/// Has the workers look these numbers up in the watched tables. Each comes with its remote.
async fn look_up(tx: &mut Tx<'_>, numbers: impl IntoIterator<Item = (&str, &str)>) -> Result<()> {
    let row = |(remote, number)| args![remote, number, tx.now(), tx.now(), false];
    let rows = std::collections::BTreeSet::from_iter(numbers).into_iter().map(row);
    tx.upsert(Rows::new("ek_matches", "remote, number, since, due_at, is_news").with_all(rows), "remote, number", None)
        .await
}
