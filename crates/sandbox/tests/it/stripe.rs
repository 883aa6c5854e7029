use evenkeel_sandbox::{DisputeStatus, NewPayment, PaymentStatus};
use serde_json::json;

use crate::{Folder, START_S, get, pay, payment, pick, stripe};

#[tokio::test]
async fn an_intent_its_charge_and_its_session_say_how_much_was_taken() {
    let folder = Folder::new();
    let sandbox = folder.start().await;
    for (status, expected) in [
        (PaymentStatus::Captured, json!(["succeeded", 1000, 0, null, true, 1000, "complete"])),
        (PaymentStatus::CapturedInPart(600), json!(["succeeded", 600, 0, null, true, 600, "complete"])),
        (PaymentStatus::Authorised, json!(["requires_capture", 0, 1000, null, true, 0, "complete"])),
        (PaymentStatus::Lapsed, json!(["canceled", 0, 0, "expired", true, 0, "complete"])),
        (PaymentStatus::Abandoned, json!(["requires_payment_method", 0, 0, null, null, null, "open"])),
    ] {
        let paid = pay(&sandbox, &format!("{status:?}"), status).await;
        let mut intent = get(&sandbox, &format!("payment_intents/{}?expand[]=latest_charge", paid.intent_id())).await;
        intent["session"] = get(&sandbox, &format!("checkout/sessions/{}", paid.session_id())).await;
        let paths = "status amount_received amount_capturable cancellation_reason latest_charge/paid \
                     latest_charge/amount_captured session/status";
        assert_eq!(pick(&intent, paths), expected);
        assert_eq!(pick(&intent, "amount created metadata"), json!([1000, START_S, {"cart": "it's 7"}]));
    }
}

#[tokio::test]
async fn a_renewal_names_its_invoice_and_a_review_shows_until_it_is_closed() {
    let folder = Folder::new();
    let sandbox = folder.start().await;
    let paid = sandbox.pay(NewPayment { is_renewal: true, is_under_review: true, ..payment("T1") }).await.unwrap();
    let intent = get(&sandbox, "payment_intents/pi_1").await;
    let marks = pick(&intent, "description payment_details/order_reference review");
    assert_eq!(marks, json!(["Subscription update", "in_1", "prv_1"]));
    sandbox.close_review(&paid).await.unwrap();
    assert_eq!(pick(&get(&sandbox, "charges/ch_1").await, "review captured"), json!([null, true]));
    assert!(sandbox.close_review(&paid).await.is_err());
}

#[tokio::test]
async fn a_search_finds_every_intent_with_the_value_a_page_at_a_time() {
    let folder = Folder::new();
    let sandbox = folder.start().await;
    for reference in ["T1", "T2", "T3"] {
        pay(&sandbox, reference, PaymentStatus::Captured).await;
    }
    let search = "payment_intents/search?query=metadata['cart']:'it%5C's+7'&expand[]=data.latest_charge&limit=2";
    let first = get(&sandbox, search).await;
    assert_eq!(pick(&first, "data/0/id data/1/latest_charge/id has_more"), json!(["pi_1", "ch_2", true]));
    let second = get(&sandbox, &format!("{search}&page={}", first["next_page"].as_str().unwrap())).await;
    assert_eq!(pick(&second, "data/0/id has_more"), json!(["pi_3", false]));
    assert_eq!(get(&sandbox, "payment_intents/search?query=metadata['order_id']:'T1'").await["data"], json!([]));
}

#[tokio::test]
async fn a_refund_is_refused_beyond_what_is_left_and_during_a_chargeback() {
    let folder = Folder::new();
    let sandbox = folder.start().await;
    let paid = pay(&sandbox, "T1", PaymentStatus::CapturedInPart(600)).await;
    let other = pay(&sandbox, "T2", PaymentStatus::Captured).await;
    let refund = async |amount: &str| {
        let (status, body) = stripe(&sandbox, "POST /v1/refunds", &format!("payment_intent=pi_1{amount}")).await;
        (status, pick(&body, "amount error/code error/param"))
    };
    let by_staff = sandbox.refund_in_portal(&paid, 500).await.unwrap();
    assert_eq!(refund("&amount=101").await, (400, json!([null, null, "amount"])));
    let dispute = sandbox.open_dispute(&paid, 600, DisputeStatus::Inquiry).await.unwrap();
    assert_eq!(refund("").await, (200, json!([100, null, null])));
    assert_eq!(refund("&amount=1").await, (400, json!([null, "charge_already_refunded", null])));
    sandbox.fail_refund(&by_staff).await.unwrap();
    sandbox.move_dispute(dispute, DisputeStatus::Lost).await.unwrap();
    assert_eq!(refund("&amount=1").await, (400, json!([null, "charge_disputed", null])));
    assert!(sandbox.refund_in_portal(&paid, 1).await.is_err());
    let disputes = get(&sandbox, "disputes?charge=ch_1").await;
    let shown = pick(&disputes["data"][0], "status is_charge_refundable balance_transactions/0/amount");
    assert_eq!(shown, json!(["lost", false, -600]));

    sandbox.move_dispute(dispute, DisputeStatus::Won).await.unwrap();
    let (first, second) = tokio::join!(refund("&amount=500"), refund("&amount=500"));
    assert_eq!([first.0.min(second.0), first.0.max(second.0)], [200, 400]);
    assert_eq!(sandbox.refused_refunds(), 4);
    assert_eq!(sandbox.books().refunds_of(&other).await.unwrap(), []);
    assert_eq!(get(&sandbox, "refunds?payment_intent=pi_2").await["data"], json!([]));
}

#[tokio::test]
async fn a_restricted_key_is_denied_only_its_resource() {
    let folder = Folder::new();
    let sandbox = folder.start().await;
    pay(&sandbox, "T1", PaymentStatus::Captured).await;
    sandbox.deny_stripe_resource("disputes");
    let (status, body) = stripe(&sandbox, "GET /v1/disputes?charge=ch_1", "").await;
    assert_eq!(status, 403);
    assert!(body["error"]["message"].as_str().unwrap().contains("'rak_dispute_read'"));
    get(&sandbox, "refunds?charge=ch_1").await;
}
