//! Orders that are submitted at the same moment share a transaction, and get the answers that they would get alone.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use evenkeel_core::ledger::{self, Posting};
use evenkeel_core::request::Reply;
use evenkeel_core::{Db, Engine, Error, Result};
use evenkeel_domain::{Amount, Refusal};
use evenkeel_orders::{Checkout, Line, NewOrder, Orders, Submitted};
use evenkeel_tests::{Cut, Shop, Store, Wire, on_engines, on_every_engine, order, refusal, submission};
use futures_util::future::join_all;

on_every_engine!(a_crowd_takes_few_commits_and_is_stored_whole, a_repeat_or_a_refusal_spoils_nothing_for_the_others);
on_engines!([postgres Postgres]: a_locked_sku_holds_up_only_its_own_buyers);

async fn orders_on(db: &Db) -> Orders {
    Orders::new(db, Checkout::new("payments", "warehouse")).await.unwrap()
}

fn crowd(size: usize) -> Vec<(String, NewOrder)> {
    (0..size).map(|n| (format!("R{n}"), NewOrder { points: 1, ..order(&format!("A{n}")) })).collect()
}

fn only(sku: &str, order_no: &str) -> NewOrder {
    NewOrder { points: 0, lines: vec![Line { sku: sku.into(), quantity: 1, unit_price: 1 }], ..order(order_no) }
}

async fn submit_all(orders: &Orders, crowd: &[(String, NewOrder)]) -> Vec<Result<Reply<Submitted>>> {
    join_all(crowd.iter().map(async |(key, order)| orders.submit(&submission(key, order)).await)).await
}

fn placed(order_no: &str, replayed: bool) -> Reply<Submitted> {
    Reply { result: Submitted { order_no: order_no.into() }, replayed }
}

async fn a_crowd_takes_few_commits_and_is_stored_whole(store: &Store) {
    // They share no lock, whose wait could end a group on a busy machine.
    let crowd = Vec::from_iter((0..100).map(|n| (format!("R{n}"), only(&n.to_string(), &format!("A{n}")))));
    let stock = &Vec::from_iter((0..100).map(|n| Posting::credit(format!("stock:{n}"), Amount::new(1, "item"))));
    store.db.transact(|tx| Box::pin(ledger::post_all(tx, stock))).await.unwrap();
    let commits = Arc::new(AtomicUsize::new(0));
    let counter = commits.clone();
    let db = store.db.observed(move |sql| _ = counter.fetch_add((sql.text == "COMMIT").into(), Ordering::Relaxed));
    for (n, reply) in submit_all(&orders_on(&db).await, &crowd).await.into_iter().enumerate() {
        assert_eq!(reply.unwrap(), placed(&format!("A{n}"), false));
    }
    assert!(commits.load(Ordering::Relaxed) < 50, "{commits:?}");
    let rows = join_all(["ek_sagas", "ek_outbox", "ek_entries WHERE amount < 0"].map(|from| store.count(from))).await;
    assert_eq!((rows, store.count("ek_accounts WHERE balance = 0").await), (vec![100; 3], 100));
}

async fn a_repeat_or_a_refusal_spoils_nothing_for_the_others(store: &Store) {
    let (shop, mut crowd) = (Shop::new(store).await, crowd(10));
    shop.submit("old", &only("TEA", "O")).await.unwrap();
    let odd =
        [("old", only("TEA", "O")), ("old", only("POT", "O")), ("taken", only("TEA", "O")), ("out", only("CUP", "C"))];
    crowd.extend(odd.map(|(key, order)| (key.into(), order)));
    let mut replies = submit_all(shop.orders(), &crowd).await.into_iter();
    for n in 0..10 {
        assert_eq!(replies.next().unwrap().unwrap(), placed(&format!("A{n}"), false));
    }
    assert_eq!(replies.next().unwrap().unwrap(), placed("O", true));
    let sold_out = Refusal::InsufficientBalance { account: "stock:CUP".into(), available: 0 };
    assert_eq!(
        Vec::from_iter(replies.map(refusal)),
        [Refusal::KeyReused, Refusal::AlreadyExists { key: "O".into() }, sold_out]
    );
    assert_eq!((store.count("ek_requests").await, shop.holdings().await), (11, [79, 90, 4990]));
}

/// On one thread, so that the group cannot begin before all have joined it.
#[tokio::test]
async fn every_member_of_a_group_whose_commit_is_cut_hears_that_it_is_unknown() {
    for engine in [Engine::Postgres, Engine::MySql] {
        let store = Store::new(engine).await;
        let (shop, wire, mut crowd) = (Shop::new(&store).await, Wire::to(&store).await, crowd(10));
        let orders = orders_on(&Db::open(&wire.url).await.unwrap()).await;
        // The two that go ahead of the group never commit.
        crowd.splice(..2, ["X", "Y"].map(|key| (key.into(), only("CUP", key))));
        wire.cut_next_commit(Cut::Reply);
        let replies = submit_all(&orders, &crowd).await;
        assert!(replies[2..].iter().all(|reply| matches!(reply, Err(Error::CommitUnknown(_)))), "{replies:?}");
        assert!(submit_all(&orders, &crowd[2..]).await.into_iter().all(|reply| reply.unwrap().replayed));
        assert_eq!(shop.holdings().await, [84, 92, 4992]);
        drop(shop);
        store.finish().await;
    }
}

async fn a_locked_sku_holds_up_only_its_own_buyers(store: &Store) {
    let (shop, restock) = (Shop::new(store).await, &Posting::credit("stock:POT", Amount::new(1, "item")));
    let (locked, served) = (&tokio::sync::Notify::new(), &tokio::sync::Notify::new());
    let hold = store.db.transact(|tx| {
        Box::pin(async move {
            ledger::post(tx, restock).await?;
            locked.notify_one();
            served.notified().await;
            Ok(())
        })
    });
    let [pots, teas] =
        ["POT", "TEA"].map(|sku| [0, 1, 2].map(|n| (format!("{sku}{n}"), only(sku, &format!("{sku}{n}")))));
    let buy = async {
        locked.notified().await;
        let (began, orders) = (Instant::now(), shop.orders());
        let teas = async { (submit_all(orders, &teas).await, began.elapsed(), served.notify_one()) };
        tokio::join!(biased; submit_all(orders, &pots), teas)
    };
    let (held, (pots, (teas, waited, ()))) = tokio::join!(hold, buy);
    assert!(held.is_ok() && pots.iter().chain(&teas).all(Result::is_ok));
    assert!(waited < Duration::from_secs(4), "they waited for the lock's own limit: {waited:?}");
}
