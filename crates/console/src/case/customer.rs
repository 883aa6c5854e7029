//! What to tell the customer. It promises nothing that is not confirmed.

use evenkeel_core::saga::Run;
use evenkeel_domain::Direction::Backward;
use evenkeel_domain::{Amount, Cause, Risk, State};
use evenkeel_orders::step;
use evenkeel_payments::{Balance, kind};
use evenkeel_protocol::CustomerLine;

use super::Facts;

/// The checkout says how far the order is, and the verdict what was really paid and refunded.
pub(super) fn for_customer(checkout: &Run, facts: &Facts) -> (CustomerLine, Option<Amount>) {
    let verdict = &facts.money.judged.verdict;
    let total = |of: fn(&Balance) -> i64| {
        verdict.total(|payment| of(&payment.confirmed)).into_iter().find(|total| total.value > 0)
    };
    let entry = facts.entries.iter().find(|entry| entry.money && entry.saga_id.as_ref() == Some(&checkout.id));
    let never_taken = entry.map_or(0, |entry| kind::total(&facts.entries, entry.id, &[kind::CORRECTION]));
    let is_in_question = facts.attestations.iter().any(|attestation| attestation.state == State::WrittenOff);
    let (refunding, refunded) = (total(|balance| balance.refunding), total(|balance| balance.refunded));
    match (customer_line(checkout), &verdict.customer) {
        (CustomerLine::Refunded, _) if entry.is_some_and(|entry| entry.amount == never_taken) => {
            (CustomerLine::Cancelled, None)
        }
        // What a correction took off the books was neither paid nor refunded.
        _ if is_in_question || never_taken > 0 => (CustomerLine::LookingIntoIt, None),
        (_, Some(said @ (CustomerLine::WithTheBank | CustomerLine::RefundFailed, _))) => said.clone(),
        (CustomerLine::Refunded, _) if refunding.is_none() => {
            (CustomerLine::Refunded, refunded.or(checkout.amount.clone()))
        }
        (line @ CustomerLine::RefundUnderWay, _) => (line, total(Balance::held).or(checkout.amount.clone())),
        (CustomerLine::Completed | CustomerLine::Processing | CustomerLine::Refunded, _) if refunding.is_some() => {
            (CustomerLine::RefundAskedFor, refunding)
        }
        (CustomerLine::Completed, _) if refunded.is_some() => (CustomerLine::RefundMade, refunded),
        (line, _) => (line, total(|balance| balance.captured.unwrap_or(0)).or(checkout.amount.clone())),
    }
}

fn customer_line(run: &Run) -> CustomerLine {
    let at_warehouse = run.step().name == step::FULFIL;
    match (run.state, run.direction, run.cause, run.risk()) {
        (State::Done, ..) => CustomerLine::Completed,
        (State::WrittenOff, ..) | (_, _, Cause::Contradicted, _) => CustomerLine::LookingIntoIt,
        (_, Backward, ..) if was_paid(run) && run.taken().is_none() => CustomerLine::Refunded,
        (State::Undone, ..) => CustomerLine::Cancelled,
        (_, _, Cause::TooLate, _) if at_warehouse => CustomerLine::AlreadyShipped,
        (_, _, Cause::AmountDiffers, _) => CustomerLine::WrongAmount,
        // Until the warehouse confirms, the goods may have shipped, and no refund can be promised.
        (_, Backward, _, Some(Risk::Owed)) if !at_warehouse => CustomerLine::RefundUnderWay,
        (_, Backward, ..) => CustomerLine::Cancelling,
        (_, _, Cause::Pending, Some(Risk::Unconfirmed)) => CustomerLine::AwaitingPayment,
        (.., Some(Risk::Unconfirmed)) => CustomerLine::ConfirmingPayment,
        (State::Blocked | State::Unknown, .., Some(_)) | (_, _, Cause::Unreachable, Some(_)) => {
            CustomerLine::PaidAndDelayed
        }
        _ => CustomerLine::Processing,
    }
}

pub(super) fn was_paid(run: &Run) -> bool {
    let paid =
        |step| run.receipt(step).and_then(|receipt| receipt.amount.as_ref()).is_some_and(|amount| amount.value > 0);
    run.definition.steps.iter().enumerate().any(|(step, spec)| spec.takes_money && paid(step))
}
