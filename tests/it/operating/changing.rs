//! A configuration that changes while orders are open.

use std::time::Duration;

use evenkeel_app::config::Config;
use evenkeel_app::workers::Plan;
use evenkeel_core::saga;
use evenkeel_domain::State;
use evenkeel_orders::CHECKOUT;
use evenkeel_sandbox::Service;
use evenkeel_tests::{Shop, Store, on_every_engine, order};

on_every_engine!(
    a_checkout_that_is_changed_back_is_the_latest_again,
    stock_is_taken_once_when_it_moves_into_the_ledger
);

async fn a_checkout_that_is_changed_back_is_the_latest_again(store: &Store) {
    let mut shop = Shop::new(store).await;
    for provider in ["stock", "payments"] {
        store.later(Duration::from_secs(1));
        shop.deploy(|config| config.replace("payment = 'payments'", &format!("payment = '{provider}'"))).await;
        let latest = store.db.snapshot(|tx| Box::pin(saga::latest_definition(tx, CHECKOUT))).await.unwrap().unwrap();
        assert_eq!(latest.steps[latest.payment_step().unwrap()].remote.as_deref(), Some(provider));
    }
}

async fn stock_is_taken_once_when_it_moves_into_the_ledger(store: &Store) {
    let mut shop = Shop::configured(store, |config| config + "stock = 'stock'").await;
    shop.submit("R", &order("A")).await.unwrap();
    shop.deploy(|config| config).await;
    shop.work_after(Duration::ZERO).await;
    assert_eq!((shop.run("A").await.state, shop.booked(Service::Stock, "A").await.len()), (State::Done, 1));
    assert_eq!(shop.holdings().await, [100, 100, 4800]);
}

#[test]
fn a_name_that_would_hide_a_step_from_a_pause_is_refused() {
    for (saga, step) in [("a@b", "c"), ("a", "b@c")] {
        let text =
            format!("sagas.'{saga}' = {{ mode = 'choreographed', steps = [{{ name = '{step}', done = 'it.done' }}] }}");
        assert!(Plan::new(&Config::parse(&text).unwrap()).is_err(), "{text}");
        assert!(Plan::new(&Config::parse(&text.replace('@', "-")).unwrap()).is_ok());
    }
}
