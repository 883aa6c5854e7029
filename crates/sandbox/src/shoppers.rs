//! The customers of a tea shop.

use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::{Quirk, Service};

/// Each SKU with its price in fen.
pub const CATALOGUE: [(&str, i64); 8] = [
    ("LONGJING-100G", 12_800),
    ("OOLONG-250G", 16_800),
    ("PUER-CAKE", 23_900),
    ("JASMINE-250G", 6_900),
    ("TEAPOT-CLAY", 32_000),
    ("GAIWAN", 8_900),
    ("CUP-PAIR", 4_500),
    ("TEA-TRAY", 15_900),
];

const CUSTOMERS: std::ops::Range<u32> = 100_200..100_600;

fn customer(number: u32) -> String {
    format!("C{number}")
}

pub fn customers() -> impl Iterator<Item = String> {
    CUSTOMERS.map(customer)
}

#[derive(Debug, Clone)]
pub struct Basket {
    pub customer: String,
    /// SKU, quantity and unit price.
    pub lines: Vec<(&'static str, i64, i64)>,
    /// Each point takes one fen off the total.
    pub points: i64,
    /// What will go wrong for this order.
    pub mishaps: Vec<(Service, Quirk)>,
}

pub struct Shoppers(SmallRng);

impl Shoppers {
    pub fn new(seed: u64) -> Self {
        Self(SmallRng::seed_from_u64(seed))
    }

    /// The next order. Its mishaps, if any, are ones that automation gets over by itself.
    pub fn basket(&mut self) -> Basket {
        let random = &mut self.0;
        let count = random.random_range(1..=3);
        let items: Vec<_> = CATALOGUE.sample(random, count).collect();
        let mishap = match random.random_range(0..100) {
            0..2 => Some((Service::Payments, Quirk::Refuse)),
            2 => Some((Service::Payments, Quirk::DropReply)),
            3 => Some((Service::Payments, Quirk::PendingFor(u32::MAX))),
            4 => Some((Service::Warehouse, Quirk::DropReply)),
            5 => Some((Service::Crm, Quirk::DropReply)),
            _ => None,
        };
        Basket {
            customer: customer(random.random_range(CUSTOMERS)),
            lines: items.into_iter().map(|(sku, price)| (*sku, random.random_range(1..=2), *price)).collect(),
            points: if random.random_bool(0.4) { 100 * random.random_range(1..=8) } else { 0 },
            mishaps: mishap.into_iter().collect(),
        }
    }

    /// An order whose customer takes a while to pay, and whose parcel takes a moment to pack.
    pub fn unhurried_basket(&mut self) -> Basket {
        let mut basket = self.basket();
        if basket.mishaps.is_empty() {
            basket.mishaps.push((Service::Payments, Quirk::PendingFor(self.0.random_range(2..=6))));
            basket.mishaps.push((Service::Warehouse, Quirk::PendingFor(self.0.random_range(1..=3))));
        }
        basket
    }
}
