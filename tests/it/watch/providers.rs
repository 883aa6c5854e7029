//! Status checks and refunds of watched rows, through WeChat Pay and Stripe.

use evenkeel_core::Engine;
use evenkeel_domain::{Cause, Refusal};
use evenkeel_protocol::{Acted, Role, ask};
use evenkeel_sandbox::{BillRow, Dialect, DisputeStatus, Operation, Service};
use evenkeel_tests::{Shop, Store, Theirs, bill, through_providers};

use super::{CLOSED, Legacy, MINUTE, TO_SHIP, UNPAID, case_key};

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
    let partly = if store.dialect == Some(Dialect::Stripe) { 42_799 } else { 42_800 };
    let expected = [("paid", 42_800), ("partly", partly)];
    assert_eq!(legacy.findings().await, expected.map(|(case, owed)| (case.into(), Cause::PaidThere, Some(owed))));

    let offer = legacy.refund("paid").await;
    assert!(matches!(legacy.staff(Role::Operator).await.act(offer.deed, offer.version).await, Acted::Applied(_)));
    legacy.work(MINUTE).await;
    let refunds = legacy.sandbox.books().succeeded(Service::Refunds, "paid").await.unwrap();
    assert_eq!((Vec::from_iter(refunds.iter().map(|it| it.amount)), legacy.findings().await.len()), (vec![42_800], 1));
    legacy.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn wechat_pay_s_refund_of_unknown_amount_takes_a_second_person_until_a_bill_gives_it() {
    for engine in [Engine::Sqlite, Engine::Postgres, Engine::MySql] {
        let mut store = Store::new(engine).await;
        store.dialect = Some(Dialect::WeChat);
        let legacy = Legacy::new(&store).await;
        legacy.order("A", CLOSED, "30 18:00").await;
        legacy.provider_has("A", "succeeded", 42_800).await;
        let paid = legacy.sandbox.books().succeeded(Service::Payments, "A").await.unwrap().remove(0);
        legacy.sandbox.refund_in_portal(&paid, 2800).await.unwrap();
        let judged = async || {
            legacy.work(MINUTE).await;
            let (operator, offer) = (legacy.staff(Role::Operator).await, legacy.refund("A").await);
            let preview = operator.ask(ask::Preview { deed: offer.deed, version: offer.version }).await.unwrap();
            assert!(operator.offer(&case_key("A"), "repair").await.refusal.is_some());
            (legacy.findings().await[0].2, preview.needs_approval)
        };
        assert_eq!(judged().await, (Some(42_800), Some(Refusal::DoubtfulRefund)));
        let row = BillRow { transaction_id: paid.number(), ..bill::refund("TA", 2800, Theirs::NOON.0) };
        legacy.staff(Role::Finance).await.hand_in("bill.csv", &bill::bill([row])).await;
        assert_eq!(judged().await, (Some(40_000), None));
        legacy.finish().await;
        store.finish().await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_remote_s_own_totals_show_a_portal_refund_and_a_chargeback() {
    let store = Store::new(Engine::Sqlite).await;
    let legacy = Legacy::new(&store).await;
    legacy.sandbox.set_reports_totals(true);
    for (number, status) in [("disputed", UNPAID), ("refunded", CLOSED)] {
        legacy.order(number, status, "30 18:00").await;
        legacy.provider_has(number, "succeeded", 42_800).await;
    }
    let paid = async |number| legacy.sandbox.books().succeeded(Service::Payments, number).await.unwrap().remove(0);
    legacy.sandbox.open_dispute(&paid("disputed").await, 42_800, DisputeStatus::Open).await.unwrap();
    legacy.sandbox.refund_in_portal(&paid("refunded").await, 2800).await.unwrap();
    legacy.work(MINUTE).await;
    let expected =
        [("disputed".into(), Cause::Disputed, Some(42_800)), ("refunded".into(), Cause::PaidThere, Some(40_000))];
    assert_eq!(legacy.findings().await, expected);
    legacy.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_reference_that_is_too_long_for_wechat_pay_is_not_taken_for_unpaid() {
    let store = Store::paid_through(Dialect::WeChat).await;
    let legacy = Legacy::new(&store).await;
    legacy.order("long", CLOSED, "30 18:00").await;
    legacy.set("long", &format!("out_trade_no = '{}'", "7".repeat(33))).await;
    legacy.work(MINUTE).await;
    let question = legacy.case("long", Role::Operator).await.money.unwrap().questions.remove(0);
    assert!(question.said.is_none() && question.fault.unwrap().contains("at most 32"));
    legacy.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_payment_that_rows_name_in_two_ways_belongs_to_the_one_that_has_its_id() {
    let store = Store::paid_through(Dialect::Stripe).await;
    let legacy = Legacy::new(&store).await;
    legacy.order("by-number", CLOSED, "30 18:00").await;
    legacy.order("by-id", CLOSED, "30 18:00").await;
    legacy.provider_has("by-number", "succeeded", 42_800).await;
    legacy.set("by-id", "out_trade_no = 'pi_1'").await;
    legacy.work(MINUTE).await;
    assert_eq!(legacy.findings().await, [("by-id".into(), Cause::PaidThere, Some(42_800))]);
    let offer = legacy.refund("by-id").await;
    assert!(matches!(legacy.staff(Role::Operator).await.act(offer.deed, offer.version).await, Acted::Applied(_)));
    legacy.work(MINUTE).await;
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
    let expected = [("long ago", Cause::UnpaidThere), ("twice", Cause::PaidTwice)];
    assert_eq!(legacy.findings().await, expected.map(|(case, cause)| (case.into(), cause, Some(42_800))));
    assert_eq!(store.count("ek_checks WHERE failing_since IS NOT NULL").await, 0);
    legacy.work(MINUTE * 40).await;
    assert_eq!(legacy.findings().await.len(), 3);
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
    assert_eq!(legacy.case("A", Role::Operator).await.money.unwrap().payments, []);
    assert_eq!(legacy.findings().await, []);
    legacy.finish().await;
}
