//! A full outbox, from the start of a worker until its last acknowledgement is committed. That includes routing.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use anyhow::{Result, ensure};
use async_trait::async_trait;
use evenkeel_bench::Database;
use evenkeel_core::outbox::{self, Dispatcher, Message, Subscription};
use evenkeel_core::worker::{self, Settings};
use evenkeel_domain::{Acceptance, Destination, Envelope, Fault};
use serde_json::json;
use tokio_util::sync::CancellationToken;

pub const MESSAGES: usize = 100_000;
/// How many a worker may hold at once. Each side has the size with which it is quickest.
const BATCH: usize = 4000;
pub const PEER_BATCH: usize = 500;
const KEYS: usize = 10_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Drain {
    Batched,
    ByDefault,
    WithKeys,
}

struct Sink {
    received: AtomicUsize,
    full: CancellationToken,
}

#[async_trait]
impl Destination for Sink {
    async fn deliver(&self, _: &Envelope) -> Result<Acceptance, Fault> {
        if self.received.fetch_add(1, Ordering::Relaxed) + 1 == MESSAGES {
            self.full.cancel();
        }
        Ok(Acceptance::Acknowledged)
    }
}

pub async fn run(database: &Database, drain: Drain) -> Result<f64> {
    let message = |number| Message {
        ordering_key: (drain == Drain::WithKeys).then(|| format!("key {}", number % KEYS)),
        ..Message::new("bench", json!({"id": number}))
    };
    let messages = &Vec::from_iter((0..MESSAGES).map(message));
    database.db.transact(|tx| Box::pin(outbox::enqueue(tx, messages))).await?;
    let sink = Arc::new(Sink { received: AtomicUsize::new(0), full: CancellationToken::new() });
    let subscription = Subscription {
        concurrency: (drain != Drain::ByDefault).then_some(BATCH),
        ..Subscription::new("sink", &["bench"], sink.clone())
    };
    let dispatcher = Dispatcher::new(&database.db, Settings::default(), vec![subscription]).await?;

    let began = Instant::now();
    tokio::spawn(worker::run(Arc::new(dispatcher), sink.full.clone())).await?;
    let took = began.elapsed();
    let acknowledged = database.count("ek_deliveries WHERE state = 'done' AND attempts = 1").await?;
    ensure!(acknowledged == MESSAGES as i64, "only {acknowledged} messages were sent once and acknowledged");
    Ok(MESSAGES as f64 / took.as_secs_f64())
}
