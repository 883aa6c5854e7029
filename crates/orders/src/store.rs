//! The rows of an order. They never change: an order's state is its checkout's, and its money is in the ledger.

use evenkeel_core::db::Rows;
use evenkeel_core::{Result, Tx, args, sql};
use evenkeel_domain::{Refusal, Timestamp};
use serde::Deserialize;

use crate::{Line, Order};

#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Placed {
    pub customer: String,
    pub amount: i64,
    pub currency: String,
    pub points: i64,
    pub request_key: String,
    pub created_at: Timestamp,
    #[serde(skip)]
    pub lines: Vec<Line>,
}

pub async fn placed(tx: &mut Tx<'_>, order_no: &str) -> Result<Option<Placed>> {
    let select = "SELECT customer, amount, currency, points, request_key, created_at FROM ek_orders WHERE order_no = ?";
    let Some(order) = tx.optional::<Placed>(sql!(select, order_no)).await? else { return Ok(None) };
    let lines = sql!("SELECT sku, quantity, unit_price FROM ek_order_lines WHERE order_no = ? ORDER BY line", order_no);
    Ok(Some(Placed { lines: tx.all(lines).await?, ..order }))
}

/// Each order comes with the number of its request.
pub(crate) async fn insert(tx: &mut Tx<'_>, mut orders: Vec<(&Order, &str)>) -> Result<()> {
    let mut heads = Rows::new("ek_orders", "order_no, customer, amount, currency, points, request_key, created_at");
    let mut lines = Rows::new("ek_order_lines", "order_no, line, sku, quantity, unit_price");
    // An order's number is a lock, and locks are taken in one order.
    orders.sort_by_key(|(order, _)| &order.order_no);
    for (order @ Order { order_no, customer, amount, currency, points, .. }, request) in &orders {
        heads.push(args![order_no, customer, amount, currency, points, request, tx.now()]);
        for (it, line) in order.lines.iter().zip(1_i64..) {
            lines.push(args![order_no, line, it.sku, it.quantity, it.unit_price]);
        }
    }
    if !tx.insert_new(heads).await? {
        let key = Vec::from_iter(orders.iter().map(|(order, _)| order.order_no.as_str())).join(" or ");
        return Err(Refusal::AlreadyExists { key }.into());
    }
    tx.insert(lines).await
}
