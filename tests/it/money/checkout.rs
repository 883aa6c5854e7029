//! Portal refunds, disputes and failed refunds of Evenkeel's own orders, which are paid through Stripe.

use std::time::Duration;

use evenkeel_domain::Cause::{self, Disputed, RefundFailed};
use evenkeel_domain::{Risk, State};
use evenkeel_protocol::{Acted, Advice, Role};
use evenkeel_sandbox::Service::{Payments, Refunds, Warehouse};
use evenkeel_sandbox::{Dialect, DisputeStatus, Operation, Quirk};
use evenkeel_tests::{Api, Shop, Staff, Store, TOTAL, on_every_engine};
use serde_json::json;

use super::Answer;

on_every_engine!(
    a_portal_refund_is_booked_and_told_once,
    a_refund_by_api_goes_on_if_it_still_fits,
    a_cancellation_takes_what_is_left,
    a_portal_refund_that_is_pending_is_no_finding,
    a_cancellation_waits_while_a_chargeback_is_open,
    a_refund_that_fails_after_it_succeeded_can_be_made_again,
    a_lost_dispute_is_written_off,
    a_refund_goes_through_the_provider_that_took_the_payment,
);

#[tokio::test(flavor = "multi_thread")]
async fn a_refund_that_is_blocked_in_doubt_is_not_advised_to_be_cancelled() {
    let store = Store::paid_through(Dialect::Stripe).await;
    let order = Placed::new(&store, &[(Refunds, Quirk::LoseRequest)]).await;
    order.api.post("/v1/orders/A/refunds", "K", json!({"amount": 500})).await;
    order.shop.workers.pass().await.unwrap();
    order.shop.give_up().await;
    let answers = order.operator().await.case("A").await.answers;
    assert_eq!(answers.state, State::Blocked);
    assert!(answers.suggested.is_none_or(|offer| offer.refusal.is_none() && offer.deed.code() != "undo"));
    store.finish().await;
}

struct Placed<'s> {
    shop: Shop<'s>,
    api: Api,
    payment: Operation,
}

impl<'s> Placed<'s> {
    async fn new(store: &'s Store, quirks: &[(evenkeel_sandbox::Service, Quirk)]) -> Self {
        let shop = Shop::paid_through(store, Dialect::Stripe).await;
        shop.place("A", quirks).await;
        let payment = shop.sandbox.books().succeeded(Payments, "A").await.unwrap().remove(0);
        Self { api: Api::of(&shop).await, payment, shop }
    }

    async fn operator(&self) -> Staff {
        Staff::new(&self.shop.store.db, Role::Operator).await
    }

    async fn refund(&self, key: &str, amount: i64) {
        assert_eq!(self.api.post("/v1/orders/A/refunds", key, json!({"amount": amount})).await.status, 202);
        self.shop.retry().await;
    }

    async fn cancel(&self) {
        assert_eq!(self.api.post("/v1/orders/A/cancel", "cancel", "").await.status, 202);
        self.shop.retry().await;
    }

    /// Delivers every event so far, the latest first.
    async fn call_back(&self) {
        for event in self.shop.sandbox.stripe_events("A").await.unwrap().iter().rev() {
            assert_eq!(self.api.notify(event).await.status, 200);
        }
        self.shop.retry().await;
    }

    async fn findings(&self) -> Vec<(Cause, Risk, i64)> {
        Answer::of(&self.operator().await, "A").await.findings
    }
}

async fn a_portal_refund_is_booked_and_told_once(store: &Store) {
    let order @ Placed { shop, api, payment } = &Placed::new(store, &[]).await;
    shop.sandbox.refund_in_portal(payment, 3000).await.unwrap();
    order.call_back().await;
    order.call_back().await;
    assert_eq!((api.order("A").await, order.findings().await), (("done".into(), TOTAL, 3000), vec![]));
    assert_eq!(shop.topics("A").await[3..], ["order.refunded"]);
    assert_eq!(store.count("ek_deliveries WHERE finished_at IS NULL").await, 0, "no callback is left waiting");
}

async fn a_refund_by_api_goes_on_if_it_still_fits(store: &Store) {
    let order @ Placed { shop, api, payment } = &Placed::new(store, &[]).await;
    shop.sandbox.refund_in_portal(payment, 3000).await.unwrap();
    order.refund("fits", 3000).await;
    shop.sandbox.refund_in_portal(payment, 10_000).await.unwrap();
    order.refund("does not", 3000).await;
    assert_eq!((shop.booked(Refunds, "A").await, shop.sandbox.refused_refunds()), (vec![3000, 3000, 10_000], 0));
    assert_eq!(api.order("A").await.2, 16_000);
    assert!(shop.topics("A").await.contains(&"order.refund_failed".into()));
}

async fn a_portal_refund_that_is_pending_is_no_finding(store: &Store) {
    let order @ Placed { shop, payment, .. } = &Placed::new(store, &[]).await;
    let refund = Operation { reference: "portal".into(), status: "pending".into(), amount: 1500, ..payment.clone() };
    shop.sandbox.books().record(Refunds, &refund).await.unwrap();
    let operator = order.operator().await;
    operator.take("A", "check_payments", |deed| deed).await;
    shop.retry().await;
    assert_eq!((operator.case("A").await.money.unwrap().refunding[0].value, order.findings().await), (1500, vec![]));
}

async fn a_cancellation_takes_what_is_left(store: &Store) {
    let order @ Placed { shop, api, payment } = &Placed::new(store, &[(Warehouse, Quirk::Refuse)]).await;
    shop.sandbox.refund_in_portal(payment, 3000).await.unwrap();
    order.cancel().await;
    assert_eq!(shop.booked(Refunds, "A").await, [3000, TOTAL - 3000]);
    assert_eq!((api.order("A").await, order.findings().await), (("undone".into(), TOTAL, TOTAL), vec![]));
}

async fn a_cancellation_waits_while_a_chargeback_is_open(store: &Store) {
    let order @ Placed { shop, api, payment } = &Placed::new(store, &[(Warehouse, Quirk::Refuse)]).await;
    let dispute = shop.sandbox.open_dispute(payment, TOTAL, DisputeStatus::Open).await.unwrap();
    order.cancel().await;
    shop.work_after(Duration::from_hours(30)).await;
    assert_eq!(
        (api.order("A").await.0, order.findings().await),
        ("compensating".into(), vec![(Disputed, Risk::Disputed, TOTAL)])
    );
    shop.sandbox.move_dispute(dispute, DisputeStatus::Won).await.unwrap();
    shop.give_up().await;
    shop.work_after(Duration::from_mins(10)).await;
    assert_eq!((api.order("A").await, order.findings().await), (("undone".into(), TOTAL, TOTAL), vec![]));
    assert_eq!((shop.booked(Refunds, "A").await, shop.sandbox.refused_refunds()), (vec![TOTAL], 0));
}

async fn a_refund_that_fails_after_it_succeeded_can_be_made_again(store: &Store) {
    let order @ Placed { shop, api, payment } = &Placed::new(store, &[]).await;
    order.refund("first", TOTAL).await;
    shop.sandbox.fail_refund(&shop.sandbox.books().refunds_of(payment).await.unwrap()[0]).await.unwrap();
    order.call_back().await;
    assert_eq!((api.order("A").await.2, order.findings().await), (0, vec![(RefundFailed, Risk::Owed, TOTAL)]));
    assert_eq!(order.operator().await.case("A").await.answers.advice, Advice::RefundAgain);
    order.refund("second", TOTAL).await;
    assert_eq!((api.order("A").await.2, order.findings().await), (TOTAL, vec![]));
    assert_eq!(shop.topics("A").await[3..], ["order.refunded", "order.refund_failed", "order.refunded"]);
    assert_eq!(store.count("ek_deliveries WHERE finished_at IS NULL").await, 0, "no callback is left waiting");
}

async fn a_lost_dispute_is_written_off(store: &Store) {
    let order @ Placed { shop, api, payment } = &Placed::new(store, &[]).await;
    let dispute = shop.sandbox.open_dispute(payment, TOTAL, DisputeStatus::Open).await.unwrap();
    order.call_back().await;
    assert_eq!(api.post("/v1/orders/A/refunds", "K", "{}").await.problem(), (409, "disputed"));
    shop.sandbox.move_dispute(dispute, DisputeStatus::Lost).await.unwrap();
    order.call_back().await;
    assert_eq!((order.findings().await, store.balance("paid:A").await), (vec![(Disputed, Risk::Disputed, TOTAL)], 0));
    order.operator().await.take("A", "write_off", |deed| deed).await;
    assert!(matches!(Staff::new(&store.db, Role::Approver).await.approve().await, Acted::Applied(_)));
    order.call_back().await;
    assert_eq!(order.findings().await, []);
}

async fn a_refund_goes_through_the_provider_that_took_the_payment(store: &Store) {
    let mut shop = Shop::new(store).await;
    shop.place("A", &[]).await;
    shop.deploy(|config| config.replace("payment = 'payments'", "payment = 'stock'")).await;
    assert_eq!(Api::of(&shop).await.post("/v1/orders/A/refunds", "K", json!({"amount": 500})).await.status, 202);
    shop.retry().await;
    assert_eq!(shop.booked(Refunds, "A").await, [500]);
}
