//! The clients: they buy, repeat themselves, cancel and ask for refunds, and write down what they are told.

use std::time::Duration;

use evenkeel_checker::{Answer, Credit, Purchase};
use evenkeel_sandbox::{Quirk, Service};
use evenkeel_tests::script;
use futures_util::future::join_all;
use rand::RngExt;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::sleep;

use crate::provider::News;
use crate::world::World;

const SKUS: u32 = 20;
const CUSTOMERS: u32 = 20;
/// One order in ten wants it, and it is restocked for half of them.
const SCARCE: &str = "SCARCE";
const RESTOCK_EVERY: usize = 100;

enum Afterwards {
    Nothing,
    Cancel(Duration),
    /// Asked for at the same moment. Together they may be more than was paid.
    Refunds([i64; 2]),
}

pub struct Plan {
    number: usize,
    purchase: Purchase,
    body: Value,
    /// How often it is sent at once, and whether once more after its answer.
    copies: (usize, bool),
    mishaps: Vec<(Service, Quirk)>,
    news: News,
    afterwards: Afterwards,
}

pub async fn stock_up(world: &World, orders: usize) {
    let stock = (0..SKUS).map(|sku| (format!("stock:{sku}"), orders as i64 * 6, "item"));
    // Towards the end, the points run out too.
    let points = (0..CUSTOMERS).map(|customer| (format!("points:{customer}"), orders as i64 * 3 / 4, "points"));
    for (account, amount, unit) in stock.chain(points) {
        credit(world, &account.clone(), account, amount, unit).await;
    }
}

async fn credit(world: &World, key: &str, account: String, amount: i64, unit: &str) {
    let answer =
        world.post(&format!("/v1/accounts/{account}/credits"), key, &json!({"amount": amount, "unit": unit})).await;
    assert!(matches!(answer, Answer::Accepted(_)), "a credit was answered {answer:?}");
    world.journal.lock().unwrap().credits.push(Credit { account, amount });
}

fn mishap(random: &mut SmallRng, service: Service) -> Option<(Service, Quirk)> {
    // The calls' timeout is a second, so some of these arrive after their retry, or after their cancellation.
    let delay = Duration::from_millis(random.random_range(300..4000));
    let quirk = match random.random_range(0..if service == Service::Refunds { 20 } else { 100 }) {
        0 => Quirk::Refuse,
        1..3 => Quirk::DropReply,
        3 => Quirk::LoseRequest,
        4..6 => Quirk::ReplyAfter(delay),
        6..8 => Quirk::ArriveAfter(delay),
        8 if service != Service::Crm => Quirk::PendingFor(2),
        9 if service == Service::Payments => *[Quirk::PendingFor(u32::MAX), Quirk::Overcharge(1)].choose(random)?,
        _ => return None,
    };
    Some((service, quirk))
}

impl Plan {
    pub fn draw(random: &mut SmallRng, number: usize) -> Self {
        let (key, customer) = (format!("request-{number}"), random.random_range(0..CUSTOMERS).to_string());
        let mut lines = Vec::from_iter(
            (0..random.random_range(1..=2))
                .map(|_| (random.random_range(0..SKUS).to_string(), random.random_range(1..=3))),
        );
        lines.extend(random.random_bool(0.1).then(|| (SCARCE.into(), 1_i64)));
        let (price, points) = (random.random_range(100..10_000), i64::from(random.random_bool(0.2)) * 100);
        let total = lines.iter().map(|(_, quantity)| quantity * price).sum();
        let mut takes = Vec::from_iter(lines.iter().map(|(sku, quantity)| (format!("stock:{sku}"), *quantity)));
        takes.extend((points > 0).then(|| (format!("points:{customer}"), points)));
        let may_be_refused = points > 0 || lines.iter().any(|(sku, _)| sku == SCARCE);
        // An order without a number of its own has only its request's key to keep it from being made twice.
        let order_no = random.random_bool(0.8).then(|| format!("N{number}"));
        let lines = lines.iter().map(|(sku, quantity)| json!({"sku": sku, "quantity": quantity, "unit_price": price}));
        let body = json!({"order_no": order_no, "customer": customer, "currency": "CNY", "points": points, "lines": Vec::from_iter(lines)});
        let services = [Service::Payments, Service::Refunds, Service::Warehouse, Service::Crm];
        Self {
            number,
            purchase: Purchase {
                key,
                total,
                takes,
                may_be_refused,
                is_noted: random.random_bool(0.05),
                ..Purchase::default()
            },
            body,
            copies: (1 + usize::from(random.random_bool(0.05)), random.random_bool(0.05)),
            mishaps: services.into_iter().filter_map(|service| mishap(random, service)).collect(),
            news: News::draw(random),
            afterwards: match random.random_range(0..100) {
                0..5 => Afterwards::Cancel(Duration::from_millis(1 << random.random_range(0..11))),
                5..10 => {
                    let amount = random.random_range(1..total - 1);
                    Afterwards::Refunds([amount, amount + 1])
                }
                _ => Afterwards::Nothing,
            },
        }
    }

    /// `waiting` is dropped when the order has its first answer.
    pub async fn carry_out(self, world: &World, waiting: OwnedSemaphorePermit) {
        let Self { number, mut purchase, body, copies: (at_once, again), mishaps, news, afterwards } = self;
        if number % RESTOCK_EVERY == 0 {
            credit(world, &format!("restock-{number}"), format!("stock:{SCARCE}"), RESTOCK_EVERY as i64 / 20, "item")
                .await;
        }
        for (service, quirk) in &mishaps {
            body["order_no"].as_str().inspect(|order_no| world.sandbox.set_quirk(*service, order_no, *quirk));
        }
        let key = &purchase.key.clone();
        let submit = || world.post("/v1/orders", key, &body);
        purchase.answers = join_all((0..at_once).map(|_| submit())).await;
        drop(waiting);
        if again {
            purchase.repeat = Some(submit().await);
        }
        if let Answer::Accepted(order_no) = &purchase.answers[0].clone() {
            let note =
                format!("INSERT INTO ek_outbox (topic, subject, payload) VALUES ('order.noted', '{order_no}', '{{}}')");
            purchase.is_noted = purchase.is_noted && script(&world.url, note).await.is_ok();
            let never_pays = mishaps.contains(&(Service::Payments, Quirk::PendingFor(u32::MAX)));
            tokio::join!(news.tell(world, order_no, never_pays), afterwards.ask(world, order_no, &mut purchase));
        } else {
            purchase.is_noted = false;
        }
        world.journal.lock().unwrap().purchases.push(purchase);
    }
}

impl Afterwards {
    async fn ask(self, world: &World, order_no: &str, purchase: &mut Purchase) {
        match self {
            Self::Nothing => {}
            Self::Cancel(after) => {
                sleep(after).await;
                purchase.cancellation =
                    Some(world.post(&format!("/v1/orders/{order_no}/cancel"), order_no, &json!({})).await);
            }
            Self::Refunds(amounts) => {
                world.follow(order_no, |order| order["paid"] != 0).await;
                let refund = async |amount: i64| {
                    let (path, key) = (format!("/v1/orders/{order_no}/refunds"), format!("{order_no}-{amount}"));
                    (amount, world.post(&path, &key, &json!({"amount": amount, "reason": "it was late"})).await)
                };
                purchase.refunds = join_all(amounts.map(refund)).await;
            }
        }
    }
}
