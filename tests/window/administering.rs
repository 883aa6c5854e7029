//! An admin's forms, and pausing a destination.

use std::time::Duration;

use evenkeel_domain::State;
use evenkeel_protocol::{Role, ask};
use evenkeel_sandbox::Service;
use evenkeel_tests::{PASSWORD, Screen, Staff, eventually, order};

use crate::office::{Office, postgres};

#[tokio::test(flavor = "multi_thread")]
async fn an_admin_sets_the_policy_and_adds_an_operator_who_pauses_a_remote() {
    let (screen, store) = (Screen::take().await, postgres().await);
    let office = Office::open(&store, |config| config).await;
    let window = office.app(&screen, "admin-1").await;
    for button in ["Settings", "Users"] {
        window.click(button).await;
    }
    window.fill("user", "Night-Shift").await;
    window.choose("role", "Operator").await;
    window.fill("password", "too short\n").await;
    window.find("//*[@role = 'alert' and contains(., '12')]").await;
    window.fill("password", &format!("{PASSWORD}\n")).await;
    window.find("//tr[contains(., 'night-shift') and contains(., 'Operator')]").await;

    window.click("Limits").await;
    for (name, text) in [("unit", "usd"), ("per-order", "49.50"), ("per-day", "1,200\n")] {
        window.fill(name, text).await;
    }
    window.find("//tr[contains(., '49.50') and contains(., '1,200.00')]").await;
    window.click("Thresholds").await;
    window.choose("place", "pending").await;
    window.fill("minutes", "45\n").await;
    window.find("//tr[contains(., 'while it is pending') and contains(., '45')]").await;
    window.click("Alerts").await;
    window.fill("backlog", "250\n").await;
    window.sees("Saved.").await;
    window.fill("unit", "cny").await;
    window.fill("amount", "5000\n").await;
    window.sees("¥5,000.00").await;
    window.inspect("settings-alerts-saved").await;
    window.close().await;

    let settings = Staff::new(&store.db, Role::Admin).await.ask(ask::GetSettings).await.unwrap();
    let limit = settings.limits.iter().find(|limit| limit.unit == "USD").unwrap();
    let (threshold, alerts) = (&settings.policy.thresholds[0], &settings.policy.alerts);
    assert_eq!((limit.per_order, limit.per_day), (4950, 120_000));
    assert_eq!((threshold.minutes, threshold.pending), (45, true));
    assert_eq!((alerts.backlog, alerts.at_risk[0].value), (Some(250), 500_000));

    let window = office.browser(&screen, "night-shift", "").await;
    window.click("Operations").await;
    window.click_at("//tr[contains(., 'warehouse')]//button[. = 'Pause…']").await;
    window.confirm("Confirm").await;
    window.click("Close").await;
    window.click("Overview").await;
    window.sees("Nothing is being sent to: warehouse.").await;
    window.click("Operations").await;
    office.shop.submit("request", &order("A-1")).await.unwrap();
    eventually("it is paid", async || office.shop.booked(Service::Payments, "A-1").await == [16_800]).await;
    tokio::time::sleep(Duration::from_secs(3)).await;
    assert_eq!(office.shop.booked(Service::Warehouse, "A-1").await.len(), 0);
    window.inspect("operations-paused").await;
    window.click("Resume").await;
    window.confirm("Confirm").await;
    office.comes_to("A-1", State::Done).await;
    window.close().await;
    office.close().await;
    store.finish().await;
}
