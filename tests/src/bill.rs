//! WeChat Pay bills, and what comes of handing one in.

use evenkeel_domain::{Cause, Flaw, Reconciled};
use evenkeel_protocol::ask;
use evenkeel_sandbox::{BillRow, write_bill};

use crate::{Staff, Store};

pub fn payment(reference: &str, fen: i64, at: i64) -> BillRow {
    let transaction_id =
        format!("42{:010}", reference.bytes().map(u64::from).fold(7, |sum, byte| (sum * 131 + byte) % 1_000_000_007));
    BillRow { at, transaction_id, out_trade_no: reference.into(), refund: None, fen, currency: "CNY".into() }
}

pub fn refund(reference: &str, fen: i64, at: i64) -> BillRow {
    let payment = payment(reference, fen, at);
    BillRow { refund: Some((format!("5{fen}{}", payment.transaction_id), "R".into())), ..payment }
}

pub fn bill(rows: impl IntoIterator<Item = BillRow>) -> Vec<u8> {
    let mut file = Vec::new();
    write_bill(rows, &mut file).unwrap();
    file
}

/// The open findings about money, each with its case and its amount.
pub async fn differences(store: &Store) -> Vec<(String, Cause, i64)> {
    let select =
        "SELECT case_key, cause, COALESCE(amount, 0) FROM ek_findings WHERE finished_at IS NULL AND written_off = 0";
    let mut found: Vec<(String, Cause, i64)> = store.rows(select).await;
    found.retain(|(_, cause, _)| cause.is_a_mismatch());
    found.sort();
    found
}

pub async fn outcome(staff: &Staff, id: &str) -> Result<Reconciled, Flaw> {
    let statements = staff.ask(ask::GetReconciliation).await.unwrap().statements;
    statements.into_iter().find(|it| it.id == id).unwrap().outcome.unwrap()
}
