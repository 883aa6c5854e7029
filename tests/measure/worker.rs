//! What `evenkeel work` costs, with a checkout and a subscription: when it has nothing to do, and when it has far too much.

use std::time::Duration;

use evenkeel_bench::{Row, Target};
use evenkeel_core::Engine;
use evenkeel_sandbox::Sandbox;
use evenkeel_tests::{Store, Wire, config, megabytes, program};
use tokio::process::{Child, Command};
use tokio::time::sleep;

const IDLE_S: u64 = 30;
const MESSAGES: i64 = 1_000_000;

fn work(store: &Store, url: &str) -> Child {
    let mut command = Command::new(program("evenkeel"));
    command.args(["work", "--database", url]).current_dir(store.folder()).env("EVENKEEL_LOG", "warn");
    command.kill_on_drop(true).spawn().unwrap()
}

pub async fn run(engine: Engine) -> Vec<Row> {
    let (store, mut rows) = (Store::new(engine).await, Vec::new());
    let sandbox = Sandbox::start(&store.folder().join("sandbox.db")).await.unwrap();
    std::fs::write(store.folder().join("evenkeel.toml"), config(&sandbox)).unwrap();
    if engine != Engine::Sqlite {
        let wire = Wire::to(&store).await;
        let _worker = work(&store, &wire.url);
        sleep(Duration::from_secs(5)).await;
        let before = wire.requests();
        sleep(Duration::from_secs(IDLE_S)).await;
        rows.push(Row::alone(
            "An idle worker's round trips",
            "/s",
            vec![(wire.requests() - before) as f64 / IDLE_S as f64],
        ));
    }

    let message = format!("'order.paid', k, k, '{{\"note\": \"{}\"}}'", "x".repeat(200));
    store.make_up("ek_outbox (topic, subject, ordering_key, payload)", &message, 0..MESSAGES).await;
    let worker = work(&store, &store.url);
    let first_unrouted = "SELECT id FROM ek_outbox [by ek_outbox_unrouted] WHERE routed_at IS NULL ORDER BY id LIMIT 1";
    while !store.column::<i64>(first_unrouted).await.is_empty() {
        sleep(Duration::from_secs(1)).await;
    }
    // Long enough for its alerts and its history to have counted them all.
    sleep(Duration::from_secs(40)).await;
    let peak = megabytes(worker.id().unwrap(), "VmHWM").unwrap();
    drop(worker);
    let sent = store.count("ek_deliveries WHERE finished_at IS NOT NULL").await;
    assert!((1..MESSAGES / 2).contains(&sent), "{sent} were sent");
    let memory = Row::alone("Its peak memory with a million messages waiting", " MB", vec![peak]);
    rows.push(Row { target: Some(Target::AtMost(100.0)), ..memory });
    store.finish().await;
    rows
}
