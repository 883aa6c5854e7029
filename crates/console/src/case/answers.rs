//! The three answers: what has happened, is it safe to retry, and should we continue or compensate?

use evenkeel_core::outbox::{Delivery, STUCK_AFTER};
use evenkeel_core::saga::attestation::Attestation;
use evenkeel_core::saga::{Run, Steer};
use evenkeel_domain::Direction::{Backward, Forward};
use evenkeel_domain::{Action, Cause, Refusal, State, Timestamp};
use evenkeel_orders::CHECKOUT;
use evenkeel_payments::correction_for;
use evenkeel_protocol::{Advice, Answers, CustomerLine, Deed, Offer, Safety, Situation};

use super::customer::{for_customer, was_paid};
use super::views::Offers;
use super::{Facts, money_answers, watched_answers};

/// The answers are about the record that most needs them. `None` if the case has no records.
pub(super) fn answers(facts: &Facts, offers: &Offers) -> Option<Answers> {
    if let Some(damaged) = &facts.unreadable {
        let answers = plain(
            (Situation::Unreadable, Safety::WouldNotHelp, Advice::AskEngineer),
            State::Blocked,
            Some(damaged.since),
        );
        return Some(Answers { step: damaged.id.clone(), ..answers });
    }
    if let Some(contradicted) = facts.attestations.iter().find(|it| it.state == State::Blocked) {
        return Some(about_contradiction(contradicted, facts, offers));
    }
    let runs = || facts.runs.iter().map(|(run, _)| run);
    let open_run = runs().filter(|run| !run.state.is_finished()).min_by_key(|run| run.state != State::Blocked);
    let verdict = &facts.money.judged.verdict;
    // A saga that is stuck comes first, and so does one at work on the very money that is found.
    let is_in_hand = verdict
        .summary
        .as_ref()
        .is_some_and(|summary| matches!(summary.advice, Advice::AwaitRefund | Advice::ConfirmAndRefund));
    let run_goes_first = open_run.is_some_and(|run| run.state == State::Blocked || is_in_hand);
    let is_repair_blocked =
        facts.watched.is_some() && facts.deliveries.iter().any(|delivery| delivery.state == State::Blocked);
    if let Some(answers) = money_answers::answers(facts, offers).filter(|_| !run_goes_first && !is_repair_blocked) {
        return Some(Answers { customer: verdict.customer.clone(), ..awaiting_repair(answers) });
    }
    // A message that is being retried for a moment does not push a finished order's own story aside.
    let failing = |delivery: &&Delivery| {
        let is_stuck = delivery.state == State::Blocked || facts.now.since(delivery.since) >= STUCK_AFTER;
        let is_held_up = !delivery.state.is_finished() && delivery.cause != Cause::Queued;
        is_held_up && (is_stuck || facts.runs.is_empty())
    };
    let failing = facts
        .deliveries
        .iter()
        .filter(failing)
        .min_by_key(|it| (it.state != State::Blocked, it.cause == Cause::Behind));
    if let Some(watched) = &facts.watched {
        let answers = match (open_run, failing) {
            (Some(refund), _) => about_run(refund, offers),
            (None, Some(delivery)) => about_delivery(delivery, offers),
            _ => watched_answers::answers(facts, watched, offers)
                .map(awaiting_repair)
                .or_else(|| about_the_rest(facts))?,
        };
        return Some(Answers { customer: verdict.customer.clone(), ..answers });
    }
    let checkout = facts.checkout();
    let customer = checkout.map(|run| for_customer(run, facts)).or(verdict.customer.clone());

    let answers = match (open_run, failing, checkout.or(runs().next_back())) {
        (Some(run), ..) | (None, None, Some(run)) => match &customer {
            // A correction has shown that the money was never there.
            Some((CustomerLine::Cancelled, _)) if run.state == State::Undone => {
                Answers { situation: Situation::RolledBack, ..about_run(run, offers) }
            }
            Some((CustomerLine::LookingIntoIt, _)) if run.state == State::Done => {
                Answers { situation: Situation::Corrected, ..about_run(run, offers) }
            }
            // Part of the payment may have been refunded already.
            Some((CustomerLine::RefundUnderWay, owed)) if run.definition.name == CHECKOUT => {
                Answers { amount: owed.clone(), ..about_run(run, offers) }
            }
            Some((CustomerLine::Refunded, refunded)) if run.state == State::Undone => {
                Answers { amount: refunded.clone(), ..about_run(run, offers) }
            }
            _ => about_run(run, offers),
        },
        (None, Some(delivery), _) => Answers { ahead: facts.ahead.clone(), ..about_delivery(delivery, offers) },
        (None, None, None) => about_the_rest(facts)?,
    };
    Some(Answers { customer, ..answers })
}

fn awaiting_repair(answers: Answers) -> Answers {
    match answers.suggested.as_ref().and_then(|offer| offer.refusal.as_ref()) {
        Some(Refusal::RepairUnderWay) => Answers { advice: Advice::AwaitRepair, suggested: None, ..answers },
        _ => answers,
    }
}

fn judge(run: &Run, now: Timestamp) -> (Situation, Safety, Advice) {
    let if_blocked = |advice| if run.state == State::Blocked { advice } else { Advice::Wait };
    match (run.state, run.direction, run.cause) {
        (State::Done, ..) => (Situation::Completed, Safety::NothingToRetry, Advice::Nothing),
        (State::WrittenOff, ..) => (Situation::WrittenOff, Safety::NothingToRetry, Advice::Nothing),
        (_, _, Cause::Contradicted) => (Situation::Contradicted, Safety::SameReferenceOnly, Advice::RetryOrUndo),
        (State::Undone, ..) if was_paid(run) => (Situation::Refunded, Safety::NothingToRetry, Advice::Nothing),
        (State::Undone, ..) => (Situation::RolledBack, Safety::NothingToRetry, Advice::Nothing),
        (_, _, Cause::AwaitingEvent) => (Situation::AwaitingEvent, Safety::NothingToRetry, Advice::AskParticipant),
        (_, _, Cause::Broken) => (Situation::Broken, Safety::SameReferenceOnly, Advice::FixThenRetry),
        (_, _, Cause::OutcomeUnknown) => (Situation::Unknown, Safety::SameReferenceOnly, Advice::AskFirst),
        // The remote would no longer recognise a repeat.
        (State::Blocked, _, Cause::NotFound) if run.next_action(now) == Action::Check && !is_working(run, now) => {
            let can_be_undone = run.steered(Steer::Undo, now).is_ok();
            (
                Situation::NotFound,
                Safety::WouldNotHelp,
                if can_be_undone { Advice::Undo } else { Advice::RecordOutcome },
            )
        }
        (_, _, Cause::NotFound) => (Situation::NotFound, Safety::SameReferenceOnly, if_blocked(Advice::RetryOrUndo)),
        (_, _, Cause::Refused) => (Situation::Refused, Safety::NewReference, Advice::RetryOrUndo),
        (_, _, Cause::AmountDiffers) => (Situation::AmountDiffers, Safety::WouldNotHelp, Advice::Undo),
        (_, _, Cause::TooLate) if run.steered(Steer::GoOn, now).is_ok() => {
            (Situation::TooLate, Safety::WouldNotHelp, Advice::GoOn)
        }
        (_, _, Cause::TooLate) => (Situation::TooLate, Safety::SameReferenceOnly, Advice::FixThenRetry),
        (_, _, Cause::UndoRefused) => (Situation::UndoRefused, Safety::NewReference, Advice::FixThenRetry),
        (_, Backward, Cause::UndoUnconfirmed | Cause::Unreachable) | (_, _, Cause::UndoUnconfirmed) => {
            (Situation::UndoUnconfirmed, Safety::SameReferenceOnly, if_blocked(Advice::Retry))
        }
        (_, Backward, _) => (Situation::Undoing, Safety::NotNeeded, Advice::Wait),
        (_, Forward, Cause::Pending) => (Situation::Pending, Safety::NotNeeded, Advice::Wait),
        _ if run.is_leased() && run.step().remote.is_some() => (Situation::Calling, Safety::NotNeeded, Advice::Wait),
        (_, Forward, Cause::Unreachable) => (Situation::Unreachable, Safety::Safe, if_blocked(Advice::RetryOrUndo)),
        (_, Forward, _) => (Situation::InProgress, Safety::NotNeeded, Advice::Wait),
    }
}

fn is_working(run: &Run, now: Timestamp) -> bool {
    run.is_leased() || run.due_at.is_some_and(|due| due <= now)
}

fn about_run(run: &Run, offers: &Offers) -> Answers {
    let (situation, safety, advice) = judge(run, offers.now);
    let suggested = offers.on_saga(run).into_iter().find(|offer| {
        matches!(
            (advice, &offer.deed),
            (Advice::AskFirst, Deed::Check { .. })
                | (Advice::Retry | Advice::RetryOrUndo | Advice::FixThenRetry, Deed::Retry { .. })
                | (Advice::Undo, Deed::Undo { .. })
                | (Advice::GoOn, Deed::GoOn { .. })
                | (Advice::RecordOutcome, Deed::Attest { .. })
        )
    });
    Answers {
        suggested,
        saga: run.definition.name.clone(),
        step: run.step().name.clone(),
        remote: run.step().remote.clone().unwrap_or_default(),
        reference: run.reference_in_use().0,
        detail: run.detail.clone(),
        amount: run.amount.clone(),
        working: is_working(run, offers.now),
        ..plain((situation, safety, advice), run.state, Some(run.since))
    }
}

/// Only a correction that would bring the books into line with the remote is suggested.
fn about_contradiction(
    attestation @ Attestation { claim, step, since, .. }: &Attestation,
    facts: &Facts,
    offers: &Offers,
) -> Answers {
    let payments = 0..facts.money.judged.facts.payments.len();
    let mut on_money = payments.flat_map(|at| facts.money.offers_on(at, offers));
    let suggested = correction_for(attestation).and_then(|(is_of_a_payment, difference)| {
        let is_it = |offer: &Offer| {
            matches!(
                (&offer.deed, is_of_a_payment),
                (Deed::Correct { .. }, true) | (Deed::RefundedElsewhere { .. }, false)
            )
        };
        on_money.find(is_it).map(|offer| Offer { left: Some(difference), ..offer })
    });
    Answers {
        suggested,
        step: step.clone(),
        amount: claim.amount.clone(),
        customer: Some((CustomerLine::LookingIntoIt, None)),
        ..plain(
            (Situation::Contradicted, Safety::WouldNotHelp, Advice::CorrectOrWriteOff),
            State::Blocked,
            Some(*since),
        )
    }
}

fn about_delivery(delivery: &Delivery, offers: &Offers) -> Answers {
    let is_held = delivery.cause == Cause::Behind;
    let safety = if is_held { Safety::NotBeforeItsTurn } else { Safety::SameMessageId };
    let (situation, advice) = match (delivery.cause, delivery.state) {
        (Cause::Behind, _) => (Situation::MessageBehind, Advice::EarlierMessageFirst),
        (Cause::Broken, _) => (Situation::MessageBroken, Advice::FixThenRetry),
        (Cause::Refused, _) => (Situation::MessageRejected, Advice::FixThenRetry),
        (_, State::Blocked) => (Situation::MessageFailing, Advice::Retry),
        _ => (Situation::MessageFailing, Advice::Wait),
    };
    Answers {
        suggested: (!is_held).then(|| offers.on_delivery(delivery)),
        detail: delivery.detail.clone(),
        step: delivery.topic.clone(),
        remote: delivery.subscription.clone(),
        working: delivery.lease.is_some() || delivery.due_at.is_some_and(|due| due <= offers.now),
        ..plain((situation, safety, advice), delivery.state, Some(delivery.since))
    }
}

/// A case of messages that are doing well, of ledger entries alone, or of a finding that has ended.
fn about_the_rest(facts: &Facts) -> Option<Answers> {
    let finished = |situation, at| plain((situation, Safety::NothingToRetry, Advice::Nothing), State::Done, Some(at));
    let Some(message) = facts.messages.last() else {
        let of_entries = facts.entries.last().map(|entry| finished(Situation::EntriesOnly, entry.created_at));
        return money_answers::about_the_rest(facts).or(of_entries);
    };
    let answers = if message.routed_at.is_none()
        || facts.deliveries.iter().any(|delivery| !delivery.state.is_finished())
    {
        plain((Situation::MessageWaiting, Safety::NotNeeded, Advice::Wait), State::Waiting, Some(message.created_at))
    } else if facts.deliveries.iter().any(|delivery| delivery.state == State::WrittenOff) {
        Answers { state: State::WrittenOff, ..finished(Situation::WrittenOff, message.created_at) }
    } else {
        finished(Situation::MessageDelivered, message.created_at)
    };
    Some(Answers { step: message.topic.clone(), ..answers })
}

pub(super) fn plain(
    (situation, safety, advice): (Situation, Safety, Advice),
    state: State,
    since: Option<Timestamp>,
) -> Answers {
    Answers {
        situation,
        safety,
        advice,
        customer: None,
        suggested: None,
        state,
        since,
        saga: String::new(),
        step: String::new(),
        remote: String::new(),
        reference: String::new(),
        detail: None,
        ahead: None,
        amount: None,
        deadline: None,
        working: false,
    }
}
