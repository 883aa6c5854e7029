//! A payment's disputes. Each only ever moves on, so the furthest state that has been heard of is its state.

use evenkeel_domain::{EventKind, ItemState};

use super::sightings::{self, Group};
use super::{Balance, Dispute, Item};
use crate::{Event, Payment};

/// A bank may decide for the shop after all, so "won" comes after "lost".
const STATES: [(EventKind, ItemState); 5] = [
    (EventKind::InquiryOpened, ItemState::Inquiry),
    (EventKind::DisputeTook, ItemState::Taken),
    (EventKind::DisputeOpened, ItemState::Open),
    (EventKind::DisputeLost, ItemState::Lost),
    (EventKind::DisputeWon, ItemState::Won),
];

fn progress(event: &Event) -> Option<usize> {
    STATES.iter().position(|(kind, _)| event.is(*kind))
}

impl Balance {
    pub(super) fn add_disputes(&mut self, payment: &Payment, events: &[&Event]) {
        let singles = events.iter().filter(|event| progress(event).is_some());
        let singles =
            singles.map(|event| Group::of_event(event, self.value_of(event), event.is(EventKind::DisputeWon)));
        let groups = sightings::join(singles, |_, _| Some(0));
        self.disputes = groups.iter().filter_map(|group| self.dispute(group)).collect();
        self.disputes.retain(|dispute| !dispute.item.is_overtaken(payment.disputes_known_at));

        let in_total = events.iter().filter(|event| event.is(EventKind::DisputedInTotal));
        if let Some(event) = in_total.max_by_key(|event| event.learnt_at) {
            // Without an amount it says that the payment has been disputed, whatever came of that.
            let rest = match self.value_of(event) {
                Some(total) => total - self.disputed(),
                None if self.disputes.is_empty() => self.captured.unwrap_or(0),
                None => 0,
            };
            let item = Item::of(ItemState::Taken, Some(rest), &[event]);
            self.disputes.extend((rest > 0).then_some(Dispute { item, deadline: None }));
        }
        self.disputes.sort_by_key(|dispute| dispute.item.at);
    }

    fn dispute(&self, group: &Group<'_>) -> Option<Dispute> {
        let latest =
            group.events.iter().max_by_key(|event| (progress(event), self.value_of(event), event.learnt_at))?;
        // A chargeback that was settled in another currency is most likely of the whole payment.
        let amount = self.value_of(latest).or(group.amount).or(self.captured);
        Some(Dispute {
            item: Item::of(STATES[progress(latest)?].1, amount, &group.events),
            deadline: latest.fact.deadline.or(group.events.iter().filter_map(|event| event.fact.deadline).max()),
        })
    }
}
