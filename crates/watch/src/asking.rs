//! Asks providers about the payments of watched rows, at a rate that holds across all workers.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use evenkeel_core::worker::{self, Lane, Queue, Settings, Settled, lease, look};
use evenkeel_core::{Db, Result, Tx, backoff, sql, valid};
use evenkeel_domain::{Answer, Call, Fault, Happening, Part, Receipt, Reference, Remote, Timestamp};

use crate::checks::{self, Check, FOR_EVER};
use crate::{readings, verdict};

const SHORTEST_WAIT: Duration = Duration::from_mins(1);
const LONGEST_BACKOFF: Duration = Duration::from_mins(15);
/// A question that a person asked about an old row is still retried for this long.
const RETRIED_FOR: Duration = Duration::from_hours(1);

#[derive(Clone)]
pub struct Provider {
    pub remote: Arc<dyn Remote>,
    pub timeout: Duration,
    pub per_second: NonZeroU32,
}

pub struct Asking {
    db: Db,
    settings: Settings,
    providers: BTreeMap<String, Provider>,
}

pub struct Report {
    check: Check,
    asked_at: Timestamp,
    outcome: Result<Answer, Fault>,
}

impl Asking {
    pub fn new(db: &Db, settings: Settings, providers: BTreeMap<String, Provider>) -> Self {
        Self { db: db.clone(), settings, providers }
    }

    /// Takes up to a second's worth of questions, and moves the provider's next turn on by as much.
    async fn claim_in(&self, tx: &mut Tx<'_>, lanes: &[Lane]) -> Result<Vec<(Check, Timestamp)>> {
        let (mut ids, now) = (Vec::new(), tx.now());
        for lane in lanes {
            let turn = sql!("SELECT name FROM ek_remotes WHERE name = ? AND next_check_at <= ? [lock]", lane.name, now);
            if tx.optional::<(String,)>(turn).await?.is_some() {
                let claim = lease::claim::<i64>(tx, "ek_checks", std::slice::from_ref(lane)).await?;
                let spent = Duration::from_secs(claim.ids.len() as u64) / self.providers[&lane.name].per_second.get();
                tx.execute(sql!("UPDATE ek_remotes SET next_check_at = ? WHERE name = ?", now + spent, lane.name))
                    .await?;
                ids.extend(claim.ids);
            }
        }
        Ok(checks::select(tx, sql!("WHERE id IN").list(ids)).await?.into_iter().map(|check| (check, now)).collect())
    }
}

#[async_trait]
impl Queue for Asking {
    type Job = (Check, Timestamp);
    type Report = Report;

    fn lanes(&self) -> Vec<Lane> {
        let lane = |(name, provider): (&String, &Provider)| {
            let lane = self.settings.lane(name.clone(), provider.timeout);
            Lane { room: lane.room.min(provider.per_second.get() as usize), ..lane }
        };
        self.providers.iter().map(lane).collect()
    }

    fn lane_of((check, _): &Self::Job) -> &str {
        &check.lane
    }

    async fn claim(&self, lanes: &[Lane]) -> Result<Vec<Self::Job>> {
        let [look::Seen { due, .. }] = look::at(&self.db, ["ek_checks"], lanes).await?;
        if due.is_empty() { Ok(Vec::new()) } else { self.db.transact(|tx| Box::pin(self.claim_in(tx, &due))).await }
    }

    async fn perform(&self, (check, asked_at): Self::Job) -> Report {
        let span = tracing::info_span!("check", otel.kind = "client", case = check.case_key, remote = check.lane);
        let (Provider { remote, timeout, .. }, reference) =
            (&self.providers[&check.lane], Reference(check.reference.clone()));
        let paid = check.belief.as_ref().filter(|belief| belief.paid == Some(true));
        let said_paid_for = paid.map(|belief| asked_at.since(belief.since.unwrap_or(belief.held_since)));
        let mut call = Call { said_paid_for, ..Call::about(reference, check.case_key.clone()) };
        evenkeel_core::trace::join(&span, &mut call.traceparent);
        let outcome = worker::guarded(*timeout, remote.status(&call)).await.and_then(evenkeel_orders::with_amount);
        Report { check, asked_at, outcome: outcome.map(storable) }
    }

    async fn settle(&self, reports: &[Report]) -> Result<Settled> {
        if reports.is_empty() {
            Ok(Settled::default())
        } else {
            self.db.transact(|tx| Box::pin(record(tx, reports))).await
        }
    }
}

/// What a storefront needs to collect a payment is none of our business here.
fn storable(answer: Answer) -> Answer {
    match answer {
        Answer::Pending { .. } => Answer::PENDING,
        Answer::Failed { reason } => Answer::Failed { reason: reason.as_deref().map(valid::detail) },
        Answer::Succeeded(Receipt { id, amount }) => {
            Answer::Succeeded(Receipt { id: id.filter(|id| valid::key("id", id).is_ok()), amount })
        }
        answer => answer,
    }
}

/// Only an answer that may be a mismatch has its row read again. So does a payment, which a person may go on to refund.
fn needs_comparing(check: &Check, answer: &Answer) -> bool {
    let may_differ = check.belief.as_ref().is_none_or(|belief| verdict::verdict(belief, answer, None).is_some());
    may_differ || matches!(answer, Answer::Succeeded(_))
}

async fn record(tx: &mut Tx<'_>, reports: &[Report]) -> Result<Settled> {
    let suspects =
        reports.iter().filter(|it| it.outcome.as_ref().is_ok_and(|answer| needs_comparing(&it.check, answer)));
    for (source, name) in suspects.map(|it| (&it.check.source, &it.check.name)).collect::<BTreeSet<_>>() {
        readings::wake(tx, source, name, Part::Comparison).await?;
    }
    let ids = reports.iter().map(|report| report.check.id);
    let current = checks::select(tx, sql!("[by_key] WHERE id IN").list(ids).then("ORDER BY id [lock]")).await?;
    let mut recorded = 0;
    for report in reports {
        if let Some(check) =
            current.iter().find(|check| (check.id, check.lease) == (report.check.id, report.check.lease))
        {
            let update = match &report.outcome {
                Ok(answer) => answered(check, answer, report.asked_at, tx.now())?,
                Err(fault) => unanswered(check, fault, tx.now()),
            };
            tx.execute(sql!("UPDATE ek_checks SET lease = NULL,").then(update).then(sql!("WHERE id = ?", check.id)))
                .await?;
            recorded += 1;
        }
    }
    Ok(Settled { recorded, lease_lost: reports.len() - recorded })
}

fn answered(check: &Check, answer: &Answer, asked_at: Timestamp, now: Timestamp) -> Result<evenkeel_core::db::Sql> {
    // A payment that was confirmed is not unmade by any later answer. That the provider says otherwise is shown.
    let confirmed = check.answer.as_ref().filter(|_| check.taken().is_some());
    let detail = confirmed
        .filter(|confirmed| *confirmed != answer)
        .map(|_| format!("it has since answered otherwise ({})", Happening::from(answer).code()));
    let answer = confirmed.unwrap_or(answer);
    let age = check.belief.as_ref().and_then(|belief| belief.since).map_or(Duration::MAX, |since| now.since(since));
    // The older a row is, the less likely a payment becomes, and the longer until the next question.
    let (wait, remote_id) = match answer {
        Answer::Succeeded(receipt) => (None, receipt.id.as_ref()),
        Answer::Pending { .. } | Answer::NotFound => (Some(age), None),
        Answer::Failed { .. } | Answer::Cancelled => (Some(age.saturating_mul(3)), None),
    };
    let next = wait.filter(|_| now < check.ask_until).map(|wait| (now + wait.max(SHORTEST_WAIT)).min(check.ask_until));
    Ok(sql!(
        "answer = ?, happening = ?, remote_id = ?, asked_at = ?, answered_at = ?, version = ?, due_at = ?, compare_until = ?,
         detail = ?, failing_since = NULL, attempts = 0",
        serde_json::to_string(answer)?,
        Happening::from(answer),
        remote_id,
        asked_at,
        now,
        check.version + i64::from(check.answer.as_ref() != Some(answer)),
        next,
        if needs_comparing(check, answer) { Some(FOR_EVER) } else { check.compare_until },
        detail
    ))
}

/// A question that is given up stays on show as unanswered only while it is still being asked.
fn unanswered(check: &Check, fault: &Fault, now: Timestamp) -> evenkeel_core::db::Sql {
    if check.failing_since.is_none() {
        tracing::warn!(case = check.case_key, remote = check.lane, %fault, "a provider has not answered about a row");
    }
    let since = check.failing_since.unwrap_or(now);
    let wait = backoff::after(check.attempts).max(now.since(since).min(LONGEST_BACKOFF));
    let goes_on = now < check.ask_until.max(since + RETRIED_FOR);
    let (due, since) = (goes_on.then(|| now + wait), goes_on.then_some(since));
    sql!("detail = ?, failing_since = ?, due_at = ?", valid::detail(&fault.to_string()), since, due)
}
