//! `evenkeel reconcile` on ever larger bills, each with 200 differences planted.

use std::time::{Duration, Instant};

use evenkeel_bench::Row;
use evenkeel_core::Engine;
use evenkeel_tests::{Planted, Side, Store, megabytes, program};
use tokio::process::Command;

pub async fn run(engine: Engine, sizes: &[u64], watched: bool) -> Vec<Row> {
    let mut rows = Vec::new();
    for orders in sizes {
        let store = Store::new(engine).await;
        let planted = Planted::new(&store, if watched { Side::Watched } else { Side::Own }, *orders).await;
        let (seconds, peak) = reconcile(&planted).await;
        assert_eq!(evenkeel_tests::bill::differences(&store).await, planted.expected);
        rows.push(Row::alone(format!("Reconcile {orders} rows"), " s", vec![seconds]));
        rows.push(Row::alone("Its peak memory", " MB", vec![peak]));
        store.finish().await;
    }
    rows
}

/// The seconds that it takes, and the most memory that the kernel has seen it hold.
async fn reconcile(Planted { config, bill, .. }: &Planted) -> (f64, f64) {
    let mut command = Command::new(program("evenkeel"));
    command.arg("--config").arg(config).arg("reconcile").arg(bill).args(["--remote", "payments"]);
    let (began, mut child, mut peak) =
        (Instant::now(), command.stdout(std::process::Stdio::null()).spawn().unwrap(), 0.0);
    while tokio::time::timeout(Duration::from_millis(50), child.wait()).await.is_err() {
        peak = child.id().and_then(|id| megabytes(id, "VmHWM")).unwrap_or(peak);
    }
    (began.elapsed().as_secs_f64(), peak)
}
