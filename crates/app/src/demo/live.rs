//! Keeps the demo moving while it is open: shoppers order, and now and then a service goes down.

use std::ops::Range;
use std::time::{Duration, Instant, SystemTime};

use evenkeel_sandbox::{Service, Shoppers, Weather};
use tokio_util::sync::CancellationToken;

use super::shop::Shop;

const ORDER_EVERY: Duration = Duration::from_secs(4);
const CYCLE_S: u64 = 20 * 60;
/// Seconds of each cycle. The first carries on the outage that the history ends with.
const OUTAGES: [(Service, Range<u64>); 3] =
    [(Service::Crm, 0..120), (Service::Warehouse, 420..510), (Service::Payments, 840..900)];

pub(super) async fn run(shop: Shop, stop: CancellationToken) {
    let mut shoppers = Shoppers::new(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs());
    let opened = Instant::now();
    loop {
        let second = opened.elapsed().as_secs() % CYCLE_S;
        for (service, down) in OUTAGES {
            shop.sandbox.set_weather(service, if down.contains(&second) { Weather::Down } else { Weather::Fine });
        }
        if stop.run_until_cancelled(tokio::time::sleep(ORDER_EVERY)).await.is_none() {
            return;
        }
        if let Err(error) = shop.place(&[shoppers.unhurried_basket()]).await {
            tracing::debug!(%error, "a shopper's order was not taken");
        }
    }
}
