//! What must hold between the witnesses.

#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use crate::evidence::Order;
use crate::{Answer, Evidence, Journal, Purchase};

/// The refusals that the harness's requests can rightly get.
const OF_A_PURCHASE: [&str; 1] = ["insufficient_balance"];
const OF_A_CANCELLATION: [&str; 1] = ["finished"];
const OF_A_REFUND: [&str; 4] = ["not_paid", "cancelled", "cancel_instead", "exceeds_entry"];
const NOTE: &str = "order.noted";

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Breach {
    pub rule: &'static str,
    pub record: String,
}

struct Court<'a> {
    journal: &'a Journal,
    evidence: &'a Evidence,
    breaches: Vec<Breach>,
}

pub fn check(journal: &Journal, evidence: &Evidence) -> Vec<Breach> {
    let (mut court, mut by_key) = (Court { journal, evidence, breaches: Vec::new() }, HashMap::<_, Vec<_>>::new());
    evidence.open.iter().for_each(|record| court.require(false, "not settled", record));
    evidence.orders.iter().for_each(|(number, order)| by_key.entry(&order.key).or_default().push((number, order)));
    let (mut returned, mut balances) = (HashMap::<_, i64>::new(), HashMap::<_, i64>::new());
    journal.returns.iter().for_each(|it| *returned.entry(&it.order_no).or_default() += it.amount);
    journal.credits.iter().for_each(|it| *balances.entry(&it.account).or_default() += it.amount);

    for purchase in &journal.purchases {
        let orders = by_key.remove(&purchase.key).unwrap_or_default();
        court.request(purchase, &orders);
        for (number, order) in orders {
            let refunded = court.money_and_goods(number, order, purchase);
            court.messages(number, order, refunded, purchase.is_noted);
            for (account, taken) in purchase.takes.iter().filter(|_| order.state != "undone") {
                let returned = returned.get(number).filter(|_| account.starts_with("points:")).unwrap_or(&0);
                court.require(returned <= taken, "compensated beyond its entry", number);
                *balances.entry(account).or_default() -= taken - returned;
            }
        }
    }
    by_key.keys().for_each(|key| court.require(false, "order that nobody asked for", key));
    for number in evidence.operations.keys().chain(evidence.events.keys()).filter(|number| !number.is_empty()) {
        court.require(evidence.orders.contains_key(number), "effect without an order", number);
    }
    for (account, expected) in balances {
        court.require(expected >= 0, "oversold", account);
        court.require(evidence.balances.get(account) == Some(&expected), "wrong balance", account);
    }
    court.require(evidence.balances == evidence.sums, "wrong balance", "the sums of the entries");
    court.breaches.sort();
    court.breaches
}

impl Court<'_> {
    fn require(&mut self, holds: bool, rule: &'static str, record: &str) {
        if !holds {
            self.breaches.push(Breach { rule, record: record.into() });
        }
    }

    fn request(&mut self, purchase: &Purchase, orders: &[(&String, &Order)]) {
        let Purchase { key, total, cancellation, refunds, repeat, .. } = purchase;
        let answers = Vec::from_iter(purchase.answers.iter().chain(repeat));
        let was_accepted = purchase.answers.iter().any(Answer::is_accepted);
        self.require(!was_accepted || repeat.iter().all(Answer::is_accepted), "a repeat got another answer", key);
        self.require(orders.len() <= 1, "two orders for one request", key);
        self.require(orders.is_empty() || answers.iter().any(|it| it.allows_effect()), "refused, and yet done", key);
        for answer in &answers {
            if let Answer::Accepted(told) = answer {
                let is_stored = orders.iter().any(|(number, order)| *number == told && order.total == *total);
                self.require(is_stored, "acknowledged order lost", key);
            }
        }
        let of_it = if purchase.may_be_refused { &OF_A_PURCHASE[..] } else { &[] };
        let answers =
            answers.into_iter().map(|it| (it, of_it)).chain(cancellation.iter().map(|it| (it, &OF_A_CANCELLATION[..])));
        for (answer, rightly) in answers.chain(refunds.iter().map(|(_, it)| (it, &OF_A_REFUND[..]))) {
            if let Answer::Refused { code, .. } = answer {
                self.require(rightly.contains(&code.as_str()), "wrong answer", &format!("{key} {code}"));
            }
        }
    }

    /// Returns how much the provider has refunded.
    fn money_and_goods(&mut self, number: &str, order: &Order, purchase: &Purchase) -> i64 {
        let operations = self.evidence.operations.get(number).map_or(&[][..], Vec::as_slice);
        let amounts = |service: &str, status: &str| {
            let these = operations.iter().filter(|it| it.service == service && it.status == status);
            Vec::from_iter(these.map(|it| it.amount))
        };
        let [charges, refunds, shipments] = ["payments", "refunds", "warehouse"].map(|it| amounts(it, "succeeded"));
        let (charged, refunded) = (charges.iter().sum::<i64>(), refunds.iter().sum::<i64>());
        self.require(charges.len() <= 1, "charged twice", number);
        self.require(shipments.len() <= 1, "shipped twice", number);
        self.require(refunded <= charged, "refunded more than was paid", number);
        self.require(operations.iter().all(|it| it.status != "pending"), "left pending at a remote", number);
        let booked = self.evidence.balances.get(&format!("paid:{number}")).unwrap_or(&0);
        self.require(*booked == charged - refunded, "books differ from the provider's", number);

        let mut unasked = refunds.clone();
        for (amount, answer) in purchase.refunds.iter().filter(|(_, answer)| answer.allows_effect()) {
            let made = unasked.iter().position(|it| it == amount).map(|at| unasked.swap_remove(at));
            let was_tried = made.is_some() || amounts("refunds", "failed").contains(amount);
            let is_owed = answer.is_accepted() && !self.journal.withdrawn.contains(number);
            self.require(was_tried || !is_owed, "acknowledged refund lost", number);
        }
        // A cancellation refunds the rest without being asked.
        self.require(unasked.len() <= usize::from(order.state == "undone"), "refunded twice", number);
        if order.state == "undone" {
            self.require(charged == refunded, "money held for an undone order", number);
            self.require(shipments.is_empty(), "shipped, and yet undone", number);
        } else {
            let is_whole = order.state == "done" && charged == order.total && !shipments.is_empty();
            self.require(is_whole, "neither undone nor paid and shipped", number);
            let was_cancelled = purchase.cancellation.as_ref().is_some_and(Answer::is_accepted);
            self.require(
                !was_cancelled || self.journal.gone_on.contains(number),
                "acknowledged cancellation lost",
                number,
            );
        }
        refunded
    }

    fn messages(&mut self, number: &str, order: &Order, refunded: i64, is_noted: bool) {
        let (mut ids, arrivals) = (HashSet::new(), self.evidence.events.get(number).into_iter().flatten());
        let (notes, events): (Vec<_>, Vec<_>) =
            arrivals.filter(|event| ids.insert(&event.id)).partition(|it| it.topic == NOTE);
        let written = HashSet::from_iter(self.evidence.outbox.get(number).into_iter().flatten());
        self.require(ids == written && notes.len() >= usize::from(is_noted), "message lost", number);
        let is_in_order = events.iter().zip(1..).all(|(event, place)| event.sequence == place);
        self.require(is_in_order, "messages out of order", number);

        // The outbox is no witness to a message that was never written. What the remotes did is.
        let story = events.iter().map(|event| event.topic.as_str()).filter(|topic| !topic.starts_with("order.refund"));
        let is_true = match (order.state.as_str(), Vec::from_iter(story).as_slice()) {
            ("done", story) => story == ["order.created", "order.paid", "order.fulfilled"],
            (_, ["order.created", paid @ .., "order.cancelled"]) => matches!(paid, [] | ["order.paid"]),
            _ => false,
        };
        let told: i64 = events.iter().filter(|event| event.topic == "order.refunded").map(|event| event.amount).sum();
        self.require(is_true && told == refunded, "messages tell another story", number);
    }
}
