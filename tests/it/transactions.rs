//! The runner: retries, cut-offs and the clock.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant, SystemTime};

use evenkeel_core::ledger::{self, Posting};
use evenkeel_core::{Db, Error, Tx};
use evenkeel_domain::{Amount, Refusal, millis};
use evenkeel_tests::{Store, Wire, on_engines, on_every_engine, on_servers};
use tokio::sync::{Barrier, Notify};

on_every_engine!(
    only_conflicts_are_retried_and_only_so_often,
    a_swallowed_error_cannot_be_committed,
    the_clock_is_the_wall_clock_whatever_the_session_s_zone,
);
on_servers!(
    a_deadlock_never_reaches_the_caller,
    a_frozen_transaction_is_cut_off_inside_a_lease,
    the_pool_recovers_after_an_outage
);
on_engines!([postgres Postgres]: a_read_does_not_wait_for_ever, a_long_list_does_not_get_the_plan_that_short_ones_left);

async fn a_long_list_does_not_get_the_plan_that_short_ones_left(store: &Store) {
    let sent = |length| evenkeel_core::sql!("SELECT current_query() WHERE 0 IN").list(0..length as i64);
    let kept = store.db.snapshot(|tx| {
        Box::pin(async move {
            let mut kept = Vec::new();
            for length in [1, 99, 100] {
                let (text,): (String,) = tx.one(sent(length)).await?;
                let select = "SELECT COUNT(*) FROM pg_prepared_statements WHERE statement = ?";
                kept.push(tx.one::<(i64,)>(evenkeel_core::sql!(select, text)).await?.0);
            }
            Ok(kept)
        })
    });
    assert_eq!(kept.await.unwrap(), [1, 1, 0]);
}

async fn a_read_does_not_wait_for_ever(store: &Store) {
    let silent = store.db.snapshot(|tx| Box::pin(tx.execute("SELECT pg_sleep(60)"))).await;
    assert!(matches!(silent, Err(Error::Unreachable(_))), "{silent:?}");
}

async fn add(tx: &mut Tx<'_>, account: &str) -> evenkeel_core::Result<i64> {
    ledger::post(tx, &Posting::credit(account, Amount::new(1, "item"))).await
}

async fn only_conflicts_are_retried_and_only_so_often(store: &Store) {
    let errors: [(fn() -> Error, u32); 3] =
        [(|| Error::Conflict, 10), (|| Refusal::Stale.into(), 1), (|| Error::Unreachable("gone".into()), 1)];
    for (error, expected) in errors {
        let attempts = &AtomicU32::new(0);
        let result = store.db.transact(|tx| {
            Box::pin(async move {
                attempts.fetch_add(1, Ordering::Relaxed);
                add(tx, "a").await.and(Err::<(), _>(error()))
            })
        });
        assert_eq!(result.await.unwrap_err().to_string(), error().to_string());
        assert_eq!((attempts.load(Ordering::Relaxed), store.balance("a").await), (expected, 0));
    }
}

/// PostgreSQL would answer the COMMIT with a silent rollback.
async fn a_swallowed_error_cannot_be_committed(store: &Store) {
    let result = store.db.transact(|tx| {
        Box::pin(async move {
            add(tx, "a").await?;
            Ok(tx.execute("DELETE FROM no_such_table").await.is_err())
        })
    });
    assert!(matches!(result.await, Err(Error::Broken(_))));
    assert_eq!(store.balance("a").await, 0);
}

/// The test servers run at +08:00.
async fn the_clock_is_the_wall_clock_whatever_the_session_s_zone(store: &Store) {
    let wall = || millis(SystemTime::UNIX_EPOCH.elapsed().unwrap());
    let before = wall();
    store.execute("INSERT INTO ek_outbox (topic, payload) VALUES ('t', '{}')").await;
    for time in [store.db.now().await.unwrap().0, store.column("SELECT created_at FROM ek_outbox").await[0]] {
        assert!((before - 2..=wall() + 2).contains(&time), "{time} is not between {before} and {}", wall());
    }
}

async fn a_deadlock_never_reaches_the_caller(store: &Store) {
    store.credit("a", 1, "item").await;
    store.credit("b", 1, "item").await;
    let (both_hold_one, attempts) = (&Barrier::new(2), &AtomicU32::new(0));
    let crosswise = |first, second| {
        store.db.transact(move |tx| {
            Box::pin(async move {
                add(tx, first).await?;
                if attempts.fetch_add(1, Ordering::Relaxed) < 2 {
                    both_hold_one.wait().await;
                }
                add(tx, second).await
            })
        })
    };
    tokio::try_join!(crosswise("a", "b"), crosswise("b", "a")).unwrap();
    assert!(attempts.load(Ordering::Relaxed) > 2, "there was a deadlock");
    assert_eq!((store.balance("a").await, store.balance("b").await), (3, 3));
}

async fn a_frozen_transaction_is_cut_off_inside_a_lease(store: &Store) {
    store.credit("a", 1, "item").await;
    let (holds_lock, thawed, started) = (&Notify::new(), &Notify::new(), Instant::now());
    let frozen = store.db.transact(|tx| {
        Box::pin(async move {
            add(tx, "a").await?;
            holds_lock.notify_one();
            thawed.notified().await;
            Ok(())
        })
    });
    let other = async {
        holds_lock.notified().await;
        store.credit("a", 10, "item").await;
        thawed.notify_one();
    };
    assert!(tokio::join!(frozen, other).0.is_err());
    assert!(started.elapsed() < Duration::from_secs(20));
    assert_eq!(store.balance("a").await, 11);
}

async fn the_pool_recovers_after_an_outage(store: &Store) {
    let wire = Wire::to(store).await;
    let db = Db::open(&wire.url).await.unwrap();
    wire.set_up(false);
    assert!(matches!(db.transact(|tx| Box::pin(add(tx, "a"))).await, Err(Error::Unreachable(_))));
    wire.set_up(true);
    db.transact(|tx| Box::pin(add(tx, "a"))).await.unwrap();
    assert_eq!(store.balance("a").await, 1);
}
