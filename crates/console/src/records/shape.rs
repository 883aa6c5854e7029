//! Each table says here how its open rows map to the one shape. Only open rows are read, through an index that holds
//! or groups them.

use evenkeel_core::db::Sql;
use evenkeel_core::{Result, Tx, outbox, sql};
use evenkeel_domain::{AgeBand, Timestamp, millis};
use evenkeel_orders::CHECKOUT;
use evenkeel_protocol::Threshold;

use crate::policy;

/// The most that a case's verdict leaves for the order's own record to put at risk. It is followed by the case's key.
const REMAINING: &str = "SELECT remaining FROM ek_verdicts v WHERE v.case_key =";

/// A `FROM` clause of every open record, with what depends on the time worked out. A row stands for `weight` records,
/// and has no `case_key` if they are only counted.
pub(super) async fn open_records(tx: &mut Tx<'_>) -> Result<Sql> {
    Ok(shaped(tx.now(), &policy::read(tx).await?.thresholds))
}

/// When a record is stuck: at the time that it was stored with, unless an admin has set another threshold.
fn stuck_at(thresholds: &[Threshold]) -> Sql {
    let case = |Threshold { flow, step, pending, minutes }: &Threshold| {
        let place = match step {
            Some(step) => sql!(
                format!(
                    "kind IN ('order', 'saga') AND step = ? AND cause {} 'pending'",
                    if *pending { "=" } else { "<>" }
                ),
                step
            ),
            None => sql!("kind = 'message'"),
        };
        sql!("WHEN source = '' AND flow = ? AND", flow).then(place).then(sql!("THEN since + ?", minutes * 60_000))
    };
    if thresholds.is_empty() {
        sql!("stuck_at")
    } else {
        sql!("CASE").then(Sql::join("", thresholds.iter().map(case))).then("ELSE stuck_at END")
    }
}

fn shaped(now: Timestamp, thresholds: &[Threshold]) -> Sql {
    let bands = AgeBand::ALL.iter().map(|band| match band.end() {
        Some(end) => sql!(format!("WHEN since > ? THEN '{}'", band.code()), now - end),
        None => format!("WHEN since IS NOT NULL THEN '{}'", band.code()).into(),
    });
    sql!(
        "FROM (SELECT source, weight, kind, record_key, case_key, flow, step, direction, cause, since, amount, unit, risk, due_at, version,
                CASE WHEN not_before > ? THEN 'scheduled'
                     WHEN state = 'waiting' AND lease IS NOT NULL AND due_at > ? THEN 'running' ELSE state END AS state,
                CASE WHEN state = 'blocked' OR",
        now,
        now
    )
    .then(stuck_at(thresholds))
    .then(sql!("<= ? THEN 1 ELSE 0 END AS stuck, CASE", now))
    .then(Sql::join("", bands))
    .then("END AS age FROM (")
    .then(Sql::join("UNION ALL", own(now).into_iter().chain([watched(), findings(now)])))
    .then(") stored_rows) records")
}

fn own(now: Timestamp) -> [Sql; 3] {
    // These two say in SQL what `Run::seen_at` and `Run::risk` say of one run.
    let abandoned = "lease IS NOT NULL AND due_at <= ?";
    let nothing_sent = "direction = 'forward' AND cause IN ('queued', 'unreachable', 'refused') AND lease IS NULL";
    // What has been refunded is no longer at risk, and a refund in flight is a record of its own.
    let refunded =
        "SELECT SUM(returned + reserved) FROM ek_entry_returns r [by ek_entry_returns_saga] WHERE r.paid_in = s.id";
    let remaining = format!("CASE WHEN name = '{CHECKOUT}' THEN ({REMAINING} s.subject) END");
    let unrefunded = format!("amount - CAST(COALESCE(({refunded}), 0) AS [bigint])");
    let sagas = format!(
        "SELECT '' AS source, 1 AS weight, CASE WHEN name = '{CHECKOUT}' THEN 'order' ELSE 'saga' END AS kind,
                id AS record_key, subject AS case_key, name AS flow, step, direction,
                CASE WHEN {abandoned} AND state = 'waiting' THEN 'unknown' ELSE state END AS state,
                CASE WHEN {abandoned} AND direction = 'forward' THEN 'outcome_unknown'
                     WHEN {abandoned} THEN 'undo_unconfirmed' ELSE cause END AS cause,
                since, NULL AS not_before, stuck_at,
                CASE WHEN risk IS NULL THEN amount WHEN {remaining} BETWEEN 1 AND amount THEN {remaining}
                     WHEN risk IN ('undelivered', 'owed') THEN {unrefunded} ELSE amount END AS amount, unit,
                CASE WHEN risk IS NULL OR (risk = 'unconfirmed' AND {nothing_sent}) OR {remaining} = 0 THEN NULL
                     ELSE risk END AS risk, due_at, lease, version
         FROM ek_sagas s [by ek_sagas_open] WHERE finished_at IS NULL"
    );
    let deliveries = "SELECT '', 1, 'message', CAST(id AS [text]), subject, lane, topic, 'forward', state, cause,
                             since, since, stuck_at, NULL, NULL, NULL, due_at, lease, version
                      FROM ek_deliveries [by ek_deliveries_open] WHERE finished_at IS NULL";
    // A message that no worker has routed yet has no subscription. Its key is negative, unlike any delivery's.
    let due = "CASE WHEN not_before > created_at THEN not_before ELSE created_at END";
    let unrouted = format!(
        "SELECT '', 1, 'message', CAST(-id AS [text]), COALESCE(subject, message_id, ''), '', topic, 'forward', 'waiting',
                'queued', {due}, {due}, {due} + {}, NULL, NULL, NULL, {due}, NULL, 0
         FROM ek_outbox [by ek_outbox_unrouted] WHERE routed_at IS NULL",
        millis(outbox::STUCK_AFTER)
    );
    [sql!(sagas, now, now, now), deliveries.into(), unrouted.into()]
}

/// An order that is being refunded leaves its money to the row of that refund, if it has one.
fn watched() -> Sql {
    let remaining = format!("({REMAINING} w.case_key)");
    format!(
        "SELECT source, weight, kind, row_key, case_key, name, label,
                CASE WHEN state = 'compensating' THEN 'backward' ELSE 'forward' END, state,
                CASE WHEN state = 'unknown' THEN 'outcome_unknown' ELSE 'watched' END, since, not_before, stuck_at,
                CASE WHEN risk IS NULL THEN amount WHEN {remaining} BETWEEN 1 AND amount THEN {remaining} ELSE amount END, unit,
                CASE WHEN risk IS NULL OR {remaining} = 0 THEN NULL
                     WHEN state = 'compensating' AND kind = 'order' AND EXISTS
                        (SELECT 1 FROM ek_watched r [by ek_watched_case] WHERE r.case_key = w.case_key AND r.kind <> 'order' AND r.risk = 'owed')
                     THEN NULL ELSE risk END,
                NULL, NULL, 0
         FROM ek_watched w"
    )
    .into()
}

fn findings(now: Timestamp) -> Sql {
    sql!(
        "SELECT source, 1, 'finding', CAST(id AS [text]), case_key, name, label, 'forward',
                CASE WHEN stuck_at <= ? THEN 'blocked' ELSE 'waiting' END, cause, since, NULL, stuck_at,
                CASE WHEN at_risk > 0 THEN at_risk ELSE amount END, unit, CASE WHEN at_risk > 0 THEN risk END, NULL, NULL, version
         FROM ek_findings [by ek_findings_open] WHERE finished_at IS NULL AND written_off = 0",
        now
    )
}
