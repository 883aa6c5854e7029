//! Reconciles one of the demo's days, from the provider's own books, after three things have happened behind the shop's back.

use std::time::Duration;

use evenkeel_console::failure;
use evenkeel_core::sql;
use evenkeel_domain::Timestamp;
use evenkeel_protocol::Failure;
use evenkeel_reconcile::statements::Handed;
use evenkeel_sandbox::{BillRow, Operation, Service, write_bill};
use tempfile::NamedTempFile;

use super::history::ACTOR;
use super::shop::Shop;
use crate::workers::Workers;

const DAY: Duration = Duration::from_hours(24);
const SHANGHAI: Duration = Duration::from_hours(8);

fn row(payment: &Operation, at: Timestamp) -> BillRow {
    let Operation { reference, amount, currency, .. } = payment.clone();
    BillRow { at: at.0, transaction_id: payment.number(), out_trade_no: reference, refund: None, fen: amount, currency }
}

pub(super) async fn reconcile(shop: &Shop, workers: &Workers, now: Timestamp) -> Result<(), Failure> {
    let (local, books) = (now + SHANGHAI - DAY * 3, shop.sandbox.books());
    let day = Timestamp(local.0 - local.0 % evenkeel_domain::millis(DAY));
    let times = day - SHANGHAI..day - SHANGHAI + DAY;
    let select =
        "SELECT order_no, created_at FROM ek_orders WHERE created_at >= ? AND created_at < ? ORDER BY created_at";
    let orders = shop.db.snapshot(|tx| Box::pin(tx.all::<(String, Timestamp)>(sql!(select, times.start, times.end))));
    let (mut rows, mut has_paid_late) = (Vec::new(), false);
    let mut paid = Vec::new();
    for (order_no, at) in orders.await.map_err(failure)? {
        let mut payments = books.all(Service::Payments, &order_no).await.map_err(Failure::internal)?;
        // A customer paid as the order was being closed, and the callback was lost.
        if let Some(closed) = payments.iter_mut().find(|it| it.status == "cancelled" && !has_paid_late) {
            books.decide(Service::Payments, &order_no, "succeeded").await.map_err(Failure::internal)?;
            (closed.status, has_paid_late) = ("succeeded".into(), true);
        }
        paid.extend(payments.into_iter().filter(|it| it.status == "succeeded").map(|payment| (payment, at)));
    }
    // Someone refunded an order in the provider's portal, and a till took a payment on the same account.
    if let Some((payment, at)) = paid.get(paid.len() / 2) {
        let refund = shop.sandbox.refund_in_portal(payment, 2000).await.map_err(Failure::internal)?;
        let (transaction_id, out_trade_no) = ("42880000000417".into(), "TILL-0417".into());
        rows.push(BillRow {
            refund: Some((refund.number(), refund.reference)),
            fen: refund.amount,
            ..row(payment, *at)
        });
        rows.push(BillRow { transaction_id, out_trade_no, fen: 6900, ..row(payment, *at) });
    }
    for (order_no, at) in shop.sandbox.legacy_orders().await.map_err(Failure::internal)? {
        if times.contains(&Timestamp(at)) {
            let payments = books.succeeded(Service::Payments, &order_no).await.map_err(Failure::internal)?;
            paid.extend(payments.into_iter().map(|payment| (payment, Timestamp(at))));
        }
    }
    rows.extend(paid.iter().map(|(payment, at)| row(payment, *at)));
    let mut file = NamedTempFile::new().map_err(Failure::internal)?;
    write_bill(rows, &mut file).map_err(Failure::internal)?;
    let date = chrono::DateTime::from_timestamp_millis(day.0).unwrap_or_default().date_naive();
    let handed = Handed {
        remote: "payments".into(),
        name: format!("tradebill-{date}.csv"),
        actor: ACTOR.into(),
        zone: None,
        period: None,
    };
    evenkeel_reconcile::reconcile(workers.sources(), &handed, file.path(), Default::default())
        .await
        .map(drop)
        .map_err(failure)
}
