//! What a shop and its provider can say of an order of 50.00, and the right answer to each pair.

use evenkeel_domain::Cause::{
    self, AmountDiffers, Disputed, Orphaned, PaidThere, PaidTwice, RefundFailed, RefundMissing, RefundedThere,
    UnpaidThere,
};
use evenkeel_domain::Risk::{self, Owed, Unconfirmed, Undelivered};
use evenkeel_sandbox::DisputeStatus::{self, Inquiry, Lost, Open, Won};

use self::Fact::{
    Abandoned, AnotherStore, Authorised, CapturedInPart, Dispute, FailedRefund, Lapsed, Paid, PaidInYen, PaidLongAgo,
    Refund, Renewal,
};
use super::Answer;

/// A refund or a dispute is of the payment before it.
#[derive(Debug, Clone, Copy)]
pub enum Fact {
    Paid(i64),
    PaidInYen,
    CapturedInPart(i64),
    Authorised,
    Lapsed,
    Abandoned,
    /// Each of these three has the order's number and price.
    AnotherStore,
    PaidLongAgo,
    Renewal,
    /// In the provider's portal.
    Refund(i64),
    FailedRefund(i64),
    Dispute(DisputeStatus),
}

/// How the order names its first payment.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Reference {
    /// The order's number is in the payment's metadata.
    #[default]
    Number,
    Intent,
    Session,
}

#[derive(Debug, Clone, Default)]
pub struct Row {
    pub name: &'static str,
    /// Empty if there is no such order.
    pub status: &'static str,
    pub reference: Reference,
    pub gift_card: i64,
    pub refunded: i64,
    pub is_paid_elsewhere: bool,
    pub facts: Vec<Fact>,
    pub answer: Answer,
}

fn row(name: &'static str, status: &'static str, facts: &[Fact]) -> Row {
    Row { name, status, facts: facts.into(), ..Row::default() }
}

impl Row {
    fn finds(mut self, cause: Cause, risk: Risk, cents: i64) -> Self {
        self.answer.findings.push((cause, risk, cents));
        self.answer.findings.sort();
        self
    }

    fn refunds(mut self, cents: i64) -> Self {
        self.answer.refundable = cents;
        self
    }

    fn repairs(mut self) -> Self {
        self.answer.may_repair = true;
        self
    }

    fn by(self, reference: Reference) -> Self {
        Self { reference, ..self }
    }
}

pub fn rows() -> Vec<Row> {
    let paid = Paid(5000);
    vec![
        row("cancelled", "cancelled", &[paid]).finds(PaidThere, Owed, 5000).refunds(5000).repairs(),
        row("twice", "paid", &[paid, paid]).finds(PaidTwice, Owed, 5000).refunds(10_000),
        row("twice-by-id", "paid", &[paid, paid]).by(Reference::Intent).finds(PaidTwice, Owed, 5000).refunds(10_000),
        row("twice-and-refunded", "paid", &[paid, paid, Refund(5000)]).refunds(5000),
        row("deposit", "paid", &[Paid(2000), Paid(3000)]).refunds(5000),
        Row { gift_card: 3000, ..row("gift-card", "paid", &[Paid(2000)]).refunds(2000) },
        row("pending-twice", "pending", &[paid, paid])
            .finds(PaidThere, Undelivered, 5000)
            .finds(PaidTwice, Owed, 5000)
            .refunds(10_000)
            .repairs(),
        row("cancelled-refunded", "cancelled", &[paid, Refund(5000)]),
        row("cancelled-partly", "cancelled", &[paid, Refund(1500)]).finds(PaidThere, Owed, 3500).refunds(3500),
        row("one-cent", "pending", &[Paid(1)]).by(Reference::Intent).finds(AmountDiffers, Owed, 1).refunds(1),
        row("one-cent-by-number", "pending", &[Paid(1)]).finds(AmountDiffers, Owed, 1),
        row("yen", "pending", &[PaidInYen]).by(Reference::Intent).finds(AmountDiffers, Owed, 5000).refunds(5000),
        row("another-store", "pending", &[AnotherStore]),
        row("an-older-order", "pending", &[PaidLongAgo]),
        row("renewal", "pending", &[Renewal]),
        row("session", "pending", &[paid])
            .by(Reference::Session)
            .finds(PaidThere, Undelivered, 5000)
            .refunds(5000)
            .repairs(),
        row("authorised", "on_hold", &[Authorised]),
        row("on-hold-disputed", "on_hold", &[paid, Dispute(Open)]).finds(Disputed, Risk::Disputed, 5000),
        row("paid-disputed", "paid", &[paid, Dispute(Open)]).finds(Disputed, Risk::Disputed, 5000),
        row("inquiry", "paid", &[paid, Dispute(Inquiry)]).refunds(5000),
        row("failed-lost", "failed", &[paid, Dispute(Lost)]),
        row("cancelled-lost", "cancelled", &[paid, Dispute(Lost)]),
        row("paid-lost", "paid", &[paid, Dispute(Lost)]).finds(Disputed, Risk::Disputed, 5000),
        Row { refunded: 5000, ..row("refunded-lost", "refunded", &[paid, Refund(5000), Dispute(Lost)]) }.finds(
            Disputed,
            Risk::Disputed,
            5000,
        ),
        row("won", "paid", &[paid, Dispute(Won)]).refunds(5000),
        row("lapsed", "paid", &[Lapsed]).finds(UnpaidThere, Unconfirmed, 5000),
        Row { is_paid_elsewhere: true, ..row("paid-elsewhere", "paid", &[Abandoned]) },
        row("captured-in-part", "paid", &[CapturedInPart(2000)]).finds(AmountDiffers, Unconfirmed, 3000).refunds(2000),
        Row { refunded: 1000, ..row("both-refunded", "paid", &[paid, Refund(1000)]).refunds(4000) },
        row("refunded-there", "paid", &[paid, Refund(1500)]).finds(RefundedThere, Unconfirmed, 1500).refunds(3500),
        Row { refunded: 5000, ..row("refund-missing", "refunded", &[paid]) }
            .finds(RefundMissing, Unconfirmed, 5000)
            .refunds(5000),
        row("refund-failed", "paid", &[paid, FailedRefund(1500)]).finds(RefundFailed, Owed, 1500).refunds(5000),
        row("no-order", "", &[paid]).finds(Orphaned, Unconfirmed, 5000).refunds(5000),
    ]
}
