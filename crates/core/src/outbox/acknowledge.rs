//! Records what came of a batch of deliveries.

use std::collections::{BTreeMap, BTreeSet};

use evenkeel_domain::{Acceptance, Cause, Fault, State, Timestamp};

use super::dispatcher::{Job, Report};
use super::routing;
use crate::db::Rows;
use crate::worker::{Settled, lease};
use crate::{Result, Tx, args, backoff, sql, valid};

pub(super) async fn record(tx: &mut Tx<'_>, reports: &[Report]) -> Result<Settled> {
    let ordered: BTreeSet<_> = reports.iter().filter(|it| it.job.seq.is_some()).map(|it| &it.job.lane).collect();
    lock_streams(tx, ordered).await?;
    // Nothing follows from the usual outcome, so its one update can check the lease too.
    let is_usual = |Report { job, outcome, .. }: &&Report| {
        *outcome == Ok(Acceptance::Acknowledged) && job.seq.is_none() && job.failing_since.is_none()
    };
    let (usual, others): (Vec<_>, Vec<_>) = reports.iter().partition(is_usual);
    let recorded = finish(tx, usual.iter().map(|report| &report.job)).await?;
    let mut settled = Settled { recorded, lease_lost: usual.len() - recorded };
    if !others.is_empty() {
        settled += record_under_lock(tx, &others).await?;
    }
    Ok(settled)
}

async fn record_under_lock(tx: &mut Tx<'_>, reports: &[&Report]) -> Result<Settled> {
    let holders = lease::holders(tx, "ek_deliveries", reports.iter().map(|report| report.job.id).collect()).await?;
    let mut acknowledged = Vec::new();
    let mut failed = Rows::new("ek_deliveries", "id, state, cause, detail, version, failing_since, due_at, lease");
    let mut settled = Settled::default();
    for report @ Report { job, .. } in reports {
        if !holders.contains(&(job.id, Some(job.lease))) {
            settled.lease_lost += 1;
            continue;
        }
        settled.recorded += 1;
        let Some((state, cause, detail)) = failure(report, tx.now()) else {
            acknowledged.push(job);
            continue;
        };
        let (subscription, message_id, detail) = (&job.lane, &job.message_id, valid::detail(&detail));
        match (state, job.failing_since) {
            (State::Blocked, _) => tracing::warn!(subscription, message_id, detail, "a message is blocked"),
            (_, None) => tracing::warn!(subscription, message_id, detail, "a message will be retried"),
            _ => tracing::debug!(subscription, message_id, detail, "a message failed again"),
        }
        failed.push(args![
            job.id,
            state,
            cause,
            detail,
            job.version + i64::from(state != job.state),
            job.failing_since.unwrap_or(tx.now()),
            (state != State::Blocked).then(|| match report.outcome {
                Ok(Acceptance::RetryAfter(wait)) => tx.now() + wait,
                _ => tx.now() + backoff::after(job.attempts),
            }),
            None::<i64>,
        ]);
    }
    tx.update(failed).await?;
    finish(tx, acknowledged.iter().copied()).await?;
    let heads = acknowledged.iter().filter_map(|job| Some((&job.lane, job.ordering_key.as_ref()?, job.seq?)));
    release(tx, &Vec::from_iter(heads)).await?;
    let recovered: BTreeSet<_> =
        acknowledged.iter().filter(|job| job.failing_since.is_some()).map(|job| &job.lane).collect();
    for lane in recovered {
        wake(tx, lane).await?;
    }
    Ok(settled)
}

/// Keeps routers from numbering these subscriptions' messages meanwhile. It comes before the lock on any delivery.
pub(super) async fn lock_streams(tx: &mut Tx<'_>, subscriptions: BTreeSet<&String>) -> Result<()> {
    if !subscriptions.is_empty() {
        let lock = sql!("SELECT name FROM ek_subscriptions [by_key] WHERE name IN").list(subscriptions);
        tx.all::<(String,)>(lock.then("ORDER BY name [lock]")).await?;
    }
    Ok(())
}

/// A retry has got through, so the outage is over, and the lane's other messages need not sit out their backoff.
/// Each batch of them that gets through wakes the next.
async fn wake(tx: &mut Tx<'_>, lane: &str) -> Result<()> {
    let select = sql!(
        "SELECT id FROM ek_deliveries [by ek_deliveries_due] WHERE lane = ? AND due_at > ? AND due_at <= ?
         AND cause = ? AND lease IS NULL ORDER BY due_at LIMIT 500 [skip_locked]",
        lane,
        tx.now(),
        tx.now() + backoff::LONGEST,
        Cause::Unreachable
    );
    let asleep: Vec<(i64,)> = tx.all(select).await?;
    if !asleep.is_empty() {
        tx.execute(
            sql!("UPDATE ek_deliveries [by_key] SET due_at = ? WHERE id IN", tx.now())
                .list(asleep.iter().map(|row| row.0)),
        )
        .await?;
    }
    Ok(())
}

/// Only temporary faults are retried, and only within the recovery window.
fn failure(report: &Report, now: Timestamp) -> Option<(State, Cause, String)> {
    let given_up = report.job.failing_since.is_some_and(|since| now.since(since) >= report.give_up_after);
    let state = if given_up { State::Blocked } else { State::Waiting };
    Some(match &report.outcome {
        Ok(Acceptance::RetryAfter(wait)) => {
            (state, Cause::Throttled, format!("it asked for a pause of {} s", wait.as_secs()))
        }
        Ok(Acceptance::Acknowledged) => return None,
        Ok(Acceptance::Rejected { reason }) => (State::Blocked, Cause::Refused, reason.clone()),
        Err(Fault::Broken(reason)) => (State::Blocked, Cause::Broken, reason.clone()),
        Err(fault) => (state, Cause::Unreachable, fault.to_string()),
    })
}

/// Finishes the deliveries whose leases still hold, and returns how many.
async fn finish(tx: &mut Tx<'_>, jobs: impl Iterator<Item = &Job>) -> Result<usize> {
    let (mut claims, mut finished) = (BTreeMap::<_, Vec<_>>::new(), 0);
    jobs.for_each(|job| claims.entry(job.lease).or_default().push(job.id));
    for (token, ids) in claims {
        let done = sql!(
            "UPDATE ek_deliveries [by_key] SET state = ?, finished_at = ?, version = version + 1, due_at = NULL, lease = NULL
             WHERE lease = ? AND id IN",
            State::Done,
            tx.now(),
            token
        );
        finished += tx.execute(done.list(ids)).await? as usize;
    }
    Ok(finished)
}

/// Makes the successor of each subscription, ordering key and sequence number due.
pub(super) async fn release(tx: &mut Tx<'_>, heads: &[(&String, &String, i64)]) -> Result<()> {
    if heads.is_empty() {
        return Ok(());
    }
    let counters = heads.iter().map(|(lane, key, sequence)| args![lane, key, sequence, sequence]).collect();
    routing::write_streams(tx, counters, "acknowledged = [new acknowledged]").await?;
    let (mut keys, mut successors) = (BTreeMap::<_, Vec<_>>::new(), Vec::<(Option<i64>,)>::new());
    heads.iter().for_each(|(lane, key, _)| keys.entry(lane).or_default().push(key));
    for (lane, keys) in keys {
        let select = "SELECT (SELECT id FROM ek_deliveries d [by ek_deliveries_stream]
                              WHERE d.lane = s.subscription AND d.ordering_key = s.ordering_key AND d.seq = s.acknowledged + 1
                              [latest])
                      FROM ek_streams s WHERE subscription = ? AND routed > acknowledged AND ordering_key IN";
        successors.append(&mut tx.all(sql!(select, lane).list(keys)).await?);
    }
    if !successors.is_empty() {
        let promote = sql!("UPDATE ek_deliveries [by_key] SET due_at = since, cause = ? WHERE id IN", Cause::Queued);
        tx.execute(promote.list(successors.iter().map(|row| row.0))).await?;
    }
    Ok(())
}
