//! Makes a week of history by running the real core with its clock set back.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use evenkeel_console::limit::{self, Limit};
use evenkeel_console::{failure, history, user};
use evenkeel_core::ledger::{self, Posting};
use evenkeel_core::{Db, Result, Tx};
use evenkeel_domain::{Amount, Timestamp};
use evenkeel_orders::{points_account, stock_account};
use evenkeel_protocol::{Deed, Failure};
use evenkeel_sandbox::{Basket, CATALOGUE, Quirk, Sandbox, Service, Shoppers, Weather};

use super::shop::{Shop, TIMEOUT};
use super::staff::Operator;
use crate::workers::Workers;

const HOUR: i64 = 60;
const DAY: i64 = 24 * HOUR;
pub(super) const ACTOR: &str = "(demo)";

/// Times here are minutes before the present.
const OUTAGES: [(Service, Weather, Range<i64>); 4] = [
    (Service::Crm, Weather::Down, 3 * DAY..3 * DAY + 5 * HOUR),
    (Service::Payments, Weather::Down, 11 * HOUR..11 * HOUR + 1),
    (Service::Payments, Weather::LookupsDown, 17..58),
    (Service::Crm, Weather::Down, 0..22),
];

/// The orders that end up needing a person.
fn troubles(minutes_ago: i64) -> Vec<Vec<(Service, Quirk)>> {
    let timed_out = || vec![(Service::Payments, Quirk::ReplyAfter(TIMEOUT * 2))];
    let refused = || vec![(Service::Warehouse, Quirk::Refuse)];
    match minutes_ago {
        REFUND_REFUSED => vec![vec![(Service::Warehouse, Quirk::Refuse), (Service::Refunds, Quirk::Refuse)]],
        540 => vec![vec![(Service::Crm, Quirk::Refuse)]],
        300 => vec![vec![(Service::Payments, Quirk::Overcharge(1000))]],
        195 | 120 => vec![refused()],
        52 => vec![timed_out(), timed_out(), timed_out(), timed_out()],
        51 => vec![vec![(Service::Payments, Quirk::DropReply)]],
        50 => vec![vec![(Service::Payments, Quirk::LoseRequest)]],
        _ => Vec::new(),
    }
}

const REFUND_REFUSED: i64 = 27 * HOUR;

/// When orders come and how many: hourly, then every quarter of an hour for the last day, and then every minute.
fn waves() -> impl Iterator<Item = (i64, i64)> {
    (1..=7 * DAY).rev().filter_map(|ago| {
        let busy = (ago / HOUR % 24 - 12).abs();
        match ago {
            _ if ago <= HOUR => Some((ago, 1 + i64::from(ago % 3 == 0))),
            _ if ago <= DAY => (ago % 15 == 0).then_some((ago, 1 + busy / 3)),
            _ => (ago % HOUR == 0).then_some((ago, 5 + busy)),
        }
    })
}

pub(super) async fn make(db: &Db, sandbox: &Arc<Sandbox>, legacy: &Path) -> Result<(), Failure> {
    let started = db.now().await.map_err(failure)?;
    let present = Timestamp(started.0 - started.0 % 60_000);
    let minutes_ago = |minutes: i64| Timestamp(present.0 - minutes * 60_000);
    set_clock(db, minutes_ago(7 * DAY + 1)).await.map_err(failure)?;
    db.transact(|tx| Box::pin(stock_the_shop(tx))).await.map_err(failure)?;

    let (shop, workers) = Shop::open(db, sandbox, None).await?;
    let mut shoppers = Shoppers::new(1);
    for (ago, orders) in waves() {
        for (service, ..) in OUTAGES {
            let outage = OUTAGES.into_iter().find(|(down, _, when)| *down == service && when.contains(&ago));
            sandbox.set_weather(service, outage.map_or(Weather::Fine, |(_, weather, _)| weather));
        }
        let mut baskets: Vec<_> =
            troubles(ago).into_iter().map(|mishaps| Basket { mishaps, ..shoppers.basket() }).collect();
        baskets.extend((0..orders).map(|_| shoppers.basket()));
        if ago <= 2 {
            baskets.extend((0..6).map(|_| shoppers.unhurried_basket()));
        }
        let numbers = run_wave(&shop, &workers, minutes_ago(ago), &baskets).await.map_err(failure)?;
        if ago == REFUND_REFUSED {
            let reason = "We do not deliver there, and the customer wants the money back.";
            Operator::sign_in(&workers)
                .await?
                .take(&numbers[0], |deed| matches!(deed, Deed::Undo { .. }), reason)
                .await?;
            settle(&workers).await.map_err(failure)?;
        }
    }
    // The legacy shop's rows are as they are now, so it is watched only from here on.
    let (shop, workers) = Box::pin(Shop::open(db, sandbox, Some(legacy))).await?;
    Box::pin(super::money::go_wrong(&shop, &workers)).await?;
    set_clock(db, present).await.map_err(failure)?;
    super::bill::reconcile(&shop, &workers, present).await?;
    history::take_sample(db).await.map_err(failure)
}

async fn run_wave(shop: &Shop, workers: &Workers, at: Timestamp, baskets: &[Basket]) -> Result<Vec<String>> {
    set_clock(&shop.db, at).await?;
    let numbers = shop.place(baskets).await?;
    workers.pass().await?;
    history::take_sample(&shop.db).await?;
    settle(workers).await?;
    if baskets.iter().any(|basket| !basket.mishaps.is_empty()) {
        // The first retries are due by now.
        set_clock(&shop.db, at + Duration::from_secs(5)).await?;
        settle(workers).await?;
    }
    Ok(numbers)
}

pub(super) async fn settle(workers: &Workers) -> Result<()> {
    while workers.pass().await? > 0 {}
    Ok(())
}

async fn set_clock(db: &Db, to: Timestamp) -> Result<()> {
    db.set_clock_offset_ms(db.clock_offset_ms() + to.0 - db.now().await?.0);
    Ok(())
}

async fn stock_the_shop(tx: &mut Tx<'_>) -> Result<()> {
    let stock = CATALOGUE.iter().map(|(sku, _)| Posting::credit(stock_account(sku), Amount::new(50_000, "item")));
    let points =
        evenkeel_sandbox::customers().map(|id| Posting::credit(points_account(&id), Amount::new(20_000, "points")));
    let opening: Vec<_> = stock.chain(points).map(|posting| posting.because("opening", "opening")).collect();
    ledger::post_all(tx, &opening).await?;
    user::add_one_per_role(tx, ACTOR).await?;
    for (unit, per_order, per_day) in [("points", 500, 5000), ("item", 3, 50), ("CNY", 150_000, 1_000_000)] {
        limit::set(tx, ACTOR, &Limit { unit: unit.into(), per_order, per_day }).await?;
    }
    Ok(())
}
