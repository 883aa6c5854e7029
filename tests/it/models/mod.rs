//! Seeded runs against models, with a crash at every point where one could matter. `EVENKEEL_TEST_SEEDS` sets how many.

mod ledger;
mod remote;
mod saga;

use std::panic::{AssertUnwindSafe, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use evenkeel_core::Db;
use futures_util::FutureExt;

fn seeds(by_default: u64) -> std::ops::Range<u64> {
    0..std::env::var("EVENKEEL_TEST_SEEDS").map_or(by_default, |seeds| seeds.parse().unwrap())
}

/// Ends the work that it is in at a chosen point, as a crash would: nothing after that point runs, and an open
/// transaction loses its connection.
#[derive(Clone, Default)]
struct Fuse(Arc<AtomicI64>);

struct Crash;

impl Fuse {
    /// It blows at this point from now, counted from 1.
    fn set(&self, point: i64) {
        self.0.store(point, Ordering::Relaxed);
    }

    fn has_blown(&self) -> bool {
        self.0.load(Ordering::Relaxed) <= 0
    }

    fn point(&self) {
        if self.0.fetch_sub(1, Ordering::Relaxed) == 1 {
            resume_unwind(Box::new(Crash));
        }
    }

    /// A handle with a point before each commit.
    fn wire(&self, db: &Db) -> Db {
        let fuse = self.clone();
        db.observed(move |sql| {
            if sql.text == "COMMIT" {
                fuse.point();
            }
        })
    }

    /// Runs `work` with a point after it. `None` if it crashed.
    async fn run<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        match AssertUnwindSafe(work.inspect(|_| self.point())).catch_unwind().await {
            Ok(value) => Some(value),
            Err(cause) if cause.is::<Crash>() => None,
            Err(cause) => resume_unwind(cause),
        }
    }
}
