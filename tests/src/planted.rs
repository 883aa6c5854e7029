//! A day of any size, as books and as a WeChat Pay bill, with 200 differences planted between the two.

use std::fs::File;
use std::io::BufWriter;
use std::path::PathBuf;

use evenkeel_core::db::Rows;
use evenkeel_core::{args, id};
use evenkeel_domain::{Cause, Timestamp};
use evenkeel_sandbox::{BillRow, write_bill};

use self::Difference::{OtherAmount, OtherCurrency, PaidHere, PaidThere, PaidTwice, RefundedHere, RefundedThere};
use crate::Store;

const DIFFERENCES: u64 = 200;
/// The start of 30 December 2025 in Shanghai.
const MIDNIGHT: i64 = 1_767_024_000_000;
const HOUR: i64 = 3_600_000;
const PROGRESS: &str = r#"{"step":3,"next":"execute","knowledge":"nothing","tries":0,"log":{"line":4},
    "steps":[{"mark":"done"},{"mark":"done"},{"mark":"done"},{"mark":"done"}]}"#;
const SECRET: &str = "whsec_MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3ODlhYmNkZWY=";

#[derive(Debug, Clone, Copy, PartialEq)]
enum Difference {
    PaidThere,
    PaidHere,
    OtherAmount,
    OtherCurrency,
    PaidTwice,
    RefundedThere,
    RefundedHere,
}

const CAUSES: [(Difference, Cause); 7] = [
    (PaidThere, Cause::PaidThere),
    (PaidHere, Cause::UnpaidThere),
    (OtherAmount, Cause::AmountDiffers),
    (OtherCurrency, Cause::AmountDiffers),
    (PaidTwice, Cause::PaidTwice),
    (RefundedThere, Cause::RefundedThere),
    (RefundedHere, Cause::RefundMissing),
];

/// Whose books they are.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Side {
    Own,
    Watched,
}

pub struct Planted {
    pub config: PathBuf,
    pub bill: PathBuf,
    /// Each case with its difference and the money of that, sorted.
    pub expected: Vec<(String, Cause, i64)>,
}

struct Order {
    number: String,
    saga_id: String,
    transaction_id: String,
    at: i64,
    fen: i64,
    planted: Option<Difference>,
    /// Both sides have a refund of it.
    is_refunded: bool,
    /// It was paid in the last seconds of the day, and is on the next day's bill.
    is_late: bool,
}

fn nth(index: u64, of: u64) -> Order {
    let (noise, spacing, is_late) = (id::sha256(index.to_string()), of / DIFFERENCES, index % 1000 == 999);
    let at = MIDNIGHT + if is_late { 24 * HOUR - 2000 } else { HOUR + 22 * HOUR * index as i64 / of as i64 };
    let is_planted = index.is_multiple_of(spacing) && index / spacing < DIFFERENCES;
    Order {
        number: format!("20251230-{}", &noise[..12]),
        saga_id: format!("{}{}", &id::new(Timestamp(at))[..7], noise[12..32].to_uppercase()),
        transaction_id: format!("420000010920251230{:010}", index * 7_654_321_987 % 9_999_999_967 + 1),
        fen: 1000 + (index as i64 * 37) % 90_000,
        planted: is_planted.then(|| CAUSES[(index / spacing) as usize % CAUSES.len()].0),
        is_refunded: index % 50 == 7 && !is_planted,
        is_late: is_late && !is_planted,
        at: if is_planted && is_late { at - 2 * HOUR } else { at },
    }
}

impl Order {
    fn refunded_here(&self) -> i64 {
        if self.is_refunded || self.planted == Some(RefundedHere) { 300 } else { 0 }
    }

    fn on_the_bill(&self) -> Vec<BillRow> {
        let payment = BillRow {
            at: self.at,
            transaction_id: self.transaction_id.clone(),
            out_trade_no: format!("{}20", self.saga_id),
            refund: None,
            fen: self.fen + i64::from(self.planted == Some(OtherAmount)),
            currency: "CNY".into(),
        };
        let refund =
            BillRow { refund: Some((format!("5{}", self.transaction_id), "R".into())), fen: 300, ..payment.clone() };
        match self.planted {
            _ if self.is_late => vec![],
            Some(PaidHere) => vec![],
            Some(PaidTwice) => {
                vec![BillRow { transaction_id: format!("9{}", self.transaction_id), ..payment.clone() }, payment]
            }
            planted if planted == Some(RefundedThere) || self.is_refunded => vec![refund, payment],
            _ => vec![payment],
        }
    }

    fn currency(&self) -> &'static str {
        if self.planted == Some(OtherCurrency) { "HKD" } else { "CNY" }
    }
}

impl Planted {
    /// The books are written straight into the store, which no longer passes `verify`.
    pub async fn new(store: &Store, side: Side, orders: u64) -> Self {
        let remote =
            format!("remotes.payments = {{ kind = 'http', url = 'http://127.0.0.1:9', secret = '{SECRET}' }}\n");
        let config = format!("database = '{}'\n{remote}", store.url)
            + &match side {
                Side::Own => "checkout = { payment = 'payments', fulfilment = 'payments' }".into(),
                Side::Watched => format!(
                    "[sources.shop]\nurl = '{}'\ntimeout = '1m'\n[[sources.shop.tables]]\nname = 'sales'\nkind = 'order'\nkey = 'number'\n\
                 since = {{ column = 'paid_at', epoch = 'ms' }}\namount = {{ column = 'fen', currency_column = 'currency', minor = true }}\n\
                 states = [{{ state = 'done', when = 'paid = 1', paid = true }}, {{ state = 'undone', paid = false }}]\n\
                 check = {{ remote = 'payments', reference = 'trade_no', statements = {{ paid_at = {{ column = 'paid_at', epoch = 'ms' }}, \
                 refunded = 'refunded', refunded_at = {{ column = 'refunded_at', epoch = 'ms' }} }} }}",
                    store.url
                ),
            };
        crate::workers(store, &config).await;
        let columns =
            "number VARCHAR(32) PRIMARY KEY, trade_no VARCHAR(32) UNIQUE, paid BIGINT, fen BIGINT, currency CHAR(3)";
        store
            .tamper(format!("CREATE TABLE sales ({columns}, paid_at BIGINT, refunded BIGINT, refunded_at BIGINT)"))
            .await;
        let definition =
            store.column::<String>("SELECT id FROM ek_saga_definitions WHERE name = 'checkout'").await.pop();
        for first in (0..orders).step_by(5000) {
            let batch: Vec<_> = (first..orders.min(first + 5000)).map(|index| nth(index, orders)).collect();
            let tables =
                || definition.as_ref().map_or_else(|| vec![sales(&batch)], |definition| own(&batch, first, definition));
            for table in 0..tables().len() {
                store.db.transact(|tx| Box::pin(tx.insert(tables().swap_remove(table)))).await.unwrap();
            }
        }
        let paths = ["evenkeel.toml", "bill.csv"].map(|name| store.folder().join(name));
        // A bill's rows are in no order. The prime shares no factor with a round number of orders.
        let rows = (0..orders).flat_map(|index| nth(index * 611_953 % orders, orders).on_the_bill());
        write_bill(rows, &mut BufWriter::new(File::create(&paths[1]).unwrap())).unwrap();
        std::fs::write(&paths[0], config).unwrap();
        let difference = |order: Order| {
            let by = match order.planted? {
                OtherAmount => 1,
                RefundedThere | RefundedHere => 300,
                _ => order.fen,
            };
            Some((
                format!("{}{}", if side == Side::Own { "" } else { "@shop/sales/" }, order.number),
                CAUSES.into_iter().find(|(difference, _)| order.planted == Some(*difference))?.1,
                by,
            ))
        };
        let mut expected: Vec<_> =
            (0..DIFFERENCES).filter_map(|at| difference(nth(at * (orders / DIFFERENCES), orders))).collect();
        expected.sort();
        let [config, bill] = paths;
        Self { config, bill, expected }
    }
}

fn sales(orders: &[Order]) -> Rows {
    let row = |it: &Order| {
        let (trade_no, refunded) = (format!("{}20", it.saga_id), it.refunded_here());
        args![
            it.number,
            trade_no,
            it.planted != Some(PaidThere),
            it.fen,
            it.currency(),
            it.at,
            refunded,
            (refunded > 0).then_some(it.at)
        ]
    };
    Rows::new("sales", "number, trade_no, paid, fen, currency, paid_at, refunded, refunded_at")
        .with_all(orders.iter().map(row))
}

fn own(orders: &[Order], first: u64, definition: &str) -> Vec<Rows> {
    let mut sagas = Rows::new(
        "ek_sagas",
        "id, name, saga_key, subject, definition_id, input, correlation_id, created_at, progress, step, direction, state, cause, version,
         since, stuck_at, lane, finished_at",
    );
    let mut entries = Rows::new(
        "ek_entries",
        "id, account, amount, unit, kind, request_key, money, subject, saga_id, original_id, created_at",
    );
    let mut payments = Rows::new("ek_payments", "id, remote, reference, origin, case_key, link, account, created_at");
    let mut events = Rows::new(
        "ek_payment_events",
        "payment, statement_id, event_key, channel, kind, amount, unit, is_settled, learnt_at",
    );
    let mut refunds = Rows::new(
        "ek_refunds",
        "id, payment, saga_id, reference, amount, requester, state, sends, is_attested, asked_at, settled_at",
    );
    for (order @ Order { number, saga_id, at, fen, .. }, id) in orders.iter().zip((2 * first as i64 + 1..).step_by(2)) {
        let (direction, state) =
            if order.planted == Some(PaidThere) { ("backward", "undone") } else { ("forward", "done") };
        sagas.push(args![
            saga_id,
            "checkout",
            number,
            number,
            definition,
            "{}",
            number,
            at,
            PROGRESS,
            "fulfil",
            direction,
            state,
            "queued",
            4,
            at,
            at,
            "checkout/fulfil@payments",
            at
        ]);
        let entry = |id: i64, amount: i64, kind, original: Option<i64>| {
            args![
                id,
                format!("paid:{number}"),
                amount,
                order.currency(),
                kind,
                saga_id,
                true,
                number,
                saga_id,
                original,
                at
            ]
        };
        if state == "done" {
            entries.push(entry(id, *fen, "payment", None));
            let (reference, origin) = (format!("{saga_id}20"), r#"{"reference":"unique"}"#);
            payments.push(args![
                saga_id,
                "payments",
                reference,
                origin,
                number,
                "checkout",
                format!("paid:{number}"),
                at
            ]);
            events.push(args![saga_id, "", "call:captured:", "call", "captured", fen, order.currency(), false, at]);
        }
        if order.refunded_here() > 0 {
            entries.push(entry(id + 1, -order.refunded_here(), "refund", Some(id)));
            refunds.push(args![
                saga_id,
                saga_id,
                saga_id,
                "R",
                order.refunded_here(),
                "program",
                "succeeded",
                1,
                false,
                at,
                at
            ]);
        }
    }
    vec![sagas, entries, payments, events, refunds]
}
