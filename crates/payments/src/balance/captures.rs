//! How much of a payment was captured.

use std::collections::BTreeMap;

use evenkeel_domain::{Channel, EventKind, ItemState};

use super::sightings::row_numbering;
use super::{Balance, Item, total};
use crate::{Event, Payment};

impl Balance {
    pub(super) fn add_captures(&mut self, payment: &Payment, events: &[&Event]) {
        let captures: Vec<_> = events.iter().copied().filter(|event| event.is(EventKind::Captured)).collect();
        // The first word that was booked stands, and a provider's comes before a person's.
        let told = captures.iter().filter(|event| !event.is_from_a_file());
        let told = told.min_by_key(|event| (event.channel == Channel::Person, event.learnt_at, event.channel)).copied();
        let listed = listed(events, EventKind::Captured);
        // A later answer overrules a file, unless it too says otherwise than was booked.
        let is_current = |row: &&Event| {
            let is_borne_out =
                |answer: &&Event| answer.channel == Channel::Check && answer.fact.amount == row.fact.amount;
            Some(row.learnt_at) > payment.answered_at || captures.iter().any(is_borne_out)
        };
        let file_counts = match (told.and_then(|event| event.fact.amount.as_ref()), listed.first()) {
            (None, _) => true,
            (Some(told), Some(row)) if row.fact.is_settled && unit(row) != Some(&told.unit) => false,
            // One answer is about one payment, and does not deny a second.
            (Some(_), _) => listed.len() > 1 || listed.iter().any(is_current),
        };
        let counted = if file_counts { listed } else { Vec::from_iter(told) };
        let first = counted.first().copied().or(events.iter().copied().find(|event| event.fact.amount.is_some()));
        self.unit = first.and_then(unit).cloned().unwrap_or_default();
        self.is_settled_only = first.is_some_and(|event| event.fact.is_settled);
        if counted.is_empty() {
            return;
        }
        let sum = |events: Vec<&Event>| total(events.into_iter().filter_map(|event| self.value_of(event)));
        let released = if file_counts { sum(self::listed(events, EventKind::Released)) } else { 0 };
        let never_taken = sum(events.iter().copied().filter(|event| event.is(EventKind::NeverTaken)).collect());
        let booked = told.and_then(|event| self.value_of(event));
        let gross = sum(counted.clone()) - released;
        // A correction is of what was booked, and a file that lists less already shows it.
        let captured = match booked {
            Some(booked) if never_taken > 0 && counted.len() == 1 => gross.min(booked - never_taken),
            _ => gross,
        };
        self.captured = Some(captured.max(0));
        self.captures = counted.len();
        self.capture = Some(Item::of(ItemState::Succeeded, self.captured, &captures));
    }
}

fn unit(event: &Event) -> Option<&String> {
    event.fact.amount.as_ref().map(|amount| &amount.unit)
}

/// The rows of one kind, each once. Files that number them in different ways list the same money, so those of one way
/// are taken: the one that has what the customer was charged, and then the most rows.
fn listed<'e>(events: &[&'e Event], kind: EventKind) -> Vec<&'e Event> {
    let mut by_numbering = BTreeMap::<&str, BTreeMap<&str, &Event>>::new();
    for event in events.iter().filter(|event| event.is(kind) && event.is_from_a_file()) {
        let row = by_numbering.entry(row_numbering(event)).or_default().entry(&event.key).or_insert(event);
        if (!event.fact.is_settled, event.learnt_at) > (!row.fact.is_settled, row.learnt_at) {
            *row = event;
        }
    }
    let best =
        by_numbering.into_values().max_by_key(|rows| (rows.values().all(|row| !row.fact.is_settled), rows.len()));
    best.into_iter().flat_map(BTreeMap::into_values).collect()
}
