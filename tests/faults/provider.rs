//! The provider's callbacks, which come repeated, late and out of order, and its payments that land after their close.

use std::time::Duration;

use evenkeel_sandbox::{Operation, Service};
use evenkeel_tests::Api;
use futures_util::future::join_all;
use rand::RngExt;
use rand::rngs::SmallRng;
use serde_json::json;
use tokio::time::sleep;

use crate::caller::is_final;
use crate::world::World;

pub struct News {
    /// For each callback: when it is written, and how long it is then on its way.
    callbacks: Vec<[Duration; 2]>,
    pays_late: bool,
}

impl News {
    pub fn draw(random: &mut SmallRng) -> Self {
        let (count, pays_late) =
            (if random.random_bool(0.15) { random.random_range(1..=3) } else { 0 }, random.random());
        let mut moment = || Duration::from_millis(1 << random.random_range(4..12));
        Self { callbacks: (0..count).map(|_| [moment(), moment()]).collect(), pays_late }
    }

    pub async fn tell(self, world: &World, order_no: &str, never_pays: bool) {
        let books = world.sandbox.books();
        let payment = async || books.all(Service::Payments, order_no).await.unwrap().pop();
        let callback = async |[written, on_its_way]: [Duration; 2]| {
            sleep(written).await;
            if let Some(payment) = payment().await {
                sleep(on_its_way).await;
                call_back(world, &payment).await;
            }
        };
        join_all(self.callbacks.into_iter().map(callback)).await;
        if never_pays && self.pays_late && world.follow(order_no, |_| false).await["state"] == "undone" {
            books.decide(Service::Payments, order_no, "succeeded").await.unwrap();
            if let Some(payment) = payment().await {
                world.count("payments after their close");
                tokio::join!(call_back(world, &payment), call_back(world, &payment));
            }
        }
    }
}

async fn call_back(world: &World, payment: &Operation) {
    let Operation { reference, status, amount, currency, .. } = payment;
    let body = &json!({"reference": reference, "status": status, "id": payment.number(), "amount": amount, "currency": currency});
    let reply = world.insist(|api: &Api| api.callback("payments", world.sandbox.secret(), 0, body), is_final).await;
    assert_eq!(reply.status, 200, "a callback was answered {}", reply.body);
    world.count("callbacks");
}
