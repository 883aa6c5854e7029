//! Each table says here how its open rows map to the one shape. Only open rows are read, through an index that holds
//! or groups them.

use evenkeel_core::db::Sql;
use evenkeel_core::{Result, Tx, outbox, sql};
use evenkeel_domain::{AgeBand, Timestamp, millis};
use evenkeel_orders::CHECKOUT;
use evenkeel_protocol::Threshold;

use crate::policy;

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
    .then(Sql::join("UNION ALL", own(now).into_iter().chain(watched(now)).chain([differences(now)])))
    .then(") stored_rows) records")
}

fn own(now: Timestamp) -> [Sql; 4] {
    // These two say in SQL what `Run::seen_at` and `Run::risk` say of one run.
    let abandoned = "lease IS NOT NULL AND due_at <= ?";
    let nothing_sent = "direction = 'forward' AND cause IN ('queued', 'unreachable', 'refused') AND lease IS NULL";
    // What has been refunded is no longer at risk, and a refund in flight is a record of its own.
    let refunded =
        "SELECT SUM(returned + reserved) FROM ek_entry_returns r [by ek_entry_returns_saga] WHERE r.paid_in = s.id";
    let sagas = format!(
        "SELECT '' AS source, 1 AS weight, CASE WHEN name = '{CHECKOUT}' THEN 'order' ELSE 'saga' END AS kind,
                id AS record_key, subject AS case_key, name AS flow, step, direction,
                CASE WHEN {abandoned} AND state = 'waiting' THEN 'unknown' ELSE state END AS state,
                CASE WHEN {abandoned} AND direction = 'forward' THEN 'outcome_unknown'
                     WHEN {abandoned} THEN 'undo_unconfirmed' ELSE cause END AS cause,
                since, NULL AS not_before, stuck_at,
                CASE WHEN risk IN ('undelivered', 'owed') THEN amount - CAST(COALESCE(({refunded}), 0) AS [bigint])
                     ELSE amount END AS amount, unit,
                CASE WHEN risk = 'unconfirmed' AND {nothing_sent} THEN NULL ELSE risk END AS risk, due_at, lease, version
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
    // While its saga is open, that has the money at risk, and afterwards the first of them.
    let contradictions = "SELECT '', 1, 'finding', CAST(a.id AS [text]), a.subject, s.name, a.step, 'forward', a.state, 'contradicted',
                                 a.since, NULL, a.since, a.amount, a.unit, CASE WHEN s.finished_at IS NOT NULL AND NOT EXISTS (SELECT 1 FROM ek_attestations b [by ek_attestations_open]
                                    WHERE b.finished_at IS NULL AND b.saga_id = a.saga_id AND b.state = 'blocked' AND b.id < a.id)
                                 THEN a.risk END,
                                 NULL, NULL, a.version
                          FROM ek_attestations a [by ek_attestations_open] JOIN ek_sagas s ON s.id = a.saga_id
                          WHERE a.finished_at IS NULL AND a.state = 'blocked'";
    [sql!(sagas, now, now, now), deliveries.into(), unrouted.into(), contradictions.into()]
}

/// A difference has its money at risk unless another record of its case has.
fn differences(now: Timestamp) -> Sql {
    sql!(
        "SELECT '', 1, 'finding', CAST(id AS [text]), case_key, remote, cause, 'forward', 'blocked', 'statement_differs', since, NULL, since, amount, unit,
                CASE WHEN EXISTS (SELECT 1 FROM ek_sagas s [by ek_sagas_subject] WHERE s.subject = d.case_key AND s.finished_at IS NULL
                                  AND s.risk IS NOT NULL AND (s.state = 'blocked' OR s.stuck_at <= ?))
                       OR EXISTS (SELECT 1 FROM ek_attestations a [by ek_attestations_subject] WHERE a.subject = d.case_key AND a.state = 'blocked')
                       OR EXISTS (SELECT 1 FROM ek_findings f [by ek_findings_case] WHERE f.case_key = d.case_key AND f.finished_at IS NULL
                                  AND f.risk IS NOT NULL AND f.stuck_at <= ?)
                       OR EXISTS (SELECT 1 FROM ek_watched w [by ek_watched_case] WHERE w.case_key = d.case_key AND w.risk IS NOT NULL
                                  AND (w.state = 'blocked' OR w.stuck_at <= ?))
                     THEN NULL ELSE risk END, NULL, NULL, version
         FROM ek_differences d [by ek_differences_open] WHERE finished_at IS NULL",
        now,
        now,
        now
    )
}

/// A case's money is at risk once: under its first finding that has any, or else under its row. Once a refund has been
/// asked for, the mismatch and the refund say between them what is left.
fn watched(now: Timestamp) -> [Sql; 2] {
    let finding = "SELECT 1 FROM ek_findings g [by ek_findings_case] WHERE g.finished_at IS NULL AND g.stuck_at <= ?
                   AND (g.risk IS NOT NULL OR g.check_id IS NOT NULL)";
    let rows = format!(
        "SELECT source, weight, kind, row_key, case_key, name, label,
                CASE WHEN state = 'compensating' THEN 'backward' ELSE 'forward' END, state,
                CASE WHEN state = 'unknown' THEN 'outcome_unknown' ELSE 'watched' END, since, not_before, stuck_at, amount, unit,
                CASE WHEN risk IS NULL THEN NULL WHEN EXISTS ({finding} AND g.case_key = w.case_key) THEN NULL ELSE risk END,
                NULL, NULL, 0
         FROM ek_watched w"
    );
    // Mismatches come before rules. Two of them are the same money only if they are about the same payment.
    let comes_first = "CASE WHEN f.check_id IS NULL THEN g.check_id IS NOT NULL OR g.id < f.id
                            ELSE g.id < f.id AND (SELECT reference FROM ek_checks WHERE id = g.check_id)
                                               = (SELECT reference FROM ek_checks WHERE id = f.check_id) END";
    let findings = format!(
        "SELECT source, 1, 'finding', CAST(id AS [text]), case_key, name, label, 'forward',
                CASE WHEN stuck_at <= ? THEN 'blocked' ELSE 'waiting' END, cause, since, NULL, stuck_at, amount, unit,
                CASE WHEN EXISTS ({finding} AND g.case_key = f.case_key AND {comes_first}) THEN NULL ELSE risk END, NULL, NULL, version
         FROM ek_findings f [by ek_findings_open] WHERE finished_at IS NULL AND written_off = 0"
    );
    [sql!(rows, now), sql!(findings, now, now)]
}
