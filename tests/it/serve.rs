//! `evenkeel serve` and `evenkeel demo`, as real processes.

use std::time::Duration;

use evenkeel_sandbox::{Quirk, Service};
use evenkeel_tests::{Api, Cut, Server, Shop, Store, Wire, config, eventually, on_servers, order, program};
use futures_util::future::join_all;
use serde_json::json;
use tokio::process::Command;

on_servers!(
    servers_share_a_database_ride_out_its_absence_and_stop_cleanly,
    a_commit_that_is_not_confirmed_is_a_503_that_a_repeat_settles
);

async fn servers_share_a_database_ride_out_its_absence_and_stop_cleanly(store: &Store) {
    let (shop, wire) = (Shop::new(store).await, Wire::to(store).await);
    let config = config(&shop.sandbox) + "[workers]\nlease = '2s'";
    let servers = [
        Server::start(store.folder(), &wire.url, &config).await,
        Server::start(store.folder(), &wire.url, &config).await,
    ];
    let submit = async |n: usize| {
        let replies = join_all(
            servers
                .iter()
                .map(async |it| it.api.post("/v1/orders", &format!("K{n}"), json!(order(&format!("A{n}")))).await),
        )
        .await;
        assert!(
            replies.iter().all(|reply| reply.status == 201) && replies[0].is_replay() != replies[1].is_replay(),
            "{replies:?}"
        );
    };
    join_all((0..10).map(submit)).await;
    wire.set_up(false);
    let refused = servers[0].api.post("/v1/orders", "K10", json!(order("A10"))).await;
    assert_eq!((refused.problem(), refused.headers.contains_key("retry-after")), ((503, "unavailable"), true));
    assert_eq!((servers[1].api.get("/readyz").await.status, servers[1].api.get("/healthz").await.status), (503, 200));
    wire.set_up(true);
    join_all((10..20).map(submit)).await;

    eventually("every order is done", async || store.count("ek_sagas WHERE state = 'done'").await == 20).await;
    for n in 0..20 {
        assert_eq!(shop.booked(Service::Payments, &format!("A{n}")).await, [16_800]);
    }
    // They are stopped in the middle of a call to the provider, and of a request that waits for it.
    shop.sandbox.set_quirk(Service::Payments, "A20", Quirk::ReplyAfter(Duration::from_millis(700)));
    submit(20).await;
    let api = servers[0].api.clone();
    let stopped = async {
        eventually("the provider is called", async || !shop.booked(Service::Payments, "A20").await.is_empty()).await;
        tokio::time::sleep(Duration::from_millis(200)).await;
        join_all(servers.map(Server::terminate)).await
    };
    let (waited, exits) = tokio::join!(api.get("/v1/orders/A20?wait=30s"), stopped);
    assert_eq!((waited.status, exits, store.balance("paid:A20").await), (200, vec![Some(0), Some(0)], 16_800));
}

async fn a_commit_that_is_not_confirmed_is_a_503_that_a_repeat_settles(store: &Store) {
    let wire = Wire::to(store).await;
    let cut_off = Store::at(wire.url.clone()).await;
    let api = Api::of(&Shop::new(&cut_off).await).await;
    wire.cut_next_commit(Cut::Reply);
    assert_eq!(api.post("/v1/orders", "K", json!(order("A"))).await.problem(), (503, "outcome_unknown"));
    assert!(api.post("/v1/orders", "K", json!(order("A"))).await.is_replay());
    assert_eq!(store.count("ek_orders").await, 1);
}

#[tokio::test]
async fn the_demo_serves_its_own_shop_and_no_other_database_and_needs_no_certificates() {
    let home = tempfile::TempDir::new().unwrap();
    let elsewhere = home.path().join("real.db");
    let mut command = Command::new(program("evenkeel"));
    command
        .arg("demo")
        .envs([("SSL_CERT_FILE", "/dev/null"), ("SSL_CERT_DIR", "/dev/null")])
        .env("EVENKEEL_HOME", home.path())
        .env("EVENKEEL_DATABASE_URL", format!("sqlite:{}", elsewhere.display()));
    let mut server = Server::run(&mut command).await;
    server.api.token = "demo".into();
    let body = json!({"order_no": "A-1", "customer": "c1", "currency": "CNY", "lines": [{"sku": "GAIWAN", "quantity": 2, "unit_price": 8900}]});
    assert_eq!(server.api.post("/v1/orders", "K", body).await.status, 201);
    eventually("it is done", async || server.api.order("A-1").await == ("done".into(), 17_800, 0)).await;
    assert_eq!((server.terminate().await, elsewhere.exists()), (Some(0), false));
}
