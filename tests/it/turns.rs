//! A worker's short cuts: work that is claimed by the commit that makes it due.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use evenkeel_core::outbox::{self, Dispatcher, Message, Subscription};
use evenkeel_core::saga::{Declared, Definition, Orchestrator, Saga, Start, StepSpec};
use evenkeel_core::worker::{Lane, Queue, Settings, Settled, pause};
use evenkeel_domain::{Acceptance, Answer, Call, Destination, Envelope, Fault, Receipt, Step, Undo};
use evenkeel_tests::{Store, on_every_engine, on_servers};
use futures_util::future::join_all;
use serde_json::json;

on_every_engine!(
    a_run_goes_straight_on_unless_its_next_lane_is_full_or_paused,
    a_run_does_not_overtake_those_that_wait_in_its_next_lane,
    a_new_message_is_claimed_as_it_is_routed_unless_older_ones_wait,
);

on_servers!(a_turn_that_waits_for_a_lock_starts_its_other_calls_and_heeds_a_pause);

struct Willing;

impl Saga for Willing {
    type Input = ();

    fn definition(&self) -> Definition {
        Definition::new("trip", ["a", "b"].map(|name| StepSpec::remote(name, name)))
    }
}

#[async_trait]
impl Step<()> for Willing {
    async fn execute(&self, (): &(), _: &Call) -> Result<Answer, Fault> {
        Ok(Answer::Succeeded(Receipt::default()))
    }

    async fn check(&self, (): &(), call: &Call) -> Result<Answer, Fault> {
        self.execute(&(), call).await
    }

    async fn compensate(&self, (): &(), _: &Call) -> Result<Undo, Fault> {
        Ok(Undo::Undone)
    }
}

#[async_trait]
impl Destination for Willing {
    async fn deliver(&self, _: &Envelope) -> Result<Acceptance, Fault> {
        Ok(Acceptance::Acknowledged)
    }
}

/// Takes a turn, and returns its jobs.
pub async fn claims<Q: Queue>(queue: &Q, reports: &[Q::Report], lanes: &[Lane]) -> Vec<Q::Job> {
    let jobs = Mutex::new(Vec::new());
    queue.turn(reports, lanes, &|more| jobs.lock().unwrap().extend(more)).await.unwrap();
    jobs.into_inner().unwrap()
}

/// Takes a turn with this much room in each lane, and makes its calls.
async fn turn<Q: Queue>(queue: &Q, reports: &[Q::Report], room: usize) -> Vec<Q::Report> {
    let lanes = Vec::from_iter(queue.lanes().into_iter().map(|lane| Lane { room, ..lane }));
    join_all(claims(queue, reports, &lanes).await.into_iter().map(|job| queue.perform(job))).await
}

async fn start(store: &Store, keys: &[&str]) -> Orchestrator<Willing> {
    let declared = Declared::store(&store.db, Willing).await.unwrap();
    let starts = || keys.iter().map(|key| Start::new(key, &())).collect();
    store.db.transact(|tx| Box::pin(declared.start_all(tx, starts()))).await.unwrap();
    Orchestrator::new(&store.db, Settings::default(), &declared).step("a", Willing).step("b", Willing)
}

async fn a_run_goes_straight_on_unless_its_next_lane_is_full_or_paused(store: &Store) {
    let queue = start(store, &["1", "2", "3", "4"]).await;
    let first = turn(&queue, &[], 4).await;
    store.db.transact(|tx| Box::pin(pause::pause(tx, "b", "test"))).await.unwrap();
    assert!(turn(&queue, &first[..1], 4).await.is_empty());
    store.db.transact(|tx| Box::pin(pause::resume(tx, "b"))).await.unwrap();
    assert_eq!(turn(&queue, &[], 4).await.len(), 1);

    let second = turn(&queue, &first[1..], 2).await;
    assert_eq!(
        (second.len(), store.count("ek_sagas WHERE step = 'b' AND lease IS NOT NULL AND attempts = 2").await),
        (2, 3)
    );
    // The new leases are fenced from the old ones, and run out as any other does.
    assert_eq!(queue.settle(&first).await.unwrap(), Settled { recorded: 0, lease_lost: 4 });
    store.later(Duration::from_secs(41));
    assert_eq!(turn(&queue, &[], 4).await.len(), 4);
    assert_eq!(queue.settle(&second).await.unwrap(), Settled { recorded: 0, lease_lost: 2 });
}

async fn a_run_does_not_overtake_those_that_wait_in_its_next_lane(store: &Store) {
    let queue = start(store, &["older"]).await;
    let older = turn(&queue, &[], 1).await;
    start(store, &["newer"]).await;
    let newer = turn(&queue, &[], 1).await;
    queue.settle(&older).await.unwrap();
    store.later(Duration::from_secs(1));
    turn(&queue, &newer, 1).await;
    assert_eq!(store.column::<String>("SELECT saga_key FROM ek_sagas WHERE lease IS NOT NULL").await, ["older"]);
}

async fn a_turn_that_waits_for_a_lock_starts_its_other_calls_and_heeds_a_pause(store: &Store) {
    let queue = start(store, &["older"]).await;
    let older = turn(&queue, &[], 1).await;
    start(store, &["newer"]).await;
    let (locked, started, lanes) = (&tokio::sync::Notify::new(), &Mutex::new(0), queue.lanes());
    let may_go = &tokio::sync::Notify::new();
    let hold = store.db.transact(|tx| {
        Box::pin(async move {
            tx.execute("UPDATE ek_sagas SET detail = NULL WHERE saga_key = 'older' AND name = 'trip'").await?;
            locked.notify_one();
            may_go.notified().await;
            pause::pause(tx, "b", "test").await
        })
    });
    let turn = async {
        locked.notified().await;
        let start = |jobs: Vec<_>| {
            *started.lock().unwrap() += jobs.len();
            may_go.notify_one();
        };
        queue.turn(&older, &lanes, &start).await
    };
    tokio::try_join!(hold, turn).unwrap();
    assert_eq!((store.count("ek_sagas WHERE step = 'b' AND lease IS NULL").await, *started.lock().unwrap()), (1, 1));
}

async fn a_new_message_is_claimed_as_it_is_routed_unless_older_ones_wait(store: &Store) {
    let subscription = Subscription::new("sink", &["*"], Arc::new(Willing));
    let dispatcher = Dispatcher::new(&store.db, Settings::default(), vec![subscription]).await.unwrap();
    let send = async |topics: &[&str]| {
        let messages = &Vec::from_iter(topics.iter().map(|topic| Message::new(*topic, json!(null))));
        store.db.transact(|tx| Box::pin(outbox::enqueue(tx, messages))).await.unwrap();
    };
    let leased =
        async || store.column::<String>("SELECT topic FROM ek_deliveries WHERE lease IS NOT NULL ORDER BY id").await;
    send(&["a", "b", "c"]).await;
    let first = turn(&dispatcher, &[], 2).await;
    assert_eq!(leased().await, ["a", "b"]);
    send(&["d", "e"]).await;
    let second = turn(&dispatcher, &first, 2).await;
    assert_eq!(leased().await, ["c", "d"]);

    store.db.transact(|tx| Box::pin(pause::pause(tx, "sink", "test"))).await.unwrap();
    send(&["f"]).await;
    assert!(turn(&dispatcher, &second, 2).await.is_empty());
    assert_eq!(store.column::<i64>("SELECT attempts FROM ek_deliveries ORDER BY id").await, [1, 1, 1, 1, 0, 0]);
}
