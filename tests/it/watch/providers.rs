//! Status checks and refunds of watched rows, through WeChat Pay and Stripe.

use evenkeel_domain::{Cause, Refusal};
use evenkeel_protocol::{Acted, Failure, Role, ask};
use evenkeel_sandbox::{Dialect, Operation, Service};
use evenkeel_tests::{Shop, Store, through_providers};

use super::{CLOSED, Legacy, MINUTE, TO_SHIP, UNPAID};

through_providers!(a_closed_order_that_was_paid_is_found_and_refunded);

async fn a_closed_order_that_was_paid_is_found_and_refunded(store: &Store) {
    let legacy = Legacy::new(store).await;
    for (number, status, provider) in
        [("paid", CLOSED, "succeeded"), ("partly", CLOSED, "succeeded"), ("open", UNPAID, "pending")]
    {
        legacy.order(number, status, "30 18:00").await;
        legacy.provider_has(number, provider, 42_800).await;
    }
    legacy.order("unheard", CLOSED, "30 18:00").await;
    // After this WeChat Pay says REFUND of it. Stripe is asked by the id of its charge.
    let refund = Operation {
        reference: "R".into(),
        order_no: "partly".into(),
        status: "succeeded".into(),
        amount: 1,
        ..Default::default()
    };
    legacy.sandbox.books().record(Service::Refunds, &refund).await.unwrap();
    if store.dialect == Some(Dialect::Stripe) {
        legacy.set("partly", "out_trade_no = 'ch_2'").await;
    }
    legacy.work(MINUTE).await;
    assert_eq!(legacy.findings().await, ["paid", "partly"].map(|case| (case.into(), Cause::PaidThere, Some(42_800))));

    let offer = legacy.case("paid", Role::Operator).await.watched.unwrap().payments.remove(0).refund.unwrap();
    assert!(matches!(legacy.staff(Role::Operator).await.act(offer.deed, offer.version).await, Acted::Applied(_)));
    legacy.work(MINUTE).await;
    let refunds = legacy.sandbox.books().succeeded(Service::Refunds, "paid").await.unwrap();
    assert_eq!((Vec::from_iter(refunds.iter().map(|it| it.amount)), legacy.findings().await.len()), (vec![42_800], 1));
    legacy.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_reference_that_is_too_long_for_wechat_pay_is_not_taken_for_unpaid() {
    let store = Store::paid_through(Dialect::WeChat).await;
    let legacy = Legacy::new(&store).await;
    legacy.order("long", CLOSED, "30 18:00").await;
    legacy.set("long", &format!("out_trade_no = '{}'", "7".repeat(33))).await;
    legacy.work(MINUTE).await;
    let payment = legacy.case("long", Role::Operator).await.watched.unwrap().payments.remove(0);
    assert!(payment.said.is_none() && payment.fault.unwrap().contains("at most 32"));
    legacy.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn rows_that_name_one_payment_in_two_ways_share_what_is_left_of_it() {
    let store = Store::paid_through(Dialect::Stripe).await;
    let legacy = Legacy::new(&store).await;
    legacy.order("by-number", CLOSED, "30 18:00").await;
    legacy.order("by-id", CLOSED, "30 18:00").await;
    legacy.provider_has("by-number", "succeeded", 42_800).await;
    legacy.set("by-id", "out_trade_no = 'pi_1'").await;
    legacy.work(MINUTE).await;
    let offer = async |case| legacy.case(case, Role::Operator).await.watched.unwrap().payments.remove(0).refund;
    let (first, second) = (offer("by-number").await.unwrap(), offer("by-id").await.unwrap());
    let operator = legacy.staff(Role::Operator).await;
    assert!(matches!(operator.act(first.deed, first.version).await, Acted::Applied(_)));
    legacy.work(MINUTE).await;
    assert!(offer("by-id").await.is_none_or(|offer| offer.version != second.version));
    assert_eq!((legacy.findings().await, store.count("ek_entries WHERE original_id IS NULL").await), (vec![], 1));
    legacy.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_search_neither_hides_a_second_payment_nor_denies_one_that_it_may_not_have_yet() {
    let store = Store::paid_through(Dialect::Stripe).await;
    let legacy = Legacy::configured(&store, |config| config.replace("check = {", "check = { paid = true,")).await;
    for (number, paid_at, intents) in [
        ("just now", "30 19:45", &["cancelled"][..]),
        ("long ago", "30 18:00", &["cancelled"]),
        ("second try", "30 18:00", &["cancelled", "succeeded"]),
        ("twice", "30 18:00", &["succeeded", "succeeded"]),
    ] {
        legacy.order(number, TO_SHIP, paid_at).await;
        for (status, suffix) in intents.iter().zip(["", " again"]) {
            legacy.provider_has(&format!("{number}{suffix}"), status, 42_800).await;
        }
    }
    legacy.work(MINUTE).await;
    assert_eq!(legacy.findings().await, [("long ago".into(), Cause::UnpaidThere, Some(42_800))]);
    let failing: Vec<(String,)> = store.rows("SELECT detail FROM ek_checks WHERE failing_since IS NOT NULL").await;
    assert_eq!(failing, [("it was paid twice, by pi_5 and pi_6".into(),)]);
    legacy.work(MINUTE * 40).await;
    assert_eq!(legacy.findings().await.len(), 2);
    legacy.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_payment_of_the_checkout_is_not_refunded_from_a_row_that_has_its_id() {
    let store = Store::paid_through(Dialect::Stripe).await;
    let legacy = Legacy::new(&store).await;
    Shop::new(&store).await.place("A", &[]).await;
    legacy.order("A", CLOSED, "30 18:00").await;
    legacy.provider_has("A", "succeeded", 16_800).await;
    legacy.set("A", "out_trade_no = 'pi_1'").await;
    legacy.work(MINUTE).await;
    let offer = legacy.case("A", Role::Operator).await.watched.unwrap().payments.remove(0).refund.unwrap();
    let preview =
        legacy.staff(Role::Operator).await.ask(ask::Preview { deed: offer.deed, version: offer.version }).await;
    assert_eq!(preview.err(), Some(Failure::Refused(Refusal::OwnPayment)));
    legacy.finish().await;
}
