//! Runs one of the programs in `bench/peers`, which prints its rate last.

use anyhow::{Context, Result, ensure};
use evenkeel_bench::Database;
use tokio::process::Command;

pub async fn run(name: &str, database: &Database, numbers: [usize; 2]) -> Result<f64> {
    let mut node = Command::new("node");
    node.arg(format!("{}/bench/peers/{name}.js", env!("EVENKEEL_CHECKOUT")));
    node.args(numbers.map(|number| number.to_string())).env("DATABASE_URL", &database.url);
    let output = node.output().await.context("node cannot be run")?;
    ensure!(output.status.success(), "{name} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?.lines().last().context("it gave no rate")?.parse()?)
}
