//! What the ledger booked in a stretch of time.

use std::ops::Range;

use evenkeel_core::db::Sql;
use evenkeel_core::{Result, Tx, sql};
use evenkeel_domain::{Amount, Timestamp};
use evenkeel_payments::kind;
use evenkeel_protocol::Compensations;

fn entries(times: &Range<Timestamp>) -> Sql {
    sql!("FROM ek_entries [by ek_entries_time] WHERE created_at >= ? AND created_at < ?", times.start, times.end)
}

/// What was paid, less what turned out never to have been taken, and what was refunded. A watched order's payment is
/// booked only with its first refund, so it is not among what was paid then.
pub(super) async fn moved(tx: &mut Tx<'_>, times: &Range<Timestamp>) -> Result<(Vec<Amount>, Vec<Amount>)> {
    let select = sql!(
        "SELECT unit, CAST(SUM(CASE WHEN kind = ? OR (original_id IS NULL AND saga_id IS NOT NULL) THEN amount ELSE 0 END) AS [bigint]),
                CAST(SUM(CASE WHEN kind NOT IN (?, ?, ?) AND original_id IS NOT NULL THEN -amount ELSE 0 END) AS [bigint])",
        kind::CORRECTION,
        kind::CORRECTION,
        kind::CHARGEBACK,
        kind::CHARGEBACK_REVERSED
    );
    let rows: Vec<(String, i64, i64)> =
        tx.all(select.then(entries(times)).then("AND money = 1 GROUP BY unit ORDER BY unit")).await?;
    let column = |of: fn(&(String, i64, i64)) -> i64| {
        rows.iter().filter(|row| of(row) != 0).map(|row| Amount::new(of(row), &row.0)).collect()
    };
    Ok((column(|row| row.1), column(|row| row.2)))
}

pub(super) async fn compensations(tx: &mut Tx<'_>, times: &Range<Timestamp>) -> Result<Vec<Compensations>> {
    let select = sql!("SELECT kind, unit, COUNT(*), CAST(SUM(ABS(amount)) AS [bigint])").then(entries(times));
    let rows =
        tx.all(select.then("AND original_id IS NOT NULL GROUP BY kind, unit ORDER BY kind, unit LIMIT 100")).await?;
    Ok(rows
        .into_iter()
        .map(|(kind, unit, entries, value)| Compensations { kind, entries, total: Amount { value, unit } })
        .collect())
}
