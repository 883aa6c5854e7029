//! What goes wrong with money after an order is paid: a double charge, a chargeback, and a refund that comes back.

use std::time::Duration;

use evenkeel_console::failure;
use evenkeel_core::sql;
use evenkeel_domain::{Answer, Callback, Notice, Reference};
use evenkeel_protocol::{Deed, Failure};
use evenkeel_sandbox::{DisputeStatus, Operation, Service};

use super::history::settle;
use super::shop::Shop;
use super::staff::Operator;
use crate::workers::Workers;

const PAID_TWICE: &str = "LG70286";
const REFUND: i64 = 1500;

pub(super) async fn go_wrong(shop: &Shop, workers: &Workers) -> Result<(), Failure> {
    let select = "SELECT saga_key FROM ek_sagas WHERE name = 'checkout' AND state = 'done' AND created_at < ?
                  ORDER BY created_at DESC LIMIT 2";
    let yesterday = shop.db.now().await.map_err(failure)? - Duration::from_hours(30);
    let shipped = shop.db.snapshot(|tx| Box::pin(tx.all::<(String,)>(sql!(select, yesterday))));
    let [(disputed,), (refunded,)] = &shipped.await.map_err(failure)?[..] else {
        return Err(Failure::internal("the demo has too few orders"));
    };
    let payment = only(shop, Service::Payments, disputed).await?;
    shop.sandbox.open_dispute(&payment, payment.amount, DisputeStatus::Open).await.map_err(Failure::internal)?;
    let refund =
        shop.db.transact(|tx| Box::pin(shop.orders.refund_in(tx, refunded, Some(REFUND), Some("a chipped cup"))));
    refund.await.map_err(failure)?;

    let (operator, legacy_case) = (Operator::sign_in(workers).await?, format!("@legacy/orders/{PAID_TWICE}"));
    let is_a_check = |deed: &Deed| matches!(deed, Deed::Ask { .. } | Deed::CheckPayments { .. });
    operator.take(disputed, is_a_check, "The bank has written about this order.").await?;
    operator.take(&legacy_case, is_a_check, "The customer is not sure that the payment went through.").await?;
    work(shop, workers).await?;

    send_back(shop, workers, refunded).await?;
    shop.sandbox.pay_legacy_order_again(PAID_TWICE).await.map_err(Failure::internal)?;
    operator.take(&legacy_case, is_a_check, "The customer sees two charges.").await?;
    work(shop, workers).await
}

/// The customer's bank returns the order's refund, and the provider calls back.
async fn send_back(shop: &Shop, workers: &Workers, order_no: &str) -> Result<(), Failure> {
    let (payment, refund) =
        (only(shop, Service::Payments, order_no).await?, only(shop, Service::Refunds, order_no).await?);
    shop.sandbox.fail_refund(&refund).await.map_err(Failure::internal)?;
    let notice = &Notice::from(Callback {
        reference: Reference(payment.reference),
        refund_reference: Some(Reference(refund.reference)),
        answer: Answer::Failed { reason: Some("the card has expired".into()) },
    });
    shop.db.transact(|tx| Box::pin(workers.flows().take_callback(tx, "payments", notice))).await.map_err(failure)
}

async fn only(shop: &Shop, service: Service, order_no: &str) -> Result<Operation, Failure> {
    let mut operations = shop.sandbox.books().succeeded(service, order_no).await.map_err(Failure::internal)?;
    operations.pop().ok_or_else(|| Failure::internal(format!("the sandbox has nothing of {order_no}")))
}

/// A reading, an answer and a second reading each follow the other.
async fn work(shop: &Shop, workers: &Workers) -> Result<(), Failure> {
    for _ in 0..3 {
        settle(workers).await.map_err(failure)?;
        shop.db.set_clock_offset_ms(shop.db.clock_offset_ms() + 3000);
    }
    Ok(())
}
