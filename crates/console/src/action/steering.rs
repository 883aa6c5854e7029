//! The deeds on a saga or a message, and what the workers will then do.

use std::collections::HashMap;

use evenkeel_core::saga::{self, OnFailure, Run, Steer, Steered, Word};
use evenkeel_core::{Result, Tx, ledger, outbox};
use evenkeel_domain::Direction::{Backward, Forward};
use evenkeel_domain::{Action, Amount, Direction, Problem, Refusal, Risk, State, Timestamp};
use evenkeel_payments::refund;
use evenkeel_protocol::{Attested, Deed, Difference, Effect, Movement, PlannedCall};

use super::entries::{balance, movement};
use crate::limit;
use crate::session::Permit;

/// The steps that a run has before it, if each goes well.
struct Course {
    direction: Direction,
    steps: Vec<usize>,
}

impl Course {
    fn of(run: &Run) -> Self {
        match run.direction {
            _ if run.state.is_finished() => Self::onward(run, usize::MAX),
            Forward => Self::onward(run, run.position()),
            Backward => Self::back(run.position() + 1),
        }
    }

    fn onward(run: &Run, first: usize) -> Self {
        Self { direction: Forward, steps: (first..run.definition.steps.len()).collect() }
    }

    /// Through the first `steps` steps.
    fn back(steps: usize) -> Self {
        Self { direction: Backward, steps: (0..steps).rev().collect() }
    }
}

/// Each deed on a saga, with the reason if the run does not allow it now.
pub(crate) fn steered(run: &Run, now: Timestamp) -> impl Iterator<Item = (Deed, Option<Refusal>)> {
    let (saga, refusal) = (|| run.id.clone(), |how| run.steered(how, now).err());
    let word = Word { took_effect: true, amount: None };
    let deeds = [
        (Deed::Check { saga: saga() }, refusal(Steer::Check)),
        (Deed::Retry { saga: saga() }, refusal(Steer::Retry)),
        match run.direction {
            Forward => (Deed::Undo { saga: saga() }, refusal(Steer::Undo)),
            Backward => (Deed::GoOn { saga: saga() }, refusal(Steer::GoOn)),
        },
        (Deed::Attest { saga: saga(), took_effect: None, evidence: String::new() }, run.attested(word, now).err()),
        (Deed::WriteOff { what: Difference::Saga(saga()) }, refusal(Steer::WriteOff)),
    ];
    deeds.into_iter()
}

/// What has not been refunded of the run's payment.
pub(super) async fn rest(tx: &mut Tx<'_>, run: &Run) -> Result<Option<Amount>> {
    let entry =
        evenkeel_orders::payment_entry(tx, &run.subject).await?.filter(|it| it.saga_id.as_ref() == Some(&run.id));
    Ok(entry.map(|entry| Amount::new(entry.left() + entry.reserved, entry.unit)))
}

pub(super) async fn steer(
    tx: &mut Tx<'_>,
    permit: Permit<'_>,
    saga_id: &str,
    version: i64,
    how: Steer,
) -> Result<Effect> {
    let steered = saga::steer(tx, saga_id, version, how).await?;
    let (before, rest) = (&steered.before, rest(tx, &steered.before).await?);
    // A payment that is in doubt may turn out to need refunding, so it counts as well.
    let needs_approval = match (how, before.risk(), rest.as_ref().or(before.amount.as_ref())) {
        (Steer::Undo, Some(Risk::Unconfirmed | Risk::Undelivered), Some(amount)) => {
            limit::spend_once(tx, permit, &before.subject, amount, &before.id).await?
        }
        _ => None,
    };
    let mut effect = effect_of(tx, &steered).await?;
    effect.calls.truncate(if how == Steer::Check { 1 } else { usize::MAX });
    Ok(Effect { needs_approval, ..effect })
}

/// The earlier steps are undone already, so the payment's is the only call.
pub(super) async fn reopen(tx: &mut Tx<'_>, permit: Permit<'_>, saga_id: &str, version: i64) -> Result<Effect> {
    let steered = saga::reopen(tx, saga_id, version).await?;
    let Run { id, subject, amount, .. } = &steered.after;
    let needs_approval = match amount {
        Some(amount) => limit::spend_once(tx, permit, subject, amount, id).await?,
        None => None,
    };
    let course = Course { direction: Backward, steps: vec![steered.after.position()] };
    Ok(Effect { needs_approval, ..effect_along(tx, &steered, &course, None).await? })
}

pub(super) async fn effect_of(tx: &mut Tx<'_>, steered: &Steered) -> Result<Effect> {
    let rest = rest(tx, &steered.after).await?;
    effect_along(tx, steered, &Course::of(&steered.after), rest).await
}

pub(super) async fn attest(tx: &mut Tx<'_>, saga_id: &str, version: i64, took_effect: Option<bool>) -> Result<Effect> {
    let took_effect = took_effect.ok_or(Refusal::invalid("outcome", Problem::Empty))?;
    let run = saga::lock(tx, saga_id).await?;
    let (step, here, mut rest) = (run.step(), run.position(), rest(tx, &run).await?);
    let amount = if run.is_refunding() { rest.clone() } else { run.amount.clone() };
    let amount = amount.filter(|_| step.takes_money || step.returns_money);
    if run.is_refunding() && amount.as_ref().is_none_or(|rest| rest.value == 0) {
        return Err(Refusal::NothingLeft.into());
    }
    if run.is_refunding() {
        let own = refund::of_saga(tx, saga_id).await?.filter(|record| record.state.is_in_flight());
        let reserved = evenkeel_orders::payment_entry(tx, &run.subject).await?.map_or(0, |entry| entry.reserved);
        // It is waiting for another refund, and has not sent its own.
        if reserved > own.map_or(0, |record| record.amount) {
            return Err(Refusal::RefundUnderWay.into());
        }
    }
    let steered = saga::attest(tx, saga_id, version, Word { took_effect, amount: amount.clone() }).await?;
    let is_taken = step.takes_money && !run.is_refunding() && took_effect == (run.direction == Forward);
    let course = match (run.direction, took_effect) {
        (Forward, true) => Course::onward(&run, here + 1),
        (Forward, false) if step.on_failure == OnFailure::Compensate => Course::back(here + 1),
        (Backward, true) => Course::back(here),
        (Backward, false) if is_taken => Course::back(here + 1),
        // It is booked, and the remote is asked once more to undo it. If it stands, the saga stops there.
        (Backward, false) if run.receipt(here).is_none() => Course { direction: Backward, steps: vec![here] },
        _ => Course::onward(&run, usize::MAX),
    };
    let attested = Attested {
        step: step.name.clone(),
        remote: step.remote.clone().unwrap_or_default(),
        direction: run.direction,
        took_effect,
        reference: run.reference_in_use().0,
        taken: amount.clone().filter(|_| is_taken),
        refunded: amount.filter(|_| took_effect && (step.returns_money || run.is_refunding())),
    };
    rest = attested.taken.clone().or(rest);
    Ok(Effect { attested: Some(attested), states: None, ..effect_along(tx, &steered, &course, rest).await? })
}

async fn effect_along(
    tx: &mut Tx<'_>,
    Steered { before, after }: &Steered,
    course: &Course,
    rest: Option<Amount>,
) -> Result<Effect> {
    let calls =
        course.steps.iter().filter_map(|step| planned_call(after, *step, course.direction, rest.as_ref(), tx.now()));
    Ok(Effect {
        case: Some(before.subject.clone()),
        states: Some((before.state, after.state)),
        calls: calls.collect(),
        movements: if course.direction == Backward && course.steps.last().is_none_or(|last| *last == 0) {
            returns(tx, after).await?
        } else {
            Vec::new()
        },
        ..Effect::default()
    })
}

/// What undoing a run gives back, last entry first.
async fn returns(tx: &mut Tx<'_>, run: &Run) -> Result<Vec<Movement>> {
    let mut held = ledger::entries_about(tx, &run.subject).await?;
    held.retain(|entry| entry.saga_id.as_ref() == Some(&run.id) && entry.original_id.is_none() && entry.left() > 0);
    let (mut balances, mut movements) = (HashMap::new(), Vec::new());
    for entry in held.iter().rev() {
        let stored = balance(tx, entry).await?;
        let running = balances.entry(&entry.account).or_insert(stored);
        let movement = movement(entry, entry.left(), *running);
        *running += movement.change.value;
        movements.push(movement);
    }
    Ok(movements)
}

/// `None` for a local step. `rest` is what has not been refunded.
fn planned_call(
    run: &Run,
    index: usize,
    direction: Direction,
    rest: Option<&Amount>,
    now: Timestamp,
) -> Option<PlannedCall> {
    let step = &run.definition.steps[index];
    let action = match direction {
        Backward if step.returns_money => return None,
        Backward => Action::Compensate,
        Forward if index == run.position() => run.next_action(now),
        Forward => Action::Execute,
    };
    let undoes_money = action == Action::Compensate && step.takes_money;
    let refund = rest.filter(|_| undoes_money).cloned();
    if refund.as_ref().is_some_and(|rest| rest.value == 0) {
        return None;
    }
    Some(PlannedCall {
        remote: step.remote.clone()?,
        step: step.name.clone(),
        action: Some(action),
        reference: Some(if refund.is_some() { run.undo_reference(index) } else { run.reference(index) }.0),
        refund_if_charged: run
            .amount
            .clone()
            .filter(|_| undoes_money && refund.is_none() && run.risk() == Some(Risk::Unconfirmed)),
        refund,
    })
}

pub(super) async fn redeliver(tx: &mut Tx<'_>, delivery_id: i64, version: i64) -> Result<Effect> {
    let before = outbox::retry(tx, delivery_id, version).await?;
    let (remote, step) = (before.subscription, before.topic);
    Ok(Effect {
        case: Some(before.subject),
        states: Some((before.state, State::Waiting)),
        calls: vec![PlannedCall { remote, step, action: None, reference: None, refund: None, refund_if_charged: None }],
        ..Effect::default()
    })
}
