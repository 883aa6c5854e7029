//! Open records in their one shape. Each table says how its open rows map to that shape; counting, filtering and
//! ranking are written once, over the union. Only open rows are read, through an index that holds or groups them.

use evenkeel_core::db::Sql;
use evenkeel_core::{Result, Tx, outbox, sql};
use evenkeel_domain::{AgeBand, Amount, Cause, Direction, Filter, Kind, Record, Risk, State, Tally, Timestamp, millis};
use evenkeel_orders::CHECKOUT;
use evenkeel_protocol::RecordPage;
use serde::Deserialize;

const PAGE: i64 = 50;

fn tables(now: Timestamp) -> [Sql; 3] {
    // These two say in SQL what `Run::seen_at` and `Run::risk` say of one run.
    let abandoned = "lease IS NOT NULL AND due_at <= ?";
    let nothing_sent = "direction = 'forward' AND cause IN ('queued', 'unreachable', 'refused') AND lease IS NULL";
    // What has been refunded is no longer at risk, and a refund in flight is a record of its own.
    let refunded = "SELECT SUM(r.returned + r.reserved) FROM ek_entries e [by ek_entries_subject]
                    JOIN ek_entry_returns r ON r.entry_id = e.id WHERE e.subject = s.subject AND e.saga_id = s.id AND e.money = 1";
    let sagas = format!(
        "SELECT CASE WHEN name = '{CHECKOUT}' THEN 'order' ELSE 'saga' END AS kind, id AS record_key, subject AS case_key,
                name AS flow, step, direction,
                CASE WHEN {abandoned} AND state = 'waiting' THEN 'unknown' ELSE state END AS state,
                CASE WHEN {abandoned} AND direction = 'forward' THEN 'outcome_unknown'
                     WHEN {abandoned} THEN 'undo_unconfirmed' ELSE cause END AS cause,
                since, stuck_at,
                CASE WHEN risk IN ('undelivered', 'owed') THEN amount - CAST(COALESCE(({refunded}), 0) AS [bigint])
                     ELSE amount END AS amount, unit,
                CASE WHEN risk = 'unconfirmed' AND {nothing_sent} THEN NULL ELSE risk END AS risk, due_at, lease
         FROM ek_sagas s [by ek_sagas_open] WHERE finished_at IS NULL"
    );
    let deliveries =
        "SELECT 'message', CAST(id AS [text]), subject, lane, topic, 'forward', state, cause, since, stuck_at,
                             NULL, NULL, NULL, due_at, lease
                      FROM ek_deliveries [by ek_deliveries_open] WHERE finished_at IS NULL";
    // A message that no worker has routed yet has no subscription. Its key is negative, unlike any delivery's.
    let due = "CASE WHEN not_before > created_at THEN not_before ELSE created_at END";
    let unrouted = format!(
        "SELECT 'message', CAST(-id AS [text]), COALESCE(subject, message_id, ''), '', topic, 'forward', 'waiting',
                'queued', {due}, {due} + {}, NULL, NULL, NULL, {due}, NULL
         FROM ek_outbox [by ek_outbox_unrouted] WHERE routed_at IS NULL",
        millis(outbox::STUCK_AFTER)
    );
    [sql!(sagas, now, now, now), deliveries.into(), unrouted.into()]
}

/// A `FROM` clause of every open record, with what depends on the time worked out.
fn open_records(now: Timestamp) -> Sql {
    let bands = AgeBand::ALL
        .iter()
        .filter_map(|band| Some(sql!(format!("WHEN since > ? THEN '{}'", band.code()), now - band.end()?)));
    sql!(
        "FROM (SELECT kind, record_key, case_key, flow, step, direction, cause, since, amount, unit, risk, due_at,
                CASE WHEN kind = 'message' AND since > ? THEN 'scheduled'
                     WHEN state = 'waiting' AND lease IS NOT NULL AND due_at > ? THEN 'running' ELSE state END AS state,
                CASE WHEN state = 'blocked' OR stuck_at <= ? THEN 1 ELSE 0 END AS stuck,
                CASE",
        now,
        now,
        now
    )
    .then(Sql::join("", bands))
    .then(format!("ELSE '{}' END AS age FROM (", AgeBand::Older.code()))
    .then(Sql::join("UNION ALL", tables(now)))
    .then(") stored_rows) records")
}

/// Every open record, counted exactly.
pub async fn tallies(tx: &mut Tx<'_>) -> Result<Vec<Tally>> {
    #[derive(Deserialize)]
    struct Row {
        kind: Kind,
        flow: String,
        step: String,
        direction: Direction,
        state: State,
        cause: Cause,
        stuck: bool,
        age: AgeBand,
        risk: Option<Risk>,
        unit: Option<String>,
        records: i64,
        total: Option<i64>,
        oldest: Timestamp,
        next_due: Option<Timestamp>,
    }
    let alike = "kind, flow, step, direction, state, cause, stuck, age, risk, unit";
    let select = Sql::from(format!(
        "SELECT {alike}, COUNT(*) AS records, MIN(since) AS oldest, MIN(due_at) AS next_due,
                CAST(SUM(CASE WHEN stuck = 1 AND risk IS NOT NULL THEN amount END) AS [bigint]) AS total"
    ));
    let rows: Vec<Row> = tx.all(select.then(open_records(tx.now())).then(format!("GROUP BY {alike}"))).await?;
    let tally = |Row {
                     kind,
                     flow,
                     step,
                     direction,
                     state,
                     cause,
                     stuck,
                     age,
                     risk,
                     unit,
                     records,
                     total,
                     oldest,
                     next_due,
                 }| {
        Tally {
            kind,
            flow,
            step,
            direction,
            state,
            cause,
            stuck,
            age,
            risk,
            count: records,
            at_risk: amount(total, unit),
            oldest,
            next_due,
        }
    };
    Ok(rows.into_iter().map(tally).collect())
}

/// One page of the records that are open and not merely scheduled. A page past the end gives the last one.
pub(crate) async fn page(tx: &mut Tx<'_>, filter: &Filter, page: u32) -> Result<RecordPage> {
    #[derive(Deserialize)]
    struct Row {
        kind: Kind,
        record_key: String,
        case_key: String,
        flow: String,
        step: String,
        direction: Direction,
        state: State,
        cause: Cause,
        since: Timestamp,
        stuck: bool,
        amount: Option<i64>,
        unit: Option<String>,
        risk: Option<Risk>,
        due_at: Option<Timestamp>,
    }
    let matching = open_records(tx.now()).then("WHERE").then(condition(filter));
    let (total,): (i64,) = tx.one(sql!("SELECT COUNT(*)").then(matching.clone())).await?;
    let page = page.min(((total - 1) / PAGE).try_into().unwrap_or(u32::MAX));
    let offset = i64::from(page) * PAGE;
    let ranked = sql!(
        "ORDER BY CASE WHEN risk IS NULL THEN 0 ELSE COALESCE(amount, 0) END DESC, since, record_key LIMIT ? OFFSET ?",
        PAGE,
        offset
    );
    let rows: Vec<Row> = tx.all(sql!("SELECT records.*").then(matching).then(ranked)).await?;
    let record = |row: Row| Record {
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
        amount: amount(row.amount, row.unit),
        risk: row.risk,
        due: row.due_at,
    };
    Ok(RecordPage { records: rows.into_iter().map(record).collect(), page, offset, total })
}

fn condition(filter: &Filter) -> Sql {
    let Filter { kinds, flow, step, direction, causes, blocked, age, only_stuck, only_at_risk } = filter;
    let conditions = [
        Some(sql!("state <> ?", State::Scheduled)),
        (!kinds.is_empty()).then(|| sql!("kind IN").list(kinds.iter().map(|kind| kind.code()))),
        flow.as_ref().map(|flow| sql!("flow = ?", flow)),
        step.as_ref().map(|step| sql!("step = ?", step)),
        direction.map(|direction| sql!("direction = ?", direction)),
        (!causes.is_empty()).then(|| sql!("cause IN").list(causes)),
        blocked.map(|blocked| sql!(if blocked { "state = ?" } else { "state <> ?" }, State::Blocked)),
        age.map(|age| sql!("age = ?", age.code())),
        only_stuck.then(|| sql!("stuck = 1")),
        only_at_risk.then(|| sql!("risk IS NOT NULL")),
    ];
    Sql::join("AND", conditions.into_iter().flatten())
}

pub(crate) fn amount(value: Option<i64>, unit: Option<String>) -> Option<Amount> {
    Some(Amount { value: value?, unit: unit? })
}
