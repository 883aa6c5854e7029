//! Sagas of four remote steps that do nothing. A new one is started only when another's last step has been committed.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use async_trait::async_trait;
use evenkeel_bench::Database;
use evenkeel_core::id;
use evenkeel_core::saga::{Books, Declared, Definition, Orchestrator, Saga, Start, StepSpec};
use evenkeel_core::worker::{self, Lane, Queue, Settings, Settled, Starter};
use evenkeel_domain::{Answer, Call, Fault, Receipt, Step, Undo};
use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

pub const AT_A_TIME: usize = 32;
const STEPS: [&str; 4] = ["a", "b", "c", "d"];

/// Counts the runs whose last step is being recorded.
#[derive(Default)]
struct Empty(AtomicUsize);

impl Saga for Empty {
    type Input = ();

    fn definition(&self) -> Definition {
        Definition::new("empty", STEPS.map(|name| StepSpec::remote(name, "nothing")))
    }

    fn done(&self, step: &str, (): &(), _: &Receipt, _: &mut Books) {
        self.0.fetch_add(usize::from(STEPS.last() == Some(&step)), Ordering::Relaxed);
    }
}

struct Nothing;

#[async_trait]
impl Step<()> for Nothing {
    async fn execute(&self, (): &(), _: &Call) -> Result<Answer, Fault> {
        Ok(Answer::Succeeded(Receipt::default()))
    }

    async fn check(&self, (): &(), _: &Call) -> Result<Answer, Fault> {
        Ok(Answer::NotFound)
    }

    async fn compensate(&self, (): &(), _: &Call) -> Result<Undo, Fault> {
        Ok(Undo::Undone)
    }
}

/// The real queue, which makes room for a new run after each commit that ends one.
struct Counted {
    queue: Inner,
    declared: Declared<Empty>,
    room: Semaphore,
}

type Inner = Orchestrator<Empty>;

#[async_trait]
impl Queue for Counted {
    type Job = <Inner as Queue>::Job;
    type Report = <Inner as Queue>::Report;

    fn lanes(&self) -> Vec<Lane> {
        self.queue.lanes()
    }

    fn lane_of(job: &Self::Job) -> &str {
        Inner::lane_of(job)
    }

    async fn claim(&self, lanes: &[Lane]) -> evenkeel_core::Result<Vec<Self::Job>> {
        self.queue.claim(lanes).await
    }

    async fn perform(&self, job: Self::Job) -> Self::Report {
        self.queue.perform(job).await
    }

    async fn settle(&self, reports: &[Self::Report]) -> evenkeel_core::Result<Settled> {
        self.queue.settle(reports).await
    }

    async fn turn(
        &self,
        reports: &[Self::Report],
        lanes: &[Lane],
        start: &Starter<'_, Self::Job>,
    ) -> evenkeel_core::Result<()> {
        self.queue.turn(reports, lanes, start).await?;
        self.room.add_permits(self.declared.saga().0.swap(0, Ordering::Relaxed));
        Ok(())
    }
}

pub async fn run(database: &Database, length: Duration) -> Result<f64> {
    let declared = Declared::store(&database.db, Empty::default()).await?;
    let queue = Orchestrator::new(&database.db, Settings::default(), &declared);
    let queue = STEPS.iter().fold(queue, |queue, step| queue.step(step, Nothing));
    let (counted, stop) =
        (Arc::new(Counted { queue, declared, room: Semaphore::new(AT_A_TIME) }), CancellationToken::new());
    let worker = tokio::spawn(worker::run(counted.clone(), stop.clone()));

    let (began, mut starts) = (Instant::now(), JoinSet::new());
    while began.elapsed() < length {
        counted.room.acquire().await?.forget();
        let (db, declared) = (database.db.clone(), counted.declared.clone());
        starts.spawn(async move {
            let key = &id::random(20);
            db.transact(|tx| Box::pin(declared.start(tx, Start::new(key, &())))).await
        });
    }
    let started = starts.join_all().await.into_iter().collect::<Result<Vec<_>, _>>()?.len();
    counted.room.acquire_many(AT_A_TIME as u32).await?.forget();
    let took = began.elapsed();
    stop.cancel();
    worker.await?;
    ensure!(database.count("ek_sagas WHERE state = 'done'").await? == started as i64, "a saga has not finished");
    Ok(started as f64 / took.as_secs_f64())
}
