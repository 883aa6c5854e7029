//! What has gone back to the customer: Evenkeel's own refunds, and those made anywhere else.

use evenkeel_domain::EventKind::{
    RefundFailed, RefundPending, Refunded, RefundedAnotherWay, RefundedElsewhere, RefundedInTotal, RefundedSoFar,
};
use evenkeel_domain::{Channel, EventKind, ItemState};

use super::sightings::{self, Group};
use super::{Balance, Item, Sighting, sum};
use crate::{Event, Payment, RefundRecord, RefundState};

const GONE: [ItemState; 2] = [ItemState::Succeeded, ItemState::Pending];

impl Balance {
    pub(super) fn add_refunds(&mut self, payment: &Payment, events: &[&Event]) {
        let of_kinds =
            |kinds: &'static [EventKind]| events.iter().copied().filter(|event| kinds.contains(&event.fact.kind));
        let singles = of_kinds(&[RefundPending, Refunded, RefundFailed])
            .filter(|event| !event.needs_confirming())
            .map(|event| Group::of_event(event, self.value_of(event), event.is(RefundFailed)));
        let groups = sightings::join(payment.refunds.iter().map(Group::of_record).chain(singles), may_join);
        self.refunds = groups.iter().flat_map(refunds).collect();

        // The provider's own total may have the refunds that files list, and it has the last word on them.
        let in_total = of_kinds(&[RefundedInTotal]).max_by_key(|event| event.learnt_at);
        let (overtaken, current): (Vec<_>, Vec<_>) =
            self.refunds.drain(..).partition(|refund| refund.is_overtaken(payment.refunds_known_at));
        self.refunds = current;
        for refund in overtaken.into_iter().filter(|refund| refund.state == ItemState::Succeeded) {
            let room = in_total.and_then(|event| self.value_of(event)).unwrap_or(0) - self.refunded_outside();
            self.refunds.extend(refund.amount.is_some_and(|amount| amount <= room).then_some(refund));
        }
        if let Some((event, outside)) = in_total.and_then(|event| Some((event, self.value_of(event)?))) {
            self.raise_outside_to(outside, &[event]);
        }
        let so_far = of_kinds(&[RefundedSoFar]).filter(|event| Some(event.learnt_at) > payment.refunds_known_at);
        if let Some((so_far, event)) =
            so_far.filter_map(|event| Some((self.value_of(event)?, event))).max_by_key(|pair| pair.0)
        {
            // A refund that has failed since may be in it.
            let failed = sum(self.refunds.iter(), &[ItemState::Failed]);
            self.raise_outside_to(so_far - self.ours(&GONE) - failed, &[event]);
        }
        let by_hand: Vec<_> = of_kinds(&[RefundedElsewhere]).collect();
        self.raise_outside_to(by_hand.iter().filter_map(|event| self.value_of(event)).max().unwrap_or(0), &by_hand);

        let is_explained = self.refunds.iter().any(|refund| GONE.contains(&refund.state) && has_left(refund));
        if let Some(event) = in_total.filter(|event| event.fact.amount.is_none() && !is_explained) {
            self.refunds.push(Item::of(ItemState::Succeeded, None, &[event]));
        }
        for event in of_kinds(&[RefundedAnotherWay]) {
            self.refunds.push(Item::of(ItemState::AnotherWay, self.value_of(event), &[event]));
        }
        self.refunds.sort_by_key(|refund| refund.at);
        self.refunded = sum(self.refunds.iter(), &[ItemState::Succeeded, ItemState::AnotherWay]);
        self.refunding = sum(self.refunds.iter(), &[ItemState::Pending]);
        self.has_unknown_refund =
            self.refunds.iter().any(|refund| GONE.contains(&refund.state) && refund.amount.is_none());
    }

    /// What others than Evenkeel have refunded at the provider, or are refunding.
    pub(crate) fn refunded_outside(&self) -> i64 {
        sum(self.refunds.iter().filter(|refund| refund.record.is_none()), &GONE)
    }

    /// Adds one refund for the part of a total that no single refund accounts for.
    fn raise_outside_to(&mut self, outside: i64, events: &[&Event]) {
        let rest = outside - self.refunded_outside();
        self.refunds.extend((rest > 0).then(|| Item::of(ItemState::Succeeded, Some(rest), events)));
    }
}

fn has_left(refund: &Item) -> bool {
    refund.record.as_ref().is_none_or(|record| record.state != RefundState::Reserved)
}

fn has_failed(group: &Group<'_>) -> bool {
    group.events.iter().any(|event| event.is(RefundFailed))
        || group.record.is_some_and(|record| record.state == RefundState::Returned)
}

/// A file has no row of a refund that never left or was refused at once, and a failure is likeliest to be of a refund
/// that is known to have failed.
fn may_join(known: &Group<'_>, next: &Group<'_>) -> Option<u8> {
    let may_be_listed = |record: &RefundRecord| {
        matches!(record.state, RefundState::Sent | RefundState::Succeeded | RefundState::Returned)
    };
    (known.record.is_none_or(may_be_listed) || !known.events.is_empty())
        .then_some(u8::from(has_failed(known) != has_failed(next)))
}

/// One refund. It is two if a person said that ours was not made, and the provider has it all the same.
fn refunds(group: &Group<'_>) -> Vec<Item> {
    let has = |kind| group.events.iter().any(|event| event.is(kind));
    let told = match (has(RefundFailed), has(Refunded)) {
        (true, _) => ItemState::Failed,
        (_, true) => ItemState::Succeeded,
        _ => ItemState::Pending,
    };
    let outside = Item::of(told, group.amount, &group.events);
    let Some(record) = group.record else { return vec![outside] };
    let state = match record.state {
        // It is its saga's to end, so that it is booked once.
        RefundState::Reserved | RefundState::Sent => ItemState::Pending,
        RefundState::Succeeded if told == ItemState::Failed => ItemState::Failed,
        RefundState::Succeeded => ItemState::Succeeded,
        RefundState::Refused | RefundState::Returned => ItemState::Failed,
        RefundState::Stopped => ItemState::Stopped,
        RefundState::Cancelled => ItemState::Cancelled,
    };
    let channel = if record.is_attested { Channel::Person } else { Channel::Call };
    let settled = record.settled_at.map(|learnt_at| Sighting { channel, file: None, learnt_at });
    let is_denied_in_vain = record.state == RefundState::Refused && record.is_attested && told == ItemState::Succeeded;
    let told_too = if is_denied_in_vain { &[][..] } else { &outside.sightings };
    let ours = Item {
        state: if is_denied_in_vain { ItemState::Cancelled } else { state },
        id: record.refund_id.clone().or(outside.id.clone()),
        amount: Some(record.amount),
        at: record.asked_at,
        detail: outside.detail.clone().or(record.detail.clone()),
        sightings: settled.into_iter().chain(told_too.iter().cloned()).collect(),
        record: Some(record.clone()),
    };
    [ours].into_iter().chain(is_denied_in_vain.then_some(outside)).collect()
}
