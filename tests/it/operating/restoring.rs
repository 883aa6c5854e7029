//! The steps of `docs/backups.md`, with remotes that have gone on since the backup.

use std::fs;
use std::time::Duration;

use evenkeel_core::saga;
use evenkeel_domain::{Cause, State};
use evenkeel_orders::CHECKOUT;
use evenkeel_sandbox::Quirk;
use evenkeel_sandbox::Service::{Payments, Warehouse};
use evenkeel_tests::bill::{bill, differences, payment, refund};
use evenkeel_tests::{Api, Shop, Store, TOTAL, config, dump, on_every_engine, order, run, workers};
use serde_json::json;

on_every_engine!(a_restored_database_catches_up_with_its_remotes_and_charges_nobody_twice);

async fn a_restored_database_catches_up_with_its_remotes_and_charges_nobody_twice(lost: &Store) {
    let (shop, backup) = (Shop::new(lost).await, lost.folder().join("backup.sql"));
    shop.place("refunded", &[]).await;
    shop.place("pending", &[(Payments, Quirk::PendingFor(1))]).await;
    shop.submit("R", &order("queued")).await.unwrap();
    fs::write(&backup, dump(&lost.url).await).unwrap();

    shop.place("forgotten", &[]).await;
    Api::of(&shop).await.post("/v1/orders/refunded/refunds", "K", json!({"amount": 500})).await;
    shop.retry().await;
    shop.retry().await;
    assert_eq!(lost.count("ek_sagas WHERE state <> 'done'").await, 0);
    run(lost, "limit set points --per-order 1 --per-day 1").await;
    let head = run(lost, "verify").await.1.rsplit(' ').next().unwrap().trim().to_owned();
    let (at, mut rows) = (lost.db.now().await.unwrap().0, Vec::new());
    for order_no in ["refunded", "pending", "queued", "forgotten"] {
        rows.push(payment(&shop.run(order_no).await.reference(2).0, TOTAL, at));
    }
    let forgotten = rows[3].out_trade_no.clone();
    rows.push(refund(&rows[0].out_trade_no, 500, at));

    let store = &Store::restored(lost.engine, &backup).await;
    fs::write(store.folder().join("bill.csv"), bill(rows)).unwrap();
    fs::write(store.folder().join("evenkeel.toml"), config(&shop.sandbox)).unwrap();
    assert_eq!((run(store, "verify").await.0, run(store, &format!("verify --head {head}")).await.0), (0, 1));
    assert_eq!(run(store, "pause --all").await.1.matches("(command line)").count(), 4);
    let workers = workers(store, &config(&shop.sandbox)).await;
    let work = async || {
        store.later(Duration::from_mins(11));
        while workers.pass().await.unwrap() > 0 {}
    };
    let state =
        async |key| store.db.snapshot(|tx| Box::pin(saga::find(tx, CHECKOUT, key))).await.unwrap().unwrap().state;
    assert_eq!(run(store, "reconcile bill.csv --remote payments").await.0, 1);
    work().await;
    assert_eq!(
        [state("pending").await, state("queued").await],
        [State::Waiting; 2],
        "nothing is called while it is paused"
    );

    assert_eq!(run(store, "resume nobody").await.0, 2);
    assert!(!run(store, "resume --all").await.1.contains("(command line)"));
    work().await;
    work().await;
    for order_no in ["pending", "queued"] {
        assert_eq!(state(order_no).await, State::Done);
        assert_eq!([shop.booked(Payments, order_no).await, shop.booked(Warehouse, order_no).await], [[TOTAL]; 2]);
    }
    store.later(Duration::from_hours(1));
    work().await;
    let left = [(forgotten, Cause::Orphaned, TOTAL), ("refunded".into(), Cause::RefundedThere, 500)];
    assert_eq!(differences(store).await, left);
    store.assert_sound().await;
}
