//! `evenkeel migrate` on a database of version 1.

use std::time::Instant;

use evenkeel_bench::Row;
use evenkeel_core::Engine;
use evenkeel_tests::{Store, run as evenkeel};

pub async fn run(engine: Engine, orders: i64) -> Vec<Row> {
    let store = Store::of_old_fixture("orders", 1, engine).await;
    store.add_old_orders(orders).await;
    let began = Instant::now();
    let (code, _, error) = evenkeel(&store, "migrate").await;
    let seconds = began.elapsed().as_secs_f64();
    assert!(code == 0 && store.count("ek_payments WHERE reference IS NOT NULL").await > orders, "{error}");
    store.finish().await;
    vec![Row::alone(format!("Upgrade {orders} orders"), " s", vec![seconds])]
}
