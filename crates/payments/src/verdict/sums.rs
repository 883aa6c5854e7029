//! What an order's certain payments come to in its own currency, beside what is due.

use std::ops::Range;

use evenkeel_domain::{ItemState, State};

use super::{Assessed, Match};
use crate::{Balance, Item, Order, Payment, Requester};

/// One payment's part of the [`Sums`].
#[derive(Debug, Clone, Default)]
pub(super) struct Part {
    /// Its place among the case's payments.
    pub at: usize,
    pub captured: i64,
    /// With what others are refunding, which has left the account.
    pub refunded: i64,
    /// What chargebacks have taken for now, and for good.
    pub frozen: i64,
    pub lost: i64,
}

#[derive(Debug, Default)]
pub(super) struct Sums {
    pub unit: String,
    /// What providers should have been paid.
    pub price: i64,
    /// The least and the most that they should hold now.
    pub due: Range<i64>,
    pub parts: Vec<Part>,
    /// The places of the payments that were charged in another currency.
    pub foreign: Vec<usize>,
    pub captures: usize,
    pub refunded_by_us: i64,
    /// Evenkeel's refunds in flight, but for a checkout's own.
    pub refunding: i64,
    pub has_unknown_refund: bool,
    /// Several payments are known only by what they were converted into.
    pub has_unknown_amounts: bool,
}

impl Part {
    /// An unknown outcome is a loss once the order has fallen too, since nothing more is due or held either way.
    pub fn of(at: usize, balance: &Balance, stands: bool) -> Self {
        let taken = balance.disputed_as(&[ItemState::Taken]);
        Self {
            at,
            captured: balance.captured.unwrap_or(0),
            refunded: balance.sent_back(),
            frozen: balance.disputed_as(&[ItemState::Open]) + if stands { taken } else { 0 },
            lost: balance.disputed_as(&[ItemState::Lost]) + if stands { 0 } else { taken },
        }
    }

    pub fn held(&self) -> i64 {
        (self.captured - self.refunded - self.frozen - self.lost).max(0)
    }

    /// For an order's only payment, which was settled in another currency: it was all of the price, or nothing.
    fn converted(self, price: i64) -> Self {
        let whole = |part: i64| if part > 0 { price } else { 0 };
        let refunded = if self.refunded >= self.captured { price } else { 0 };
        Self { at: self.at, captured: price, refunded, frozen: whole(self.frozen), lost: whole(self.lost) }
    }
}

impl Sums {
    pub fn of(order: &Order, payments: &[Payment], assessed: &[Assessed]) -> Self {
        let certain: Vec<_> = (0..payments.len())
            .filter(|at| assessed[*at].matched == Match::Certain)
            .map(|at| (at, &assessed[at].balance))
            .filter(|(_, balance)| !balance.unit.is_empty())
            .collect();
        let first = certain.first().map(|(_, balance)| *balance);
        let unit = order.amount.as_ref().map(|amount| &amount.unit).or(first.map(|balance| &balance.unit));
        let price = order.price().or(first.and_then(|balance| balance.captured)).unwrap_or(0);
        let price = if order.is_paid_elsewhere && order.paid == Some(true) { 0 } else { price };
        let mut sums =
            Self { unit: unit.cloned().unwrap_or_default(), price, due: due(order, price), ..Self::default() };
        for (at, balance) in &certain {
            let mut part = Part::of(*at, balance, order.state != State::Undone);
            if balance.unit != sums.unit {
                if !balance.is_settled_only || certain.len() > 1 {
                    sums.has_unknown_amounts |= balance.is_settled_only;
                    sums.foreign.push(*at);
                    continue;
                }
                sums.has_unknown_refund |= (1..part.captured).contains(&part.refunded);
                part = part.converted(price);
            }
            let is_ours =
                |refund: &&Item| refund.record.as_ref().is_some_and(|record| record.requester != Requester::Checkout);
            let in_flight = balance.refunds.iter().filter(is_ours).filter(|refund| refund.state == ItemState::Pending);
            sums.refunding += in_flight.filter_map(|refund| refund.amount).sum::<i64>();
            sums.refunded_by_us += balance.ours(&[ItemState::Succeeded]);
            sums.has_unknown_refund |= balance.has_unknown_refund;
            sums.captures += balance.captures;
            sums.parts.push(part);
        }
        // A file may have a payment's refund or dispute alone. It was at least that, and what a paid order lacks.
        for index in (0..sums.parts.len())
            .filter(|index| assessed[sums.parts[*index].at].balance.captured.is_none())
            .collect::<Vec<_>>()
        {
            let lacking = if order.paid == Some(true) { price - sums.sum(|part| part.captured) } else { 0 };
            let part = &mut sums.parts[index];
            part.captured = part.captured.max(lacking).max(part.refunded.max(part.frozen + part.lost));
        }
        sums
    }

    pub fn sum(&self, of: impl Fn(&Part) -> i64) -> i64 {
        self.parts.iter().map(of).fold(0, i64::saturating_add)
    }

    /// What the shop will have if it wins its open disputes. It is negative if a refunded payment was charged back too.
    pub fn kept(&self) -> i64 {
        self.sum(|part| part.captured - part.refunded - part.lost)
    }

    pub fn held(&self) -> i64 {
        (self.kept() - self.sum(|part| part.frozen)).max(0)
    }
}

fn due(order: &Order, price: i64) -> Range<i64> {
    let unrefunded = (price - order.refunded.unwrap_or(0)).max(0);
    match (order.paid, order.state) {
        (Some(false), _) => 0..0,
        (None, _) => 0..price,
        _ if order.is_gone => 0..price,
        (Some(true), State::Undone) => 0..0,
        (Some(true), State::Compensating) => 0..unrefunded,
        (Some(true), _) => unrefunded..unrefunded,
    }
}
