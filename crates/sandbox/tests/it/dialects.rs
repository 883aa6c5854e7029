use aws_lc_rs::aead::{AES_256_GCM, Aad, LessSafeKey, Nonce, UnboundKey};
use base64::Engine;
use evenkeel_sandbox::{Dialect, DisputeStatus, PaymentStatus, Sandbox, Service};
use serde_json::{Value, json};
use standardwebhooks::Webhook;

use crate::{Folder, pay, pick, send};

/// A call in Evenkeel's own protocol, under `/payments`.
async fn call(sandbox: &Sandbox, method: &str, path: &str, body: &str) -> Value {
    let id = format!("{method}_{}", path.replace("/refunds/", "_"));
    let time = std::time::SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() as i64;
    let signature = Webhook::new(sandbox.secret()).unwrap().sign(&id, time, body.as_bytes()).unwrap();
    let headers = format!("webhook-id: {id}\r\nwebhook-timestamp: {time}\r\nwebhook-signature: {signature}\r\n");
    send(sandbox, &format!("{method} /payments/{path}"), &headers, body).await.1
}

/// A WeChat Pay callback holds the same transaction as the reply to a query.
async fn trade_state(sandbox: &Sandbox, folder: &Folder) -> Value {
    let settings = sandbox.wechat_settings(&folder.0).unwrap();
    let secret = settings.lines().find_map(|line| line.strip_prefix("secret = ")).unwrap().trim_matches('\'');
    let notice = sandbox.notice(Dialect::WeChat, Service::Payments, "A", 0).await.unwrap();
    let body: Value = serde_json::from_str(&notice.body).unwrap();
    let field = |name: &str| body["resource"][name].as_str().unwrap();
    let key = LessSafeKey::new(UnboundKey::new(&AES_256_GCM, secret.as_bytes()).unwrap());
    let nonce = Nonce::try_assume_unique_for_key(field("nonce").as_bytes()).unwrap();
    let mut sealed = base64::prelude::BASE64_STANDARD.decode(field("ciphertext")).unwrap();
    let plain = key.open_in_place(nonce, Aad::from(field("associated_data")), &mut sealed).unwrap();
    serde_json::from_slice::<Value>(plain).unwrap()["trade_state"].take()
}

#[tokio::test]
async fn evenkeel_s_protocol_gives_totals_only_when_switched_on_and_caps_no_refund() {
    let folder = Folder::new();
    let sandbox = folder.start().await;
    let paid = pay(&sandbox, "T1", PaymentStatus::Captured).await;
    pay(&sandbox, "T2", PaymentStatus::Captured).await;
    sandbox.refund_in_portal(&paid, 300).await.unwrap();
    sandbox.open_dispute(&paid, 70, DisputeStatus::Inquiry).await.unwrap();
    sandbox.open_dispute(&paid, 200, DisputeStatus::Open).await.unwrap();
    for _ in 0..2 {
        call(&sandbox, "PUT", "T1/refunds/R1", r#"{"amount": 1000, "currency": "USD"}"#).await;
    }
    let totals = async |reference| pick(&call(&sandbox, "GET", reference, "").await, "amount refunded disputed");
    assert_eq!(totals("T1").await, json!([1000, null, null]));
    sandbox.set_reports_totals(true);
    assert_eq!(totals("T1").await, json!([1000, 1300, 200]));
    assert_eq!(totals("T2").await, json!([1000, 0, 0]));
    let disputes = sandbox.books().disputes_of(&paid).await.unwrap();
    assert_eq!(disputes, [(70, DisputeStatus::Inquiry), (200, DisputeStatus::Open)]);
}

#[tokio::test]
async fn wechat_pay_says_refund_only_of_the_payment_that_has_one() {
    let folder = Folder::new();
    let sandbox = folder.start().await;
    let first = pay(&sandbox, "T1", PaymentStatus::Captured).await;
    let latest = pay(&sandbox, "T2", PaymentStatus::Captured).await;
    sandbox.refund_in_portal(&first, 1).await.unwrap();
    assert_eq!(trade_state(&sandbox, &folder).await, "SUCCESS");
    sandbox.refund_in_portal(&latest, 1).await.unwrap();
    assert_eq!(trade_state(&sandbox, &folder).await, "REFUND");
}
