//! A mismatch that no repair or refund of ours can end.

use evenkeel_domain::Cause;
use evenkeel_protocol::{Acted, Role, Situation};
use evenkeel_sandbox::Service;
use evenkeel_tests::{Store, on_every_engine};

use super::{CLOSED, Legacy, MINUTE, UNPAID, case_key};

on_every_engine!(a_refund_made_elsewhere_closes_it, a_write_off_holds_until_its_cause_or_amount_changes);

async fn resolved<'s>(store: &'s Store, status: i64, deed: &str) -> Legacy<'s> {
    let shop = Legacy::new(store).await;
    shop.order("A", status, "30 19:00").await;
    shop.provider_has("A", "succeeded", 42_800).await;
    shop.work(MINUTE).await;
    let proposed = shop.staff(Role::Operator).await.take(&case_key("A"), deed, |deed| deed).await;
    assert!(matches!(proposed, Acted::AwaitingApproval(_)), "{proposed:?}");
    shop.work(MINUTE).await;
    assert!(matches!(shop.staff(Role::Approver).await.approve().await, Acted::Applied(_)));
    shop.work(MINUTE * 10).await;
    assert_eq!(shop.findings().await, []);
    shop
}

async fn a_refund_made_elsewhere_closes_it(store: &Store) {
    let shop = resolved(store, CLOSED, "refunded_elsewhere").await;
    assert_eq!(shop.sandbox.books().succeeded(Service::Refunds, "A").await.unwrap().len(), 0);
    assert_eq!(store.column::<i64>("SELECT amount FROM ek_entries ORDER BY id").await, [42_800, -42_800]);
    shop.finish().await;
}

async fn a_write_off_holds_until_its_cause_or_amount_changes(store: &Store) {
    let shop = resolved(store, UNPAID, "write_off").await;
    assert_eq!(shop.case("A", Role::Viewer).await.answers.situation, Situation::WrittenOff);
    shop.set("A", &format!("status = {CLOSED}")).await;
    shop.work(MINUTE).await;
    assert_eq!(shop.findings().await, [], "it is the same money, for the same cause");
    shop.set("A", "total = 500").await;
    shop.work(MINUTE).await;
    assert_eq!(shop.findings().await, [("A".into(), Cause::AmountDiffers, Some(42_800))]);
    shop.finish().await;
}
