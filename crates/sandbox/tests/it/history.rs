use evenkeel_sandbox::{DisputeStatus, Operation, PaymentStatus, Sandbox, Service};
use serde_json::{Value, json};
use sqlx::ConnectOptions;
use sqlx::sqlite::SqliteConnectOptions;

use crate::{Folder, START_S, get, pay, pick, stripe};

async fn events(sandbox: &Sandbox) -> Vec<Value> {
    let notices = sandbox.stripe_events("A").await.unwrap();
    notices.iter().map(|notice| serde_json::from_str(&notice.body).unwrap()).collect()
}

async fn report(sandbox: &Sandbox, from_s: i64, to_s: i64) -> Vec<String> {
    let csv = String::from_utf8(sandbox.stripe_report(from_s..to_s, &["cart"]).await.unwrap()).unwrap();
    csv.lines().skip(1).map(|line| line.replace('"', "")).collect()
}

#[tokio::test]
async fn events_and_reports_tell_the_same_story_after_the_books_are_reopened() {
    let folder = Folder::new();
    let sandbox = folder.start().await;
    let paid = pay(&sandbox, "T1", PaymentStatus::CapturedInPart(600)).await;
    let first_events = events(&sandbox).await;
    sandbox.set_clock((START_S + 3600) * 1000);
    let refund = sandbox.refund_in_portal(&paid, 50).await.unwrap();
    sandbox.fail_refund(&refund).await.unwrap();
    sandbox.open_dispute(&paid, 600, DisputeStatus::Won).await.unwrap();
    sandbox.close().await;

    let sandbox = folder.start().await;
    let events = events(&sandbox).await;
    assert!(events.starts_with(&first_events));
    let told = Vec::from_iter(events.iter().map(|event| pick(event, "type data/object/status")));
    let expected = json!([
        ["payment_intent.created", "requires_payment_method"],
        ["charge.succeeded", "succeeded"],
        ["payment_intent.amount_capturable_updated", "requires_capture"],
        ["checkout.session.completed", "complete"],
        ["charge.captured", "succeeded"],
        ["payment_intent.succeeded", "succeeded"],
        ["refund.created", "succeeded"],
        ["charge.refunded", "succeeded"],
        ["refund.updated", "failed"],
        ["charge.refund.updated", "failed"],
        ["refund.failed", "failed"],
        ["charge.dispute.created", "needs_response"],
        ["charge.dispute.funds_withdrawn", "needs_response"],
        ["charge.dispute.closed", "won"],
        ["charge.dispute.funds_reinstated", "won"],
    ]);
    assert_eq!(json!(told), expected);
    assert_eq!(pick(&events[7]["data"]["object"], "amount_refunded disputed"), json!([50, false]));

    let rows = report(&sandbox, START_S, START_S + 7200).await;
    assert_eq!(rows[0], "txn_3,2026-12-30 00:00:00,usd,10.00,0.17,9.83,charge,ch_1,ch_1,pi_1,10.00,usd,it's 7");
    let moved = rows.iter().map(|row| Vec::from_iter(row.split(','))).map(|cells| [cells[6], cells[10]]);
    let expected = [
        ["charge", "10.00"],
        ["partial_capture_reversal", "-4.00"],
        ["refund", "-0.50"],
        ["refund_failure", "0.50"],
        ["dispute", "-6.00"],
        ["dispute_reversal", "6.00"],
    ];
    assert_eq!(Vec::from_iter(moved), expected);
    assert_eq!(report(&sandbox, START_S, START_S + 3600).await, rows[..2]);
    assert_eq!(report(&sandbox, START_S + 3600, START_S + 7200).await, rows[2..]);
}

#[tokio::test]
async fn an_intent_made_through_the_api_is_in_the_report_of_the_time_when_it_was_paid() {
    let folder = Folder::new();
    let sandbox = folder.start().await;
    stripe(&sandbox, "POST /v1/payment_intents", "amount=500&currency=jpy&metadata[order_no]=A").await;
    sandbox.set_clock((START_S + 3600) * 1000);
    assert_eq!(get(&sandbox, "payment_intents/pi_1").await["status"], "succeeded");
    assert!(report(&sandbox, START_S, START_S + 3600).await.is_empty());
    assert!(report(&sandbox, START_S + 3600, START_S + 7200).await[0].ends_with(",charge,ch_1,ch_1,pi_1,500,jpy,"));
}

#[tokio::test]
async fn books_with_only_operations_still_open_and_their_refunds_belong_to_the_order_s_payment() {
    let folder = Folder::new();
    let mut db = SqliteConnectOptions::new().filename(folder.books()).create_if_missing(true).connect().await.unwrap();
    let old = "
        CREATE TABLE operations (
            id INTEGER PRIMARY KEY, service TEXT NOT NULL, reference TEXT NOT NULL, order_no TEXT NOT NULL,
            status TEXT NOT NULL, amount INTEGER NOT NULL, currency TEXT NOT NULL, lookups_left INTEGER NOT NULL,
            UNIQUE (service, reference));
        INSERT INTO operations VALUES (1, 'payments', 'T1', 'A', 'succeeded', 1000, 'USD', 0),
            (2, 'payments', 'T1 again', 'A', 'cancelled', 1000, 'USD', 0),
            (3, 'refunds', 'R1', 'A', 'succeeded', 100, 'USD', 0);";
    sqlx::raw_sql(old).execute(&mut db).await.unwrap();
    sqlx::Connection::close(db).await.unwrap();

    let sandbox = folder.start().await;
    let refund = Operation {
        reference: "R2".into(),
        order_no: "A".into(),
        status: "pending".into(),
        amount: 20,
        ..Operation::default()
    };
    sandbox.books().record(Service::Refunds, &refund).await.unwrap();
    let found =
        get(&sandbox, "payment_intents/search?query=metadata['order_id']:'T1'&expand[]=data.latest_charge").await;
    assert_eq!(pick(&found, "data/0/latest_charge/amount_refunded data/1/status"), json!([120, "canceled"]));
    assert_eq!(report(&sandbox, 0, i64::MAX).await.len(), 3);
}
