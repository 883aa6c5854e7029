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

pub(crate) async fn insert(tx: &mut Tx<'_>, order: &Order, request: &str) -> Result<()> {
    let Order { order_no, customer, amount, currency, points, .. } = order;
    let row = Rows::new("ek_orders", "order_no, customer, amount, currency, points, request_key, created_at")
        .with(args![order_no, customer, amount, currency, points, request, tx.now()]);
    if !tx.insert_new(row).await? {
        return Err(Refusal::AlreadyExists { key: order_no.clone() }.into());
    }
    let lines =
        order.lines.iter().zip(1_i64..).map(|(it, line)| args![order_no, line, it.sku, it.quantity, it.unit_price]);
    let lines = Rows::new("ek_order_lines", "order_no, line, sku, quantity, unit_price").with_all(lines);
    tx.insert(lines).await
}
