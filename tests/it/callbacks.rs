//! Callbacks that are repeated, early, late, out of order, lost or forged.

use std::time::Duration;

use evenkeel_core::worker::{Queue, Settings};
use evenkeel_domain::{Cause, State};
use evenkeel_sandbox::Service::{Payments, Refunds, Warehouse};
use evenkeel_sandbox::{Quirk, Weather};
use evenkeel_tests::{Api, Shop, Store, TOTAL, on_every_engine, order};
use futures_util::future::join_all;
use serde_json::{Value, json};

on_every_engine!(
    repeated_callbacks_and_a_status_check_book_the_payment_once,
    a_callback_that_beats_the_reply_to_our_call_is_booked_once,
    a_failure_and_a_success_in_either_order_end_paid,
    a_failure_is_confirmed_by_asking,
    a_lost_callback_is_made_up_for_by_expiry_asking_first,
    a_payment_that_lands_after_the_close_is_booked_and_refunded_once,
    a_wrong_amount_or_currency_is_booked_and_blocks,
    only_the_step_s_own_remote_can_speak_for_it,
    a_callback_that_matches_nothing_yet_is_kept_and_matched_later,
    a_refund_s_callback_has_the_provider_asked_at_once,
    a_blocked_cancellation_goes_on_when_its_refund_is_reported,
    a_late_payment_without_an_amount_is_asked_about,
    a_former_provider_s_success_without_an_amount_ships_nothing,
    news_that_contradicts_the_books_is_kept_for_a_person,
);

const PENDING: Quirk = Quirk::PendingFor(u32::MAX);

async fn news(shop: &Shop<'_>, order_no: &str, status: &str) -> Value {
    json!({"reference": shop.run(order_no).await.reference(2), "status": status, "amount": TOTAL, "currency": "CNY", "id": "P-1"})
}

async fn tell(api: &Api, shop: &Shop<'_>, news: &Value) {
    assert_eq!(api.call_back("payments", shop.sandbox.secret(), 0, news).await.status, 200);
}

async fn assert_paid_once(shop: &Shop<'_>, api: &Api, order_no: &str) {
    assert_eq!(api.order(order_no).await, ("done".into(), TOTAL, 0));
    assert_eq!(shop.store.count(&format!("ek_entries WHERE subject = '{order_no}' AND money = 1")).await, 1);
    assert_eq!(shop.topics(order_no).await, ["order.created", "order.paid", "order.fulfilled"]);
}

async fn repeated_callbacks_and_a_status_check_book_the_payment_once(store: &Store) {
    let shop = Shop::new(store).await;
    let api = Api::of(&shop).await;
    shop.place("A", &[(Payments, Quirk::PendingFor(1))]).await;
    let paid = news(&shop, "A", "succeeded").await;
    tokio::join!(join_all((0..8).map(|_| tell(&api, &shop, &paid))), shop.retry());
    shop.retry().await;
    tell(&api, &shop, &paid).await;
    assert_paid_once(&shop, &api, "A").await;
}

async fn a_callback_that_beats_the_reply_to_our_call_is_booked_once(store: &Store) {
    let shop = Shop::new(store).await;
    let api = Api::of(&shop).await;
    shop.sandbox.set_quirk(Payments, "A", PENDING);
    shop.submit("R", &order("A")).await.unwrap();
    let secret = shop.sandbox.secret().into();
    let provider = std::sync::Arc::new(
        evenkeel_remotes::HttpRemote::new(
            evenkeel_remotes::Line::new(&shop.sandbox.url(Payments), Duration::from_secs(1)),
            &secret,
        )
        .unwrap(),
    );
    let (worker, _) = shop.orders().orchestrators(Settings::default(), |_| Some(provider.clone())).await.unwrap();
    let reply = worker.perform(worker.claim(&worker.lanes()).await.unwrap().remove(0)).await;
    tell(&api, &shop, &news(&shop, "A", "succeeded").await).await;
    assert_eq!(worker.settle(&[reply]).await.unwrap().lease_lost, 1, "the stale \"pending\" is not saved over it");
    shop.retry().await;
    assert_paid_once(&shop, &api, "A").await;
}

async fn a_failure_and_a_success_in_either_order_end_paid(store: &Store) {
    let shop = Shop::new(store).await;
    let api = Api::of(&shop).await;
    for statuses in
        [["failed", "succeeded", "failed"], ["succeeded", "failed", "cancelled"], ["pending", "succeeded", "pending"]]
    {
        let order_no = &statuses.join("-");
        shop.place(order_no, &[(Payments, PENDING)]).await;
        for status in statuses {
            tell(&api, &shop, &news(&shop, order_no, status).await).await;
            shop.work_after(Duration::ZERO).await;
        }
        assert_paid_once(&shop, &api, order_no).await;
    }
}

async fn a_failure_is_confirmed_by_asking(store: &Store) {
    let shop = Shop::new(store).await;
    let api = Api::of(&shop).await;
    shop.place("A", &[(Payments, PENDING)]).await;
    shop.sandbox.books().decide(Payments, "A", "failed").await.unwrap();
    tell(&api, &shop, &news(&shop, "A", "failed").await).await;
    shop.work_after(Duration::ZERO).await;
    assert_eq!((api.order("A").await, shop.holdings().await), (("undone".into(), 0, 0), [100, 100, 5000]));
}

async fn a_lost_callback_is_made_up_for_by_expiry_asking_first(store: &Store) {
    let shop = Shop::new(store).await;
    shop.place("A", &[(Payments, PENDING)]).await;
    shop.sandbox.books().decide(Payments, "A", "succeeded").await.unwrap();
    shop.work_after(Duration::from_hours(1)).await;
    assert_paid_once(&shop, &Api::of(&shop).await, "A").await;
}

async fn a_payment_that_lands_after_the_close_is_booked_and_refunded_once(store: &Store) {
    let shop = Shop::new(store).await;
    let api = Api::of(&shop).await;
    shop.place("A", &[(Payments, PENDING)]).await;
    shop.work_after(Duration::from_mins(31)).await;
    assert_eq!(
        (api.order("A").await.0, &api.get("/v1/orders/A").await.body["reason"]),
        ("undone".into(), &json!("expired"))
    );

    shop.sandbox.books().decide(Payments, "A", "succeeded").await.unwrap();
    let paid = news(&shop, "A", "succeeded").await;
    tokio::join!(tell(&api, &shop, &paid), tell(&api, &shop, &paid));
    assert_eq!(api.order("A").await, ("compensating".into(), TOTAL, 0), "it is not undone while money is held");
    shop.retry().await;
    tell(&api, &shop, &paid).await;
    shop.retry().await;
    assert_eq!((api.order("A").await, shop.booked(Refunds, "A").await), (("undone".into(), TOTAL, TOTAL), vec![TOTAL]));
    assert_eq!((shop.holdings().await, shop.booked(Warehouse, "A").await), ([100, 100, 5000], vec![]));
    assert_eq!(shop.topics("A").await, ["order.created", "order.cancelled", "order.refunded"]);
}

async fn a_wrong_amount_or_currency_is_booked_and_blocks(store: &Store) {
    let shop = Shop::new(store).await;
    let api = Api::of(&shop).await;
    for (field, value, paid) in [("amount", json!(1), 1), ("currency", json!("JPY"), TOTAL)] {
        shop.place(field, &[(Payments, PENDING)]).await;
        let mut wrong = news(&shop, field, "succeeded").await;
        wrong[field] = value;
        tell(&api, &shop, &wrong).await;
        shop.retry().await;
        assert_eq!(
            (api.order(field).await, shop.run(field).await.cause),
            (("blocked".into(), paid, 0), Cause::AmountDiffers)
        );
    }
}

async fn only_the_step_s_own_remote_can_speak_for_it(store: &Store) {
    let shop = Shop::new(store).await;
    let (api, secret) = (Api::of(&shop).await, shop.sandbox.secret());
    shop.place("A", &[(Payments, PENDING)]).await;
    let mut paid = news(&shop, "A", "succeeded").await;
    let other_secret = "whsec_AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=";
    for (remote, secret, age_s) in [
        ("payments", other_secret, 0),
        ("payments", secret, 400),
        ("payments", secret, i64::MAX),
        ("nobody", secret, 0),
    ] {
        assert_eq!(api.call_back(remote, secret, age_s, &paid).await.problem(), (401, "bad_signature"));
    }
    assert_eq!(api.call_back("payments", secret, 0, &json!({"status": "succeeded"})).await.problem(), (400, "invalid"));
    assert_eq!(api.call_back("warehouse", secret, 0, &paid).await.status, 200);
    paid["amount"] = Value::Null;
    tell(&api, &shop, &paid).await;
    shop.retry().await;
    assert_eq!(api.order("A").await, ("waiting".into(), 0, 0));
    assert_eq!(shop.topics("A").await, ["order.created"]);
}

async fn a_callback_that_matches_nothing_yet_is_kept_and_matched_later(store: &Store) {
    let shop = Shop::configured(store, |config| config.replace("order.*", "*")).await;
    let api = Api::of(&shop).await;
    shop.place("A", &[(Payments, PENDING)]).await;
    let (paid, unknown) = (news(&shop, "A", "succeeded").await, json!({"reference": "NOSUCH", "status": "failed"}));
    // As if the order's transaction had not committed.
    store.execute("UPDATE ek_sagas SET name = 'hidden'").await;
    for news in [&paid, &paid, &unknown] {
        tell(&api, &shop, news).await;
    }
    shop.work_after(Duration::ZERO).await;
    store.execute("UPDATE ek_sagas SET name = 'checkout'").await;
    shop.retry().await;
    shop.give_up().await;
    assert_paid_once(&shop, &api, "A").await;
    let kept: Vec<(String, State)> =
        store.rows("SELECT subject, state FROM ek_deliveries WHERE topic = 'evenkeel.callback' ORDER BY id").await;
    assert_eq!(kept, [("A".into(), State::Done), ("NOSUCH".into(), State::Blocked)]);
}

async fn a_blocked_cancellation_goes_on_when_its_refund_is_reported(store: &Store) {
    let shop = Shop::configured(store, |config| config + "on_fulfilment_failure = 'refund'").await;
    let api = Api::of(&shop).await;
    shop.sandbox.set_weather(Refunds, Weather::LookupsDown);
    let run = shop.place("A", &[(Warehouse, Quirk::Refuse), (Refunds, Quirk::DropReply)]).await;
    shop.give_up().await;
    shop.sandbox.set_weather(Refunds, Weather::Fine);
    tell(
        &api,
        &shop,
        &json!({"reference": run.reference(2), "refund_reference": run.undo_reference(2), "status": "succeeded"}),
    )
    .await;
    shop.work_after(Duration::ZERO).await;
    assert_eq!((api.order("A").await, shop.booked(Refunds, "A").await), (("undone".into(), TOTAL, TOTAL), vec![TOTAL]));
}

async fn a_late_payment_without_an_amount_is_asked_about(store: &Store) {
    let shop = Shop::new(store).await;
    let api = Api::of(&shop).await;
    let reference = shop.place("A", &[(Payments, PENDING)]).await.reference(2);
    shop.work_after(Duration::from_mins(31)).await;
    shop.sandbox.books().decide(Payments, "A", "succeeded").await.unwrap();
    tell(&api, &shop, &json!({"reference": reference, "status": "succeeded"})).await;
    shop.retry().await;
    assert_eq!((api.order("A").await, shop.booked(Refunds, "A").await), (("undone".into(), TOTAL, TOTAL), vec![TOTAL]));
}

async fn a_former_provider_s_success_without_an_amount_ships_nothing(store: &Store) {
    let mut shop = Shop::new(store).await;
    let reference = shop.place("A", &[(Payments, PENDING)]).await.reference(2);
    shop.deploy(|config| config.replace("payment = 'payments'", "payment = 'stock'")).await;
    let api = Api::of(&shop).await;
    tell(&api, &shop, &json!({"reference": reference, "status": "succeeded"})).await;
    shop.retry().await;
    assert_eq!(api.order("A").await, ("waiting".into(), 0, 0));
    shop.sandbox.books().decide(Payments, "A", "succeeded").await.unwrap();
    shop.retry().await;
    assert_paid_once(&shop, &api, "A").await;
}

async fn news_that_contradicts_the_books_is_kept_for_a_person(store: &Store) {
    let shop = Shop::configured(store, |config| config + "on_fulfilment_failure = 'refund'").await;
    let api = Api::of(&shop).await;
    let payment = shop.place("A", &[]).await.reference(2);
    shop.sandbox.set_quirk(Refunds, "A", Quirk::Refuse);
    for key in ["refused", "made"] {
        api.post("/v1/orders/A/refunds", key, json!({"amount": 500})).await;
        shop.retry().await;
    }
    let refunds: Vec<String> = store
        .column("SELECT reference FROM ek_saga_log WHERE step = 'refund' AND action = 'execute' ORDER BY first_at")
        .await;
    let cancelled = shop.place("B", &[(Warehouse, Quirk::Refuse), (Refunds, Quirk::Refuse)]).await.reference(2);
    let of_refund =
        |payment, refund: &str, status| json!({"reference": payment, "refund_reference": refund, "status": status});
    let mut expected = 0;
    for (news, is_kept) in [
        (json!({"reference": payment, "status": "succeeded", "id": "a second charge"}), true),
        (of_refund(&payment, &refunds[0], "failed"), false),
        (of_refund(&payment, &refunds[0], "succeeded"), true),
        (of_refund(&payment, &refunds[1], "succeeded"), false),
        (of_refund(&payment, &refunds[1], "failed"), false),
        (of_refund(&cancelled, &format!("{cancelled}R00"), "failed"), false),
        (of_refund(&cancelled, &format!("{cancelled}R00"), "succeeded"), true),
    ] {
        tell(&api, &shop, &news).await;
        expected += i64::from(is_kept);
        assert_eq!(
            store.count("ek_outbox WHERE topic = 'evenkeel.callback' AND subject IN ('A', 'B')").await,
            expected,
            "{news}"
        );
    }
}

async fn a_refund_s_callback_has_the_provider_asked_at_once(store: &Store) {
    let shop = Shop::new(store).await;
    let api = Api::of(&shop).await;
    shop.place("A", &[]).await;
    shop.sandbox.set_quirk(Refunds, "A", Quirk::DropReply);
    shop.sandbox.set_weather(Refunds, Weather::LookupsDown);
    api.post("/v1/orders/A/refunds", "K", json!({"amount": 500})).await;
    shop.retry().await;
    shop.give_up().await;
    shop.sandbox.set_weather(Refunds, Weather::Fine);
    let refund = shop.sandbox.books().succeeded(Refunds, "A").await.unwrap().remove(0);
    tell(&api, &shop, &json!({"reference": shop.run("A").await.reference(2), "refund_reference": refund.reference, "status": "succeeded"})).await;
    shop.work_after(Duration::ZERO).await;
    assert_eq!(api.order("A").await, ("done".into(), TOTAL, 500));
}
