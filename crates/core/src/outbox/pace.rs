//! How fast this process may send to one destination.

use std::num::NonZeroU32;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use governor::{DefaultDirectRateLimiter, Quota};

pub(super) struct Pace {
    per_second: Option<(NonZeroU32, DefaultDirectRateLimiter)>,
    paused_until: Mutex<Instant>,
}

impl Pace {
    pub fn new(per_second: Option<NonZeroU32>) -> Self {
        let evenly =
            |rate| (rate, DefaultDirectRateLimiter::direct(Quota::per_second(rate).allow_burst(NonZeroU32::MIN)));
        Self { per_second: per_second.map(evenly), paused_until: Mutex::new(Instant::now()) }
    }

    /// How many of `concurrency` deliveries to claim. No more than a second's worth waits under a lease.
    pub fn room(&self, concurrency: usize) -> usize {
        if *self.paused_until.lock().unwrap_or_else(PoisonError::into_inner) > Instant::now() {
            return 0;
        }
        self.per_second.as_ref().map_or(concurrency, |(rate, _)| concurrency.min(rate.get() as usize))
    }

    pub async fn wait_for_turn(&self) {
        if let Some((_, limiter)) = &self.per_second {
            limiter.until_ready().await;
        }
    }

    pub fn pause(&self, length: Duration) {
        let mut until = self.paused_until.lock().unwrap_or_else(PoisonError::into_inner);
        *until = (Instant::now() + length).max(*until);
    }
}
