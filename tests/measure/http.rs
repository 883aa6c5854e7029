//! `evenkeel serve` takes orders at a steady rate, whether or not it has answered the last, and works them off too.

use std::time::Duration;

use evenkeel_bench::Row;
use evenkeel_core::Engine;
use evenkeel_sandbox::Sandbox;
use evenkeel_tests::{Server, Store, config, eventually};
use serde_json::json;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};

const PER_SECOND: u32 = 100;
const ORDERS: u32 = 20 * PER_SECOND;
const SKUS: u32 = 100;

pub async fn run(engine: Engine) -> Vec<Row> {
    let store = Store::new(engine).await;
    for sku in 0..SKUS {
        store.credit(&format!("stock:{sku}"), ORDERS.into(), "item").await;
    }
    let sandbox = Sandbox::start(&store.folder().join("sandbox.db")).await.unwrap();
    let server = Server::start(store.folder(), &store.url, &config(&sandbox)).await;
    let (began, mut clients) = (Instant::now(), JoinSet::new());
    for number in 0..ORDERS {
        // From when it was due, so that a stall counts against every order that it delays.
        let (api, due) = (server.api.clone(), began + Duration::from_secs(number.into()) / PER_SECOND);
        sleep_until(due).await;
        clients.spawn(async move {
            let line = json!({"sku": (number % SKUS).to_string(), "quantity": 1, "unit_price": 1900});
            let order = json!({"order_no": number.to_string(), "customer": "c", "currency": "CNY", "lines": [line]});
            assert_eq!(api.post("/v1/orders", &number.to_string(), order).await.status, 201);
            let submitted = Instant::now();
            assert_eq!(api.get(&format!("/v1/orders/{number}")).await.status, 200);
            [submitted - due, submitted.elapsed()]
        });
    }
    let (times, mut rows) = (clients.join_all().await, Vec::new());
    for (index, call) in ["POST /v1/orders", "GET /v1/orders/{order_no}"].into_iter().enumerate() {
        let mut times = Vec::from_iter(times.iter().map(|both| both[index].as_secs_f64() * 1000.0));
        times.sort_by(f64::total_cmp);
        rows.extend(
            [50, 99].map(|rank| Row::alone(format!("{call}, p{rank}"), " ms", vec![times[times.len() * rank / 100]])),
        );
    }
    eventually("every order is done", async || store.count("ek_sagas WHERE state = 'done'").await == i64::from(ORDERS))
        .await;
    server.terminate().await;
    store.finish().await;
    rows
}
