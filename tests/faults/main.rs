//! Runs a shop on the real binaries while breaking everything around it, lets it settle, and has the checker judge.
//! `scripts/faults` builds and runs it, and `docs/guarantees.md` has the results.

mod caller;
mod database;
mod fleet;
mod havoc;
mod operators;
mod provider;
mod round;
mod shoppers;
mod storefront;
mod world;

use std::process::ExitCode;

use clap::Parser;
use futures_util::StreamExt;
use tokio::task::LocalSet;

use self::database::Kind;

#[derive(Parser, Clone)]
pub struct Options {
    /// Chooses the orders, their mishaps and the faults. How they interleave is still up to the machine
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// On each engine
    #[arg(long, default_value_t = 500)]
    orders: usize,
    /// On each engine
    #[arg(long, default_value_t = 18)]
    faults: usize,
    /// The most orders a second
    #[arg(long, default_value_t = 25)]
    rate: u32,
    /// `mysql` is the one in EVENKEEL_TEST_MYSQL_BIN
    #[arg(long, value_delimiter = ',', default_value = "sqlite,postgres,mariadb")]
    engines: Vec<Kind>,
    /// How many engines run side by side
    #[arg(long, default_value_t = 3)]
    jobs: usize,
}

#[tokio::main]
async fn main() -> ExitCode {
    let options = Options::parse();
    let rounds = futures_util::stream::iter(&options.engines).map(|kind| round::run(*kind, &options));
    let passed: Vec<bool> = LocalSet::new().run_until(rounds.buffer_unordered(options.jobs).collect()).await;
    if passed.contains(&false) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}
