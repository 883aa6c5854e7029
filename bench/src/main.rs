//! Times the library beside other software, in turn and on the same server. `scripts/bench` builds and runs it, and
//! `docs/performance.md` has the method and the figures.

mod drain;
mod peer;
mod pgbench;
mod sagas;
mod submit;

use std::time::Duration;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use evenkeel_bench::{Database, Row, Target};
use evenkeel_core::Engine;

use self::drain::Drain;
use self::submit::Stock;

#[derive(Parser)]
struct Options {
    /// One short round of the work that has a target
    #[arg(long)]
    quick: bool,
    #[arg(long)]
    json: bool,
    /// Only this work
    #[arg(long)]
    work: Vec<Work>,
    /// The peers run only on PostgreSQL
    #[arg(long, default_value = "postgres", value_parser = evenkeel_bench::engine_named)]
    engine: Engine,
}

#[derive(Clone, Copy, ValueEnum)]
enum Work {
    Submit,
    HotSubmit,
    Sagas,
    Drain,
    SubmitApart,
    HotSubmitInOurOrder,
    DrainByDefault,
    DrainWithKeys,
}

impl Work {
    fn name(self) -> &'static str {
        match self {
            Self::Submit => "Submit an order, 16 clients, 1,000 SKUs",
            Self::HotSubmit => "Submit an order, 16 clients, one SKU",
            Self::Sagas => "Sagas of 4 empty steps, 32 at a time",
            Self::Drain => "Drain 100,000 messages",
            Self::SubmitApart => "Submit, each order in a transaction of its own",
            Self::HotSubmitInOurOrder => "Submit on one SKU, beside the same order of statements",
            Self::DrainByDefault => "Drain with default settings",
            Self::DrainWithKeys => "Drain with 10,000 ordering keys",
        }
    }

    fn peer(self) -> Option<(&'static str, Option<Target>)> {
        match self {
            Self::Submit => Some(("pgbench", Some(Target::AtLeast(0.9)))),
            Self::HotSubmit => Some(("pgbench, balance first", Some(Target::AtLeast(1.5)))),
            Self::Sagas => Some(("DBOS", Some(Target::AtLeast(5.0)))),
            Self::Drain => Some(("graphile-worker, batching", Some(Target::AtLeast(1.0)))),
            Self::SubmitApart | Self::HotSubmitInOurOrder => Some(("pgbench", None)),
            Self::DrainByDefault | Self::DrainWithKeys => None,
        }
    }

    /// Each of these returns how many it did in a second.
    async fn ours(self, database: &Database, length: Duration) -> Result<f64> {
        match self {
            Self::Submit => submit::run(database, Stock::Spread, false, length).await,
            Self::SubmitApart => submit::run(database, Stock::Spread, true, length).await,
            Self::HotSubmit | Self::HotSubmitInOurOrder => submit::run(database, Stock::Hot, false, length).await,
            Self::Sagas => sagas::run(database, length).await,
            Self::Drain => drain::run(database, Drain::Batched).await,
            Self::DrainByDefault => drain::run(database, Drain::ByDefault).await,
            Self::DrainWithKeys => drain::run(database, Drain::WithKeys).await,
        }
    }

    async fn theirs(self, database: &Database, length: Duration) -> Result<f64> {
        match self {
            Self::Submit | Self::SubmitApart => pgbench::run(database, Stock::Spread, false, length).await,
            Self::HotSubmit => pgbench::run(database, Stock::Hot, true, length).await,
            Self::HotSubmitInOurOrder => pgbench::run(database, Stock::Hot, false, length).await,
            Self::Sagas => peer::run("dbos", database, [sagas::AT_A_TIME, length.as_secs() as usize]).await,
            _ => peer::run("graphile", database, [drain::MESSAGES, drain::PEER_BATCH]).await,
        }
    }

    async fn measure(self, engine: Engine, rounds: usize, length: Duration) -> Result<Row> {
        let (peer, mut ours, mut theirs) = (self.peer().filter(|_| engine == Engine::Postgres), vec![], vec![]);
        for round in 1..=rounds {
            eprintln!("{}: round {round} of {rounds}", self.name());
            let database = Database::new(engine).await?;
            ours.push(self.ours(&database, length).await?);
            database.verify().await?;
            database.discard().await?;
            if peer.is_some() {
                let database = Database::empty(engine).await?;
                theirs.push(self.theirs(&database, length).await?);
                database.discard().await?;
            }
        }
        let row = Row::alone(self.name(), "/s", ours);
        Ok(if let Some((peer, target)) = peer { row.beside(peer, theirs, target) } else { row })
    }
}

#[tokio::main]
async fn main() -> Result<()> {
    let Options { quick, json, mut work, engine } = Options::parse();
    if work.is_empty() {
        work.extend(Work::value_variants().iter().filter(|work| !quick || matches!(work.peer(), Some((_, Some(_))))));
    }
    let (rounds, seconds) = if quick { (1, 3) } else { (3, 5) };
    let mut rows = Vec::new();
    for work in work {
        rows.push(work.measure(engine, rounds, Duration::from_secs(seconds)).await?);
    }
    evenkeel_bench::print(&rows, json);
    Ok(())
}
