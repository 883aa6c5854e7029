//! Status checks and refunds of watched rows, through WeChat Pay and Stripe.

use evenkeel_domain::Cause;
use evenkeel_protocol::{Acted, Role};
use evenkeel_sandbox::{Dialect, Operation, Service};
use evenkeel_tests::{Store, through_providers};

use super::{CLOSED, Legacy, MINUTE, UNPAID};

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
