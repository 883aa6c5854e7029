//! `evenkeel reconcile` on ever larger bills, each with 200 differences planted.

use std::time::{Duration, Instant};

use evenkeel_core::Engine;
use evenkeel_tests::{Planted, Side, Store, program};
use tokio::process::Command;

const ORDERS: [u64; 3] = [100_000, 300_000, 1_000_000];

pub async fn run() {
    println!("| database | books | orders | found | seconds | per 100,000 | peak MB |\n|{}", " --- |".repeat(7));
    let chosen = std::env::var("EVENKEEL_BENCH_ONLY").unwrap_or_default();
    for (engine, side) in [Engine::Sqlite, Engine::Postgres, Engine::MySql]
        .into_iter()
        .flat_map(|it| [(it, Side::Own), (it, Side::Watched)])
    {
        for orders in ORDERS.into_iter().filter(|orders| format!("{engine:?} {side:?} {orders} ").contains(&chosen)) {
            let store = Store::new(engine).await;
            let planted = Planted::new(&store, side, orders).await;
            let (seconds, megabytes) = reconcile(&planted).await;
            assert_eq!(Planted::found(&store).await, planted.expected);
            let (found, each) = (planted.expected.len(), seconds * 100_000.0 / orders as f64);
            println!("| {engine:?} | {side:?} | {orders} | {found} | {seconds:.1} | {each:.1} | {megabytes} |");
            store.finish().await;
        }
    }
}

/// The seconds that it takes, and the most memory that the kernel has seen it hold.
async fn reconcile(Planted { config, bill, .. }: &Planted) -> (f64, u64) {
    let mut command = Command::new(program("evenkeel"));
    command
        .arg("--config")
        .arg(config)
        .arg("reconcile")
        .arg(bill)
        .args(["--remote", "payments"])
        .stdout(std::process::Stdio::null());
    let (began, mut child, mut kilobytes) = (Instant::now(), command.spawn().unwrap(), 0);
    let status = format!("/proc/{}/status", child.id().unwrap());
    while tokio::time::timeout(Duration::from_millis(50), child.wait()).await.is_err() {
        let status = std::fs::read_to_string(&status).unwrap_or_default();
        let peak =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse().ok());
        kilobytes = peak.unwrap_or(kilobytes);
    }
    (began.elapsed().as_secs_f64(), kilobytes * 1024 / 1_000_000)
}
