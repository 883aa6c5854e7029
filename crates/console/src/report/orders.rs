//! What became of the orders that were placed in a stretch of time.

use std::ops::Range;
use std::time::Duration;

use evenkeel_core::db::Sql;
use evenkeel_core::{Result, Tx, sql};
use evenkeel_domain::{Cause, Happening, State, Timestamp};
use evenkeel_orders::{CHECKOUT, step};
use evenkeel_protocol::{Resolution, Slice, SlowStep, TopCause};
use serde::Deserialize;

/// Orders are read a day at a time.
const BATCH: Duration = Duration::from_hours(24);
const MOST_CAUSES: i64 = 10;
const DOUBTS: [Happening; 4] =
    [Happening::TimedOut, Happening::ConnectionLost, Happening::BadReply, Happening::Abandoned];

#[derive(Default)]
pub(super) struct Fates {
    placed: i64,
    in_time: i64,
    late: i64,
    unknown: [i64; 4],
    settle_ms: Vec<i64>,
}

#[derive(Deserialize)]
struct Order {
    created_at: Timestamp,
    finished_at: Option<Timestamp>,
    state: State,
    cause: Cause,
    /// When the provider first said that it waits for the customer, and when that wait was over.
    asked_at: Option<Timestamp>,
    answered_at: Option<Timestamp>,
    doubted: bool,
    attested: bool,
}

impl Order {
    /// Up to now, if it is open.
    fn took_ms(&self, now: Timestamp) -> i64 {
        let end = self.finished_at.unwrap_or(now);
        let waited = self.asked_at.map_or(0, |asked| self.answered_at.unwrap_or(end).0 - asked.0);
        (end.0 - self.created_at.0 - waited.max(0)).max(0)
    }

    fn resolution(&self) -> Option<Resolution> {
        Some(match self.state {
            _ if !self.doubted && !self.attested => return None,
            State::WrittenOff => Resolution::WrittenOff,
            state if !state.is_finished() && self.cause.is_unknown() => Resolution::Open,
            _ if self.attested => Resolution::ByHand,
            _ => Resolution::ByRemote,
        })
    }
}

impl Fates {
    pub async fn read(tx: &mut Tx<'_>, times: &Range<Timestamp>, settle_minutes: i64) -> Result<Self> {
        let (mut fates, mut from, now) = (Self::default(), times.start, tx.now());
        while from < times.end {
            let batch = from..times.end.min(from + BATCH);
            for order in tx.all::<Order>(summaries(&batch)).await? {
                let (took, is_settled) = (order.took_ms(now), matches!(order.state, State::Done | State::Undone));
                let is_late =
                    took > settle_minutes * 60_000 || matches!(order.state, State::Blocked | State::WrittenOff);
                fates.placed += 1;
                fates.late += i64::from(is_late);
                fates.in_time += i64::from(is_settled && !is_late);
                fates.settle_ms.extend(is_settled.then_some(took));
                order.resolution().into_iter().for_each(|resolution| fates.unknown[resolution as usize] += 1);
            }
            from = batch.end;
        }
        Ok(fates)
    }

    pub fn add(&mut self, more: &Self) {
        (self.placed, self.in_time, self.late) =
            (self.placed + more.placed, self.in_time + more.in_time, self.late + more.late);
        self.unknown.iter_mut().zip(more.unknown).for_each(|(count, more)| *count += more);
        self.settle_ms.extend(&more.settle_ms);
    }

    /// A percentile is the least time that at least that share of the orders did not pass.
    pub fn into_slice(self) -> Slice {
        let Self { placed, in_time, late, unknown, mut settle_ms } = self;
        settle_ms.sort_unstable();
        let percentile = |percent: usize| settle_ms[(settle_ms.len() * percent).div_ceil(100) - 1];
        let settle_ms = (!settle_ms.is_empty()).then(|| [50, 95, 99].map(percentile));
        Slice { placed, in_time, late, unknown, settle_ms, ..Slice::default() }
    }
}

/// A `FROM` clause of the orders `s`, each with its log's lines `l`, if it has any.
fn logs(times: &Range<Timestamp>) -> Sql {
    let part = |index: &str, condition: Sql| {
        let select =
            format!("SELECT id, created_at, finished_at, state, cause FROM ek_sagas [by ek_sagas_{index}] WHERE");
        sql!(select).then(condition).then(sql!(
            "AND name = ? AND created_at >= ? AND created_at < ?",
            CHECKOUT,
            times.start,
            times.end
        ))
    };
    let finished = part("ended", sql!("finished_at IS NOT NULL AND state IN").list(State::FINISHED));
    let orders = finished.then("UNION ALL").then(part("open", sql!("finished_at IS NULL")));
    sql!("FROM (").then(orders).then(") s LEFT JOIN ek_saga_log l ON l.saga_id = s.id")
}

fn summaries(times: &Range<Timestamp>) -> Sql {
    use Happening::{Affirmed, Cancelled, Denied, Expired, Failed, Pending, Succeeded, Withdrawn};
    let first = |action: &str, happenings: &[Happening]| {
        let payment = sql!(format!("MIN(CASE WHEN l.step = ? AND (l.action {action} l.happening IN"), step::PAYMENT);
        payment.list(happenings).then(") THEN l.first_at END)")
    };
    let any =
        |happenings: &[Happening]| sql!("MAX(CASE WHEN l.happening IN").list(happenings).then("THEN 1 ELSE 0 END)");
    sql!("SELECT s.created_at, s.finished_at, s.state, s.cause,")
        .then(first("<> 'compensate' AND", &[Pending]).then("AS asked_at,"))
        .then(
            first(
                "= 'compensate' OR",
                &[Succeeded, Failed, Cancelled, Expired, Withdrawn, Affirmed, Denied, Happening::Blocked],
            )
            .then("AS answered_at,"),
        )
        .then(any(&DOUBTS).then("AS doubted,"))
        .then(any(&[Affirmed, Denied]).then("AS attested"))
        .then(logs(times))
        .then("GROUP BY s.id, s.created_at, s.finished_at, s.state, s.cause")
}

/// Attempts that ended alike share a line, which has the time that the last of them took.
pub(super) async fn slow_steps(tx: &mut Tx<'_>, times: &Range<Timestamp>) -> Result<Vec<SlowStep>> {
    let select = sql!(
        "SELECT l.step, CAST(SUM(l.repeats) AS [bigint]), CAST(SUM(l.took_ms * l.repeats) AS [bigint]), MAX(l.took_ms)"
    );
    let rows = tx.all(select.then(logs(times)).then("WHERE l.took_ms IS NOT NULL GROUP BY l.step")).await?;
    let step = |(step, calls, total, longest_ms): (_, i64, i64, _)| SlowStep {
        step,
        calls,
        mean_ms: total / calls,
        longest_ms,
    };
    let mut steps: Vec<_> = rows.into_iter().map(step).collect();
    steps.sort_by_key(|step| -step.mean_ms);
    Ok(steps)
}

pub(super) async fn causes(tx: &mut Tx<'_>, times: &Range<Timestamp>) -> Result<Vec<TopCause>> {
    let faults = DOUBTS.into_iter().chain([Happening::NotSent, Happening::Failed, Happening::Broken]);
    let select = sql!("SELECT l.step, l.happening, COUNT(DISTINCT s.id) AS orders").then(logs(times));
    let top = sql!("GROUP BY l.step, l.happening ORDER BY orders DESC, l.step, l.happening LIMIT ?", MOST_CAUSES);
    tx.all(select.then("WHERE l.happening IN").list(faults).then(top)).await
}
