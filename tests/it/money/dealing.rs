//! Random payments, refunds, failures and disputes, which arrive repeated and shuffled by every route, while an
//! operator takes up whatever is offered.

use std::time::Duration;

use evenkeel_protocol::{Acted, Deed};
use evenkeel_sandbox::{DisputeStatus, Service, Weather};
use evenkeel_tests::{Store, Storefront, on_every_engine};
use rand::rngs::SmallRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::oracle::truth;
use super::{Answer, refundable};

on_every_engine!(an_oracle_agrees_and_no_offer_spends_money_that_is_gone);

const ORDERS: usize = 24;
const ROUNDS: usize = 6;

struct Order {
    number: String,
    is_paid: bool,
    /// Each with its amount.
    open_disputes: Vec<(i64, i64)>,
    repairs: usize,
}

struct Table<'s> {
    shop: Storefront<'s>,
    random: SmallRng,
}

impl Table<'_> {
    /// Something happens at the provider.
    async fn deal(&mut self, order: &mut Order) {
        let (sandbox, books) = (&self.shop.sandbox, self.shop.sandbox.books());
        let payments = books.succeeded(Service::Payments, &order.number).await.unwrap();
        let payment = payments.choose(&mut self.random).unwrap();
        let cents = *[500, 1500, 1500, 5000, 5000].choose(&mut self.random).unwrap();
        match self.random.random_range(0..9) {
            0 if payments.len() < 3 => drop(self.shop.pay(&order.number).await),
            // The provider refuses what does not fit.
            1 | 2 => drop(sandbox.refund_in_portal(payment, cents).await),
            3 => {
                let latest = books.all(Service::Refunds, &order.number).await.unwrap().pop();
                if let Some(refund) = latest.filter(|refund| refund.status == "succeeded") {
                    sandbox.fail_refund(&refund).await.unwrap();
                    // A new refund makes up for one of ours only if its failure was known.
                    if !refund.reference.starts_with("portal") {
                        self.shop.call_back(&order.number).await;
                    }
                }
            }
            4 if books.disputes_of(payment).await.unwrap().is_empty() => {
                order
                    .open_disputes
                    .push((sandbox.open_dispute(payment, cents, DisputeStatus::Open).await.unwrap(), cents));
            }
            5 | 6 => {
                if let Some((dispute, cents)) = order.open_disputes.pop() {
                    // Stripe refuses to refund the rest of a payment after a part of it is lost, though that is held.
                    let is_lost = cents == Storefront::PRICE && self.random.random_bool(0.7);
                    sandbox
                        .move_dispute(dispute, if is_lost { DisputeStatus::Lost } else { DisputeStatus::Won })
                        .await
                        .unwrap();
                }
            }
            _ => {}
        }
    }

    /// Delivers a share of the order's events so far, some of them twice, in any order.
    async fn call_back(&mut self, order: &Order, share: f64) {
        let mut events = self.shop.sandbox.stripe_events(&order.number).await.unwrap();
        events.retain(|_| self.random.random_bool(share));
        events.extend(Vec::from_iter(events.iter().filter(|_| self.random.random_bool(0.2)).cloned()));
        events.shuffle(&mut self.random);
        for event in events {
            assert_eq!(self.shop.api.notify(&event).await.status, 200);
        }
    }

    /// Returns whether an offer was taken up.
    async fn act(&mut self, order: &Order) -> bool {
        let case = self.shop.case(&order.number).await;
        let moves_something = |deed: &Deed| matches!(deed, Deed::Refund { .. } | Deed::Repair { .. });
        let offers =
            Vec::from_iter(case.offers().filter(|offer| offer.refusal.is_none() && moves_something(&offer.deed)));
        let Some(offer) = offers.choose(&mut self.random) else { return false };
        let deed = match &offer.left {
            Some(left) => offer.deed.of_amount(left.value.min(*[700, 5000].choose(&mut self.random).unwrap())),
            None => offer.deed.clone(),
        };
        matches!(self.shop.operator.act(deed, offer.version).await, Acted::Applied(_))
    }
}

async fn an_oracle_agrees_and_no_offer_spends_money_that_is_gone(store: &Store) {
    let first = std::env::var("EVENKEEL_TEST_SEED").map_or(1, |seed| seed.parse().unwrap());
    let seed = first * 3 + store.engine as u64;
    let mut table =
        Table { shop: Storefront::new(store, Storefront::unprompted).await, random: SmallRng::seed_from_u64(seed) };
    let mut orders = Vec::new();
    for number in (0..ORDERS).map(|number| format!("N{number}")) {
        let status = *["pending", "cancelled", "shipped"].choose(&mut table.random).unwrap();
        table.shop.order(&number, status).await;
        table.shop.pay(&number).await;
        orders.push(Order { number, is_paid: status == "shipped", open_disputes: Vec::new(), repairs: 0 });
    }

    let mut applied = 0;
    for _ in 0..ROUNDS {
        table.shop.later(Duration::from_mins(1)).await;
        for order in &mut orders {
            table.deal(order).await;
            match table.random.random_range(0..4) {
                0 => table.call_back(order, 0.6).await,
                1 => table.shop.check(&order.number).await,
                _ => {}
            }
        }
        table.shop.later(Duration::from_secs(5)).await;
        if table.random.random_bool(0.4) {
            table.shop.hand_in_report().await;
        }
        for order in &orders {
            applied += usize::from(table.random.random_bool(0.3) && table.act(order).await);
        }
        table.shop.work().await;
        assert_eq!(table.shop.sandbox.refused_refunds(), 0, "a refund of money that is gone was sent");
        for order in &mut orders {
            let books = table.shop.sandbox.books();
            let repairs = books.events(&Storefront::case_key(&order.number)).await.unwrap().len();
            let truth = truth(books, &order.number, order.is_paid).await;
            assert!(repairs == order.repairs || truth.is_covered, "{} was repaired: {truth:?}", order.number);
            order.repairs = repairs;
        }
    }
    assert!(applied > 0);

    // The rest of the story comes by one route alone, and then the provider is asked.
    table.shop.sandbox.set_weather(Service::Payments, Weather::LookupsDown);
    let (by_callback, by_statement) = orders.split_at(ORDERS / 2);
    for order in by_callback {
        table.call_back(order, 1.0).await;
    }
    for (orders, needs_report) in [(by_callback, false), (by_statement, true)] {
        if needs_report {
            table.shop.hand_in_report().await;
        }
        table.shop.work().await;
        for Order { number, is_paid, .. } in orders {
            let money = table.shop.case(number).await.money.unwrap();
            let truth = truth(table.shop.sandbox.books(), number, *is_paid).await;
            assert_eq!(money.held[0].value, truth.held, "{number}: {money:#?}");
        }
    }
    table.shop.sandbox.set_weather(Service::Payments, Weather::Fine);
    table.shop.later(Duration::from_mins(20)).await;
    for order in &orders {
        table.shop.check(&order.number).await;
    }
    table.shop.work().await;
    for Order { number, is_paid, .. } in &orders {
        let (case, truth) = (table.shop.case(number).await, truth(table.shop.sandbox.books(), number, *is_paid).await);
        let findings = Answer::of(&table.shop.operator, &case.key).await.findings;
        let (money, at_risk) = (case.money.as_ref().unwrap(), findings.iter().map(|(.., cents)| cents).sum());
        assert_eq!(
            (money.held[0].value, refundable(&case), at_risk),
            (truth.held, truth.refundable, truth.at_risk),
            "{number}: {findings:?} {money:#?}"
        );
    }
    table.shop.finish().await;
}
