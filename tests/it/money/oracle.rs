//! What is held, refundable and at risk, worked out from the provider's own books. It uses no code of Evenkeel's.

use evenkeel_sandbox::{Books, DisputeStatus, Service};

const PRICE: i64 = 5000;

#[derive(Debug, Default)]
pub struct Truth {
    pub held: i64,
    pub refundable: i64,
    pub at_risk: i64,
    /// Whether the order's price is there, with no chargeback open.
    pub is_covered: bool,
}

/// The order says that it is paid, or else that it is not. It knows of no refund.
pub async fn truth(books: &Books, order: &str, is_paid: bool) -> Truth {
    let mut truth = Truth::default();
    let (mut captured, mut refunded, mut open, mut lost) = (0, 0, 0, 0);
    for payment in books.succeeded(Service::Payments, order).await.unwrap() {
        let refunds = books.refunds_of(&payment).await.unwrap();
        let disputes = books.disputes_of(&payment).await.unwrap();
        let disputed =
            |wanted| disputes.iter().filter(|(_, status)| *status == wanted).map(|(cents, _)| cents).sum::<i64>();
        let back: i64 = refunds.iter().filter(|refund| refund.status == "succeeded").map(|refund| refund.amount).sum();
        let held = (payment.amount - back - disputed(DisputeStatus::Open) - disputed(DisputeStatus::Lost)).max(0);
        truth.held += held;
        truth.refundable += if disputed(DisputeStatus::Open) > 0 { 0 } else { held };
        captured += payment.amount;
        refunded += back;
        open += disputed(DisputeStatus::Open);
        lost += disputed(DisputeStatus::Lost);
    }

    // Each refund makes up for those that failed before it.
    let (mut promised, mut by_evenkeel) = (0, 0);
    for refund in books.all(Service::Refunds, order).await.unwrap() {
        promised = (promised - refund.amount).max(0);
        match refund.status.as_str() {
            "failed" => promised += refund.amount,
            _ if !refund.reference.starts_with("portal") => by_evenkeel += refund.amount,
            _ => {}
        }
    }
    let due = if is_paid { PRICE } else { 0 };
    let (if_won, now) = (captured - refunded - lost, (captured - refunded - lost - open).max(0));
    let too_much = (now - due).max(promised.min(now));
    // Staff who refund a part of an order that stands mean to, and that is no loss.
    let granted = if refunded < captured { (by_evenkeel - (captured - PRICE)).max(0) } else { 0 };
    let short = (due - if_won).max(0);
    truth.at_risk = open + too_much + short.min(lost).max(short - granted);
    truth.is_covered = open == 0 && now >= PRICE;
    truth
}
