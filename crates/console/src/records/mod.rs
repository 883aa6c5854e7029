//! Open records in their one shape, whoever's tables they are in. Counting, filtering and ranking are written once.

mod causes;
mod filter;
mod rank;
mod shape;
mod tally;

use evenkeel_core::db::Sql;
use evenkeel_core::{Result, Tx, sql};
use evenkeel_domain::{Amount, Cause, Direction, Filter, Kind, Record, Risk, State, Timestamp};
use evenkeel_protocol::{BulkAction, RecordPage};
use serde::Deserialize;

pub(crate) use self::causes::by_cause;
use self::filter::{is_fit_for, matching};
pub(crate) use self::rank::worth;
pub use self::tally::tallies;
pub(crate) use self::tally::{at_risk_since, stuck_cases};

const PAGE: i64 = 50;
const AT_RISK: &str = "CASE WHEN risk IS NULL THEN 0 ELSE COALESCE(amount, 0) END";
/// A message that has no case yet is one by itself.
const CASE: &str = "CASE WHEN records.case_key = '' THEN record_key ELSE records.case_key END";

pub(crate) struct Versioned {
    pub record: Record,
    pub version: i64,
}

/// One page of the records that are open and not merely scheduled. A page past the end gives the last one.
pub(crate) async fn page(tx: &mut Tx<'_>, filter: &Filter, page: u32) -> Result<RecordPage> {
    let matching = matching(tx, filter).await?;
    let fit = |action| sql!(", COUNT(CASE WHEN").then(is_fit_for(action)).then("THEN 1 END)");
    let listed = if filter.by_case { format!("DISTINCT {CASE}") } else { "records.case_key".into() };
    let counts = sql!(format!(
        "SELECT COUNT({listed}), CAST(COALESCE(SUM(CASE WHEN records.case_key IS NULL THEN weight END), 0) AS [bigint])"
    ));
    let counts = counts.then(fit(BulkAction::Check)).then(fit(BulkAction::Retry)).then(matching.clone());
    let (total, unlisted, checkable, retriable): (i64, i64, i64, i64) = tx.one(counts).await?;
    let page = page.min(((total - 1) / PAGE).try_into().unwrap_or(u32::MAX));
    let offset = i64::from(page) * PAGE;
    let worth = if filter.by_case { "case_worth".into() } else { worth(AT_RISK) };
    let ranked = format!("ORDER BY {worth} DESC, COALESCE(since, ?), record_key, source, flow LIMIT ? OFFSET ?");
    let records = select(tx, listing(matching, filter), sql!(ranked, Amount::MAX, PAGE, offset)).await?;
    let records = records.into_iter().map(|versioned| versioned.record).collect();
    Ok(RecordPage { records, page, offset, total, unlisted, checkable, retriable })
}

pub(crate) async fn oldest(tx: &mut Tx<'_>, filter: &Filter, most: usize) -> Result<Vec<Record>> {
    let (matching, first) =
        (matching(tx, filter).await?, sql!("ORDER BY COALESCE(since, 0), record_key LIMIT ?", most as i64));
    Ok(select(tx, listing(matching, filter), first).await?.into_iter().map(|it| it.record).collect())
}

/// A case's open records.
pub(crate) async fn of_case(tx: &mut Tx<'_>, case: &str) -> Result<Vec<Record>> {
    let matching = matching(tx, &Filter::default()).await?.then(sql!("AND records.case_key = ?", case));
    Ok(select(tx, every_record(matching), Sql::default())
        .await?
        .into_iter()
        .map(|versioned| versioned.record)
        .collect())
}

fn every_record(matching: Sql) -> Sql {
    sql!("SELECT records.*, team.assignee, team.snoozed_until").then(matching).then("AND records.case_key IS NOT NULL")
}

fn listing(matching: Sql, filter: &Filter) -> Sql {
    if !filter.by_case {
        return every_record(matching);
    }
    let worth = worth(AT_RISK);
    let numbered = format!(
        "SELECT * FROM (SELECT records.*, team.assignee, team.snoozed_until,
            ROW_NUMBER() OVER (PARTITION BY {CASE} ORDER BY {worth} DESC, COALESCE(since, 0), record_key) AS place,
            SUM({worth}) OVER (PARTITION BY {CASE}) AS case_worth,
            CAST(SUM({AT_RISK}) OVER (PARTITION BY {CASE}, unit) AS [bigint]) AS case_amount"
    );
    Sql::from(numbered).then(matching).then("AND records.case_key IS NOT NULL) numbered WHERE place = 1")
}

/// The records of a list that a bulk action can take, and how many others the list has.
pub(crate) async fn fit_for(
    tx: &mut Tx<'_>,
    filter: &Filter,
    action: BulkAction,
    most: usize,
) -> Result<(Vec<Versioned>, i64)> {
    let matching = matching(tx, filter).await?;
    let (all,): (i64,) =
        tx.one(sql!("SELECT CAST(COALESCE(SUM(weight), 0) AS [bigint])").then(matching.clone())).await?;
    let fit =
        select(tx, every_record(matching.then("AND").then(is_fit_for(action))), sql!("LIMIT ?", most as i64)).await?;
    let others = all - fit.len() as i64;
    Ok((fit, others))
}

async fn select(tx: &mut Tx<'_>, select: Sql, order: Sql) -> Result<Vec<Versioned>> {
    #[derive(Deserialize)]
    struct Row {
        source: String,
        kind: Kind,
        record_key: String,
        case_key: String,
        flow: String,
        step: String,
        direction: Direction,
        state: State,
        cause: Cause,
        since: Option<Timestamp>,
        stuck: bool,
        amount: Option<i64>,
        #[serde(default)]
        case_amount: i64,
        unit: Option<String>,
        risk: Option<Risk>,
        due_at: Option<Timestamp>,
        version: i64,
        assignee: Option<String>,
        snoozed_until: Option<Timestamp>,
    }
    let (rows, now): (Vec<Row>, _) = (tx.all(select.then(order)).await?, tx.now());
    let versioned = |row: Row| Versioned {
        version: row.version,
        record: Record {
            source: Some(row.source).filter(|source| !source.is_empty()),
            kind: row.kind,
            key: row.record_key,
            case: row.case_key,
            flow: row.flow,
            step: row.step,
            direction: row.direction,
            state: row.state,
            cause: row.cause,
            since: row.since,
            stuck: row.stuck,
            amount: Amount::of(Some(row.case_amount).filter(|sum| *sum > 0).or(row.amount), row.unit),
            risk: row.risk,
            due: row.due_at,
            assignee: row.assignee,
            snoozed_until: row.snoozed_until.filter(|until| *until > now),
        },
    };
    Ok(rows.into_iter().map(versioned).collect())
}
