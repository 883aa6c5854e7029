//! Open records, counted and summed.

use std::ops::Range;

use evenkeel_core::db::Sql;
use evenkeel_core::{Result, Tx, sql};
use evenkeel_domain::{AgeBand, Amount, Cause, Direction, Kind, Risk, State, Tally, Timestamp};
use serde::Deserialize;

use super::shape::open_records;

/// Every open record, counted exactly.
pub async fn tallies(tx: &mut Tx<'_>) -> Result<Vec<Tally>> {
    #[derive(Deserialize)]
    struct Row {
        source: String,
        kind: Kind,
        flow: String,
        step: String,
        direction: Direction,
        state: State,
        cause: Cause,
        stuck: bool,
        age: Option<AgeBand>,
        risk: Option<Risk>,
        unit: Option<String>,
        records: i64,
        total: Option<i64>,
        oldest: Option<Timestamp>,
        next_due: Option<Timestamp>,
    }
    let alike = "source, kind, flow, step, direction, state, cause, stuck, age, risk, unit";
    let select = Sql::from(format!(
        "SELECT {alike}, CAST(SUM(weight) AS [bigint]) AS records, MIN(since) AS oldest, MIN(due_at) AS next_due,
                CAST(SUM(CASE WHEN stuck = 1 AND risk IS NOT NULL THEN amount END) AS [bigint]) AS total"
    ));
    let select = select.then(open_records(tx).await?);
    let rows: Vec<Row> = tx.groups(select.then(format!("GROUP BY {alike}"))).await?;
    let tally = |row: Row| Tally {
        source: Some(row.source).filter(|source| !source.is_empty()),
        kind: row.kind,
        flow: row.flow,
        step: row.step,
        direction: row.direction,
        state: row.state,
        cause: row.cause,
        stuck: row.stuck,
        age: row.age,
        risk: row.risk,
        count: row.records,
        at_risk: Amount::of(row.total, row.unit),
        oldest: row.oldest,
        next_due: row.next_due,
    };
    Ok(rows.into_iter().map(tally).collect())
}

/// The money at risk of the stuck records that last made progress in these times.
pub(crate) async fn at_risk_since(tx: &mut Tx<'_>, times: &Range<Timestamp>) -> Result<Vec<Amount>> {
    let select = sql!("SELECT unit, CAST(SUM(amount) AS [bigint]) AS value").then(open_records(tx).await?);
    let these =
        "WHERE stuck = 1 AND risk IS NOT NULL AND amount > 0 AND since >= ? AND since < ? GROUP BY unit ORDER BY unit";
    tx.all(select.then(sql!(these, times.start, times.end))).await
}

/// How many cases have a stuck record, and how many of them have money at risk. A row that is only counted is one.
pub(crate) async fn stuck_cases(tx: &mut Tx<'_>, tallies: &[Tally]) -> Result<(i64, i64)> {
    if !tallies.iter().any(|tally| tally.stuck) {
        return Ok((0, 0));
    }
    let count = |condition| {
        format!(
            "CAST(COUNT(DISTINCT CASE WHEN {condition} THEN {} END)
                  + COALESCE(SUM(CASE WHEN {condition} AND case_key IS NULL THEN weight END), 0) AS [bigint])",
            super::CASE
        )
    };
    let select = Sql::from(format!("SELECT {}, {}", count("1 = 1"), count("risk IS NOT NULL")));
    let select = select.then(open_records(tx).await?);
    tx.one(select.then("WHERE stuck = 1")).await
}
