//! Sorts events into the refunds or disputes that they are about.
//!
//! A provider's API and each kind of its files may number one refund differently. So events are the same fact if they
//! share a number, and also if they have the same amount and numbers that cannot be compared.

use std::collections::BTreeSet;

use crate::{Event, RefundRecord};

/// All that is known of one refund or dispute.
#[derive(Debug, Default)]
pub(super) struct Group<'p> {
    pub events: Vec<&'p Event>,
    pub record: Option<&'p RefundRecord>,
    pub amount: Option<i64>,
    numbers: BTreeSet<&'p str>,
    /// Two facts that are numbered in one of these ways are told apart by their numbers.
    numberings: BTreeSet<String>,
}

/// A file's own number for a row: what follows the kind in its key.
fn row_number(event: &Event) -> &str {
    event.key.split_once(':').map_or(&event.key, |(_, number)| number)
}

/// `txn` of `txn_1`, and of a number without such a prefix, its length.
fn numbering(number: &str) -> String {
    let number = number.split(' ').next().unwrap_or_default();
    number.split_once('_').map_or_else(|| number.len().to_string(), |(prefix, _)| prefix.into())
}

/// How the file that has this event numbers its rows. Numbers without a prefix count as one way, whatever their length.
pub(super) fn row_numbering(event: &Event) -> &str {
    match row_number(event).split(' ').next().and_then(|number| number.split_once('_')) {
        // Stripe's charges have either, by their way of paying.
        Some(("py", _)) => "ch",
        Some((prefix, _)) => prefix,
        None => "",
    }
}

impl<'p> Group<'p> {
    pub fn of_record(record: &'p RefundRecord) -> Self {
        Self {
            record: Some(record),
            amount: Some(record.amount),
            numbers: [record.reference.as_str()].into_iter().chain(record.refund_id.as_deref()).collect(),
            numberings: record.refund_id.as_deref().map(numbering).into_iter().chain(["provider".into()]).collect(),
            events: Vec::new(),
        }
    }

    /// `is_ending` is for an event that ends what another began. A file gives that a row of its own.
    pub fn of_event(event: &'p Event, amount: Option<i64>, is_ending: bool) -> Self {
        let (id, reference) = (event.fact.id.as_deref(), event.fact.refund_reference.as_deref());
        let mut numbers: BTreeSet<_> = id.into_iter().chain(reference).collect();
        let mut numberings: BTreeSet<_> = id.map(numbering).into_iter().collect();
        if event.is_from_a_file() {
            numbers.insert(&event.key);
            numberings.insert(format!("{} {}", if is_ending { "ending" } else { "row" }, row_numbering(event)));
        } else {
            numberings.insert("provider".into());
        }
        Self { events: vec![event], record: None, amount, numbers, numberings }
    }

    fn absorb(&mut self, other: Self) {
        self.events.extend(other.events);
        self.record = self.record.or(other.record);
        self.amount = self.amount.or(other.amount);
        self.numbers.extend(other.numbers);
        self.numberings.extend(other.numberings);
    }

    /// Two refunds of ours are never one, even at a remote that gives them all one id.
    fn shares_a_number_with(&self, other: &Self) -> bool {
        (self.record.is_none() || other.record.is_none()) && !self.numbers.is_disjoint(&other.numbers)
    }

    /// An amount that is not known, because it was settled in another currency, may be any.
    fn may_be(&self, other: &Self) -> bool {
        let is_as_much = self.amount == other.amount || self.amount.is_none() || other.amount.is_none();
        is_as_much && self.numberings.is_disjoint(&other.numberings)
    }
}

/// Joins what is the same fact. `may_join` has the last word on groups that only have their amount in common, and
/// of several that it allows, the one that it ranks lowest is taken.
pub(super) fn join<'p>(
    singles: impl Iterator<Item = Group<'p>>,
    may_join: impl Fn(&Group<'p>, &Group<'p>) -> Option<u8>,
) -> Vec<Group<'p>> {
    let mut by_number = Vec::<Group<'p>>::new();
    for mut single in singles {
        while let Some(at) = by_number.iter().position(|group| group.shares_a_number_with(&single)) {
            let mut earlier = by_number.remove(at);
            earlier.absorb(single);
            single = earlier;
        }
        by_number.push(single);
    }
    // What the provider knows comes first, then what began something, each in the order of time.
    by_number.sort_by_cached_key(|group| {
        let is_only_an_ending = group.numberings.iter().all(|numbering| !numbering.starts_with("row"));
        let at = group.events.iter().map(|event| event.at()).chain(group.record.map(|record| record.asked_at)).min();
        (!group.numberings.contains("provider"), is_only_an_ending, at)
    });
    let mut groups = Vec::<Group<'p>>::new();
    for next in by_number {
        let candidates = groups.iter().enumerate().filter(|(_, group)| group.may_be(&next));
        match candidates.filter_map(|(at, group)| Some((may_join(group, &next)?, at))).min() {
            Some((_, at)) => groups[at].absorb(next),
            None => groups.push(next),
        }
    }
    groups
}
