//! Orders of one line, each from a client that waits for its commit.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use evenkeel_bench::Database;
use evenkeel_core::ledger::{self, Posting};
use evenkeel_core::{Db, Trace, id};
use evenkeel_domain::{Amount, Timestamp};
use evenkeel_orders::{Checkout, Line, NewOrder, Orders, Submission, stock_account};
use tokio::task::JoinSet;

pub const CLIENTS: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Stock {
    Spread,
    Hot,
}

impl Stock {
    pub fn skus(self) -> u32 {
        if self == Self::Hot { 1 } else { 1000 }
    }
}

pub async fn fill(db: &Db, accounts: impl Iterator<Item = String>) -> Result<()> {
    let postings = &Vec::from_iter(accounts.map(|name| Posting::credit(name, Amount::new(1 << 40, "item"))));
    Ok(db.transact(|tx| Box::pin(ledger::post_all(tx, postings))).await?)
}

pub async fn open_shop(db: &Db, stock: Stock) -> Result<Orders> {
    fill(db, (0..stock.skus()).map(|sku| stock_account(&sku.to_string()))).await?;
    Ok(Orders::new(db, Checkout::new("payments", "warehouse")).await?)
}

/// With `apart`, in a transaction of the caller's own on that database, which no other order can share.
pub async fn submit(orders: &Orders, sku: u32, apart: Option<&Db>) -> Result<()> {
    let order = &NewOrder {
        customer: id::random(8),
        currency: "CNY".into(),
        lines: vec![Line { sku: sku.to_string(), quantity: 1, unit_price: 1900 }],
        ..NewOrder::default()
    };
    let request = &id::new(Timestamp::default());
    let submission = &Submission { source: "storefront", request, order, trace: Trace::default() };
    match apart {
        Some(db) => db.transact(|tx| Box::pin(orders.submit_in(tx, submission))).await?,
        None => orders.submit(submission).await?,
    };
    Ok(())
}

async fn crowd(orders: &Orders, stock: Stock, apart: Option<Db>, length: Duration) -> Result<i64> {
    let (until, mut clients) = (Instant::now() + length, JoinSet::new());
    for (orders, apart) in std::iter::repeat_n((orders.clone(), apart), CLIENTS) {
        clients.spawn(async move {
            let mut submitted = 0;
            while Instant::now() < until {
                submit(&orders, rand::random_range(0..stock.skus()), apart.as_ref()).await?;
                submitted += 1;
            }
            Ok(submitted)
        });
    }
    clients.join_all().await.into_iter().sum()
}

pub async fn run(database: &Database, stock: Stock, apart: bool, length: Duration) -> Result<f64> {
    let (orders, apart) = (open_shop(&database.db, stock).await?, apart.then(|| database.db.clone()));
    // This opens the connections, which pgbench leaves out of its time too.
    let before = crowd(&orders, stock, apart.clone(), Duration::from_millis(200)).await?;
    let began = Instant::now();
    let submitted = crowd(&orders, stock, apart, length).await?;
    let took = began.elapsed();
    ensure!(database.count("ek_orders").await? == before + submitted, "an order is missing");
    Ok(submitted as f64 / took.as_secs_f64())
}
