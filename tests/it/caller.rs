//! The core inside a shop's own sqlx transaction.

use evenkeel_core::ledger::{self, Compensation, Posting};
use evenkeel_core::{Engine, Error};
use evenkeel_domain::{Amount, Refusal};
use evenkeel_orders::NewOrder;
use evenkeel_sandbox::{Quirk, Service};
use evenkeel_tests::{Shop, Store, on_engines, on_every_engine, on_servers, order, program, refusal, submission};
use sqlx::{Connection, MySqlConnection, PgConnection, SqliteConnection};

on_every_engine!(
    our_writes_commit_and_roll_back_with_the_caller_s,
    a_refusal_or_a_repeat_leaves_the_caller_s_transaction_usable,
    a_dropped_future_leaves_nothing_in_the_caller_s_transaction,
);
on_servers!(the_cap_holds_under_the_caller_s_repeatable_read);
on_engines!([mysql MySql]:
    a_deadlock_that_ends_the_caller_s_transaction_is_reported_and_contained,
    a_write_off_releases_a_message_that_is_newer_than_the_caller_s_snapshot,
);

/// Runs the body with `$own`, a sqlx transaction on the store's engine in which the shop has written a row.
macro_rules! as_caller {
    ($store:expr, |$own:ident| $body:block) => {{
        $store.execute("CREATE TABLE IF NOT EXISTS own (n BIGINT)").await;
        match $store.engine {
            Engine::Sqlite => as_caller!(SqliteConnection, "BEGIN IMMEDIATE", $store, $own, $body),
            Engine::Postgres => as_caller!(PgConnection, "BEGIN ISOLATION LEVEL REPEATABLE READ", $store, $own, $body),
            Engine::MySql => as_caller!(MySqlConnection, "BEGIN", $store, $own, $body),
        }
    }};
    ($connection:ident, $begin:literal, $store:expr, $own:ident, $body:block) => {{
        let mut connection = $connection::connect(&$store.url).await.unwrap();
        let mut $own = connection.begin_with($begin).await.unwrap();
        sqlx::raw_sql("INSERT INTO own VALUES (1); SELECT COUNT(*) FROM ek_entries").execute(&mut *$own).await.unwrap();
        $body
    }};
}

async fn a_write_off_releases_a_message_that_is_newer_than_the_caller_s_snapshot(store: &Store) {
    let shop = Shop::new(store).await;
    let publish = async || {
        store
            .execute(
                "INSERT INTO ek_outbox (topic, subject, ordering_key, payload) VALUES ('order.seen', 'A', 'A', '1')",
            )
            .await;
        shop.retry().await;
    };
    shop.sandbox.set_quirk(Service::Crm, "A", Quirk::Refuse);
    publish().await;
    let (id, version) = store.rows("SELECT id, version FROM ek_deliveries WHERE state = 'blocked'").await[0];
    as_caller!(store, |own| {
        publish().await;
        store.db.within(&mut own, |tx| Box::pin(evenkeel_core::outbox::write_off(tx, id, version))).await.unwrap();
        own.commit().await.unwrap();
    });
    shop.retry().await;
    assert_eq!(shop.topics("A").await, ["order.seen"]);
}

async fn our_writes_commit_and_roll_back_with_the_caller_s(store: &Store) {
    let (shop, order) = (Shop::new(store).await, order("A"));
    let submission = submission("R1", &order);
    for (commits, rows) in [(false, 0), (true, 1)] {
        as_caller!(store, |own| {
            store.db.within(&mut own, |tx| Box::pin(shop.orders().submit_in(tx, &submission))).await.unwrap();
            assert_eq!(store.count("ek_orders").await, 0);
            if commits { own.commit().await } else { own.rollback().await }.unwrap();
        });
        for table in ["own", "ek_requests", "ek_orders", "ek_outbox", "ek_sagas"] {
            assert_eq!(store.count(table).await, rows, "{table}");
        }
    }
}

/// On PostgreSQL, a duplicate key that was merely caught would turn the caller's COMMIT into a rollback.
async fn a_refusal_or_a_repeat_leaves_the_caller_s_transaction_usable(store: &Store) {
    let (shop, first, greedy) = (Shop::new(store).await, order("A"), NewOrder { points: 9999, ..order("B") });
    shop.submit("R1", &first).await.unwrap();
    let (repeat, refused) = (submission("R1", &first), submission("R2", &greedy));
    as_caller!(store, |own| {
        assert!(store.db.within(&mut own, |tx| Box::pin(shop.orders().submit_in(tx, &repeat))).await.unwrap().replayed);
        let result = store.db.within(&mut own, |tx| Box::pin(shop.orders().submit_in(tx, &refused))).await;
        assert!(matches!(refusal(result), Refusal::InsufficientBalance { .. }));
        own.commit().await.unwrap();
    });
    assert_eq!((store.count("own").await, store.count("ek_orders").await), (1, 1));
}

async fn a_dropped_future_leaves_nothing_in_the_caller_s_transaction(store: &Store) {
    let (posting, posted) = (&Posting::credit("a", Amount::new(1, "item")), &tokio::sync::Notify::new());
    as_caller!(store, |own| {
        let stalls = store.db.within(&mut own, |tx| {
            Box::pin(async move {
                ledger::post(tx, posting).await?;
                posted.notify_one();
                std::future::pending::<Result<(), _>>().await
            })
        });
        tokio::select! {
            _ = stalls => panic!("it has ended"),
            () = posted.notified() => {}
        }
        own.commit().await.unwrap();
    });
    assert_eq!((store.count("own").await, store.count("ek_entries").await), (1, 0));
}

/// The caller's snapshot is older than the first compensation, so a sum of entries would miss it.
async fn the_cap_holds_under_the_caller_s_repeatable_read(store: &Store) {
    let entry = store.credit("a", 100, "points").await;
    store.credit("a", 1000, "points").await;
    let sixty = |request| Compensation { entry, kind: "cancel", request, amount: Some(60) };
    let (first, second) = (sixty("first"), sixty("second"));
    as_caller!(store, |own| {
        store.db.transact(|tx| Box::pin(ledger::compensate(tx, &first))).await.unwrap();
        let result = store.db.within(&mut own, |tx| Box::pin(ledger::compensate(tx, &second))).await;
        assert!(
            matches!(result, Err(Error::Conflict | Error::Refused(Refusal::ExceedsEntry { left: 40 }))),
            "{result:?}"
        );
        own.commit().await.unwrap();
    });
    assert_eq!(store.balance("a").await, 1040);
}

async fn a_deadlock_that_ends_the_caller_s_transaction_is_reported_and_contained(store: &Store) {
    let one = |account| Posting::credit(account, Amount::new(1, "item"));
    let (a, b) = (&one("a"), &one("b"));
    store.credit("a", 1, "item").await;
    store.credit("b", 1, "item").await;
    let holds_b = &tokio::sync::Notify::new();
    as_caller!(store, |own| {
        store.db.within(&mut own, |tx| Box::pin(ledger::post(tx, a))).await.unwrap();
        // The rival has written more, so the server ends the caller's transaction and not the rival's.
        let rival = store.db.transact(|tx| {
            Box::pin(async move {
                ledger::post_all(tx, &vec![b.clone(); 50]).await?;
                holds_b.notify_one();
                ledger::post(tx, a).await
            })
        });
        let caller = async {
            holds_b.notified().await;
            store.db.within(&mut own, |tx| Box::pin(ledger::post(tx, b))).await
        };
        let (rival, caller) = tokio::join!(rival, caller);
        rival.unwrap();
        assert!(matches!(caller, Err(Error::TransactionLost)), "{caller:?}");
        for _ in 0..3 {
            assert!(
                sqlx::raw_sql("INSERT INTO own VALUES (2)").execute(&mut *own).await.is_err(),
                "it would commit by itself"
            );
        }
        own.rollback().await.unwrap();
    });
    assert_eq!((store.count("own").await, store.balance("a").await, store.balance("b").await), (0, 2, 51));
}

#[test]
fn the_example_runs() {
    let output = std::process::Command::new(program("examples/own_transaction")).output().unwrap();
    let expected = "V-1: entry 2, replayed: false\nV-1: entry 2, replayed: true\n\
                    V-2: refused: points:c1 has only 200 available\nvouchers: 1, points left: Some(200), saga: Some(Done)\n";
    assert_eq!((String::from_utf8_lossy(&output.stdout).as_ref(), output.status.code()), (expected, Some(0)));
}
