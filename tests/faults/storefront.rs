//! A watched shop that is paid through Stripe. Its staff refund in the portal and banks dispute, while the operators
//! refund and repair.

use std::path::Path;
use std::time::Duration;

use evenkeel_checker::Sale;
use evenkeel_domain::Timestamp;
use evenkeel_sandbox::{DisputeStatus, NewPayment, Operation, Sandbox};
use evenkeel_tests::{Api, Storefront, script};
use rand::rngs::SmallRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use crate::caller::is_final;
use crate::world::World;

const REMOTE: &str = "cards";

pub struct Watched {
    pub sandbox: Sandbox,
    pub url: String,
}

impl Watched {
    pub async fn start(folder: &Path) -> Self {
        let url = format!("sqlite:{}/storefront.db", folder.display());
        std::fs::File::create(folder.join("storefront.db")).unwrap();
        script(&url, format!("PRAGMA journal_mode = WAL; {}", Storefront::SCHEMA)).await.unwrap();
        Self { sandbox: Sandbox::start(&folder.join("stripe.db")).await.unwrap(), url }
    }

    /// A reading that a killed worker had begun is taken over after some multiple of the timeout.
    pub fn config(&self) -> String {
        Storefront::config(&self.sandbox, REMOTE, &self.url).replace("timeout = '30s'", "timeout = '2s'\nevery = '1s'")
    }

    /// Marks an order as paid whenever a repair of it has come.
    pub async fn carry_out_repairs(&self, folder: &Path, stop: &CancellationToken) {
        let update = format!(
            "ATTACH '{}/stripe.db' AS crm;
             UPDATE sale SET status = 'paid' WHERE status IN ('pending', 'cancelled')
                AND '@shop/sale/' || number IN (SELECT subject FROM crm.events)",
            folder.display()
        );
        while !stop.is_cancelled() {
            script(&self.url, update.clone()).await.unwrap();
            sleep(Duration::from_millis(500)).await;
        }
    }
}

/// One order, from its payment to what becomes of that.
pub async fn sell(world: &World, number: usize, seed: u64) {
    let (mut random, order, sandbox) = (SmallRng::seed_from_u64(seed), format!("W{number}"), &world.watched.sandbox);
    let is_another_store_s = random.random_bool(0.1);
    let mut payment = Storefront::payment(&order);
    payment.metadata[1].1 = if is_another_store_s { "theirs" } else { "ours" }.into();
    let paid = sandbox.pay(payment.clone()).await.unwrap();
    if random.random_bool(0.2) {
        sandbox.pay(NewPayment { reference: format!("{order} again"), ..payment }).await.unwrap();
    }
    let is_spoilt = random.random_bool(0.3);
    if is_spoilt {
        spoil(world, &mut random, &paid).await;
    }
    let status =
        if is_another_store_s { "pending" } else { ["pending", "cancelled", "shipped"].choose(&mut random).unwrap() };
    let now = Timestamp(std::time::UNIX_EPOCH.elapsed().unwrap().as_millis() as i64 - 60_000);
    script(&world.watched.url, Storefront::insert(&order, status, now)).await.unwrap();
    world.journal.lock().unwrap().sales.insert(order.clone(), Sale { is_another_store_s, ..Sale::default() });
    call_back(world, &mut random, &order, 0.5).await;
    if !is_spoilt && random.random_bool(0.4) {
        sleep(Duration::from_millis(random.random_range(0..6000))).await;
        world.journal.lock().unwrap().sales.get_mut(&order).unwrap().has_changed_late = true;
        spoil(world, &mut random, &paid).await;
    }
    // Stripe sends an event again until it is acknowledged.
    call_back(world, &mut random, &order, 1.0).await;
}

async fn spoil(world: &World, random: &mut SmallRng, payment: &Operation) {
    let sandbox = &world.watched.sandbox;
    if random.random_bool(0.6) {
        // It is refused if the operators were first.
        if sandbox.refund_in_portal(payment, *[1500, Storefront::PRICE].choose(random).unwrap()).await.is_ok() {
            world.count("portal refunds");
        }
    } else {
        let dispute = sandbox.open_dispute(payment, Storefront::PRICE, DisputeStatus::Open).await.unwrap();
        if random.random() {
            sandbox.move_dispute(dispute, DisputeStatus::Lost).await.unwrap();
        }
        world.count("disputes");
    }
}

async fn call_back(world: &World, random: &mut SmallRng, order: &str, share: f64) {
    let mut places = Vec::from_iter(0..world.watched.sandbox.stripe_events(order).await.unwrap().len());
    places.retain(|_| random.random_bool(share));
    places.shuffle(random);
    for place in places {
        let event = &world.watched.sandbox.stripe_events(order).await.unwrap()[place];
        let reply = world.insist(|api: &Api| api.notification(REMOTE, event), is_final).await;
        assert_eq!(reply.status, 200, "an event was answered {}", reply.body);
        world.count("events from Stripe");
    }
}
