//! What may be done about a case's money. The customer gets the goods or the money, and never more than was paid.

use std::time::Duration;

use evenkeel_domain::{Amount, ItemState, Refusal, RowId, State, Timestamp};

use super::sums::Sums;
use super::{Assessed, Facts, Match};
use crate::{Link, Payment};

/// Money goes back only on the word of a row that was read this lately.
const FRESH_FOR: Duration = Duration::from_mins(10);

#[derive(Debug, Clone, PartialEq)]
pub struct Refundable {
    pub left: Amount,
    /// The customer may have had some of it back already, or it may be someone else's.
    pub needs_second_person: bool,
}

pub(super) fn refund(
    facts: &Facts,
    payment: &Payment,
    Assessed { balance, confirmed, matched, .. }: &Assessed,
    is_said_refunded: bool,
    now: Timestamp,
) -> Result<Refundable, Refusal> {
    let order = facts.order.as_ref();
    let is_undoing = order.is_some_and(|order| order.is_ours() && order.state == State::Compensating);
    let is_awaited = order.and_then(|order| order.awaited.as_ref()).is_some_and(|awaited| payment.may_be(awaited));
    let is_fresh =
        RowId::of_case(&facts.case).is_none() || order.and_then(|order| order.read_at) >= Some(now - FRESH_FOR);
    let left = if balance.unit == confirmed.unit { balance.free().min(confirmed.free()) } else { 0 };
    match () {
        () if !matched.counts() => Err(Refusal::UncertainMatch),
        () if balance.is_frozen() || confirmed.is_frozen() => Err(Refusal::Disputed),
        () if balance.free() == 0 && balance.captured.is_some() => Err(Refusal::NothingLeft),
        () if is_awaited => Err(Refusal::NotBooked),
        () if !payment.is_confirmed() || balance.unit != confirmed.unit => Err(Refusal::OnlyInFile),
        () if left == 0 => Err(Refusal::NothingLeft),
        // Once a checkout has turned back it refunds whatever is left, so no refund may start behind its back.
        () if is_undoing && payment.link == Link::Checkout => Err(Refusal::Cancelled),
        () if !is_fresh => Err(Refusal::RowNotFresh),
        () => Ok(Refundable {
            left: balance.money(left),
            needs_second_person: balance.has_unknown_refund || is_said_refunded || *matched == Match::Orphan,
        }),
    }
}

/// A repair sets goods moving. It is refused unless the order's price is there, and will stay.
pub(super) fn repair(facts: &Facts, assessed: &[Assessed], sums: Option<&Sums>) -> Result<(), Refusal> {
    let own: Vec<_> = facts.payments.iter().zip(assessed).filter(|(_, assessed)| assessed.matched.counts()).collect();
    let any = |holds: &dyn Fn(&Assessed) -> bool| own.iter().any(|(_, assessed)| holds(assessed));
    if any(&|payment| payment.balance.ours(&[ItemState::Pending]) > 0) {
        return Err(Refusal::RefundUnderWay);
    }
    let Some((order, sums)) = facts.order.as_ref().zip(sums).filter(|_| !own.is_empty()) else { return Ok(()) };
    let is_all_refunded =
        !any(&|payment| payment.balance.captured.is_none_or(|captured| payment.balance.refunded < captured));
    let confirmed: i64 = sums.parts.iter().map(|part| assessed[part.at].confirmed.free()).sum();
    match () {
        () if is_all_refunded => Err(Refusal::RefundUnderWay),
        () if order.paid == Some(true) => Ok(()),
        () if any(&|payment| payment.balance.has_dispute(&[ItemState::Inquiry, ItemState::Open, ItemState::Taken])) => {
            Err(Refusal::Disputed)
        }
        () if any(&|payment| payment.balance.is_under_review) => Err(Refusal::UnderReview),
        () if sums.has_unknown_refund || sums.held() < sums.price.max(1) => Err(Refusal::NotCovered),
        () if confirmed < sums.price => Err(Refusal::OnlyInFile),
        () => Ok(()),
    }
}
