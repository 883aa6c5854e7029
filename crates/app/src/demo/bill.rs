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
    let select =
        "SELECT order_no, created_at FROM ek_orders WHERE created_at >= ? AND created_at < ? ORDER BY created_at";
    let orders = shop
        .db
        .snapshot(|tx| Box::pin(tx.all::<(String, Timestamp)>(sql!(select, day - SHANGHAI, day - SHANGHAI + DAY))));
    let (mut rows, mut has_paid_late) = (Vec::new(), false);
    for (order_no, at) in orders.await.map_err(failure)? {
        let mut payments = books.all(Service::Payments, &order_no).await.map_err(Failure::internal)?;
        // A customer paid as the order was being closed, and the callback was lost.
        if let Some(closed) = payments.iter_mut().find(|it| it.status == "cancelled" && !has_paid_late) {
            books.decide(Service::Payments, &order_no, "succeeded").await.map_err(Failure::internal)?;
            (closed.status, has_paid_late) = ("succeeded".into(), true);
        }
        rows.extend(payments.iter().filter(|it| it.status == "succeeded").map(|payment| row(payment, at)));
    }
    // Someone refunded an order in the provider's portal, and a till took a payment on the same account.
    if let Some(paid) = rows.get(rows.len() / 2).cloned() {
        rows.push(BillRow {
            refund: Some((format!("50{}", paid.transaction_id), "PORTAL-1".into())),
            fen: 2000,
            ..paid.clone()
        });
        rows.push(BillRow {
            transaction_id: "42880000000417".into(),
            out_trade_no: "TILL-0417".into(),
            fen: 6900,
            ..paid
        });
    }
    let mut file = NamedTempFile::new().map_err(Failure::internal)?;
    write_bill(rows, &mut file).map_err(Failure::internal)?;
    let date = chrono::DateTime::from_timestamp_millis(day.0).unwrap_or_default().date_naive();
    let handed =
        Handed { remote: "payments".into(), name: format!("tradebill-{date}.csv"), actor: ACTOR.into(), zone: None };
    evenkeel_reconcile::reconcile(workers.sources(), &handed, file.path(), Default::default())
        .await
        .map(drop)
        .map_err(failure)
}
