//! Benchmarks of the real binary. `scripts/bench` builds and runs them, and `docs/performance.md` has the figures.

mod statements;

#[tokio::main]
async fn main() {
    statements::run().await;
}
