//! The provider's own time, which a test or the demo can move.

use std::sync::atomic::{AtomicI64, Ordering};

#[derive(Default)]
pub(crate) struct Clock {
    offset_ms: AtomicI64,
}

impl Clock {
    pub fn set(&self, unix_ms: i64) {
        self.offset_ms.store(unix_ms - real_ms(), Ordering::Relaxed);
    }

    pub fn now_s(&self) -> i64 {
        (real_ms() + self.offset_ms.load(Ordering::Relaxed)).div_euclid(1000)
    }
}

fn real_ms() -> i64 {
    std::time::SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64
}

/// The real time. Signatures use it, since their readers compare it with their own.
pub(crate) fn unix_now() -> i64 {
    real_ms() / 1000
}
