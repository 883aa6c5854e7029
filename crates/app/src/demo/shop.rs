//! The demo's storefront: it turns shoppers' baskets into orders.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use chrono::{Datelike, Timelike};
use evenkeel_core::{Db, Result, Trace, id};
use evenkeel_domain::Timestamp;
use evenkeel_orders::{Adjustment, Line, NewOrder, Orders, Submission};
use evenkeel_protocol::Failure;
use evenkeel_sandbox::{Basket, Sandbox, Service};

use crate::config::Config;
use crate::workers::{Plan, Workers};

pub(super) const TIMEOUT: Duration = Duration::from_secs(1);

const LEGACY_SOURCE: &str = include_str!("../../../../examples/legacy-shop/source.toml");

pub(super) struct Shop {
    pub db: Db,
    pub sandbox: Arc<Sandbox>,
    pub orders: Orders,
}

impl Shop {
    /// The shop and its workers, from a configuration like any other shop's. With its file, they watch the legacy shop.
    pub async fn open(db: &Db, sandbox: &Arc<Sandbox>, legacy: Option<&Path>) -> Result<(Self, Workers), Failure> {
        let remote = |name, service, give_up_after| {
            let (url, secret, seconds) = (sandbox.url(service), sandbox.secret(), TIMEOUT.as_secs());
            format!(
                "remotes.{name} = {{ kind = 'http', url = '{url}', secret = '{secret}', timeout = '{seconds}s', \
                 give_up_after = '{give_up_after}' }}"
            )
        };
        let watching = |file: &Path| {
            let url = toml::Value::from(format!("sqlite:{}", file.display()));
            LEGACY_SOURCE.replace("url_env = \"LEGACY_DATABASE_URL\"", &format!("url = {url}\nevery = '3s'"))
        };
        let config = [
            remote("payments", Service::Payments, "30m"),
            remote("warehouse", Service::Warehouse, "30m"),
            remote("crm", Service::Crm, "24h"),
            remote("legacy", Service::Legacy, "24h"),
            "checkout = { payment = 'payments', fulfilment = 'warehouse' }".into(),
            "subscriptions = [{ remote = 'crm', topics = ['order.paid', 'order.refunded', 'order.cancelled'] }]".into(),
            legacy.map(watching).unwrap_or_default(),
        ];
        let plan =
            Config::parse(&config.join("\n")).and_then(|config| Plan::new(&config)).map_err(Failure::internal)?;
        let workers = Workers::new(db, plan).await.map_err(Failure::internal)?;
        let orders = workers.flows().orders().ok_or_else(|| Failure::internal("the demo has no checkout"))?.clone();
        Ok((Self { db: db.clone(), sandbox: sandbox.clone(), orders }, workers))
    }

    /// Submits baskets in one transaction, and returns their order numbers.
    pub async fn place(&self, baskets: &[Basket]) -> Result<Vec<String>> {
        self.db
            .transact(|tx| {
                Box::pin(async move {
                    let mut numbers = Vec::new();
                    for (basket, later) in baskets.iter().zip(0..) {
                        let order_no = order_number(tx.now() + Duration::from_secs(later));
                        for (service, quirk) in &basket.mishaps {
                            self.sandbox.set_quirk(*service, &order_no, *quirk);
                        }
                        let (request, order) = (&format!("R{}", id::random(12)), &new_order(&order_no, basket));
                        self.orders
                            .submit_in(tx, &Submission { source: "storefront", request, order, trace: trace() })
                            .await?;
                        numbers.push(order_no);
                    }
                    Ok(numbers)
                })
            })
            .await
    }
}

/// The day, and the second of that day.
fn order_number(at: Timestamp) -> String {
    let at = chrono::DateTime::from_timestamp_millis(at.0).unwrap_or_default();
    format!("{}{:02}{:02}-{:05}", at.year(), at.month(), at.day(), at.num_seconds_from_midnight())
}

fn trace() -> Trace {
    let hex = id::sha256(id::random(25));
    Trace { correlation_id: None, traceparent: Some(format!("00-{}-{}-01", &hex[..32], &hex[32..48])) }
}

fn new_order(order_no: &str, basket: &Basket) -> NewOrder {
    let line = |(sku, quantity, unit_price): &(&str, i64, i64)| Line {
        sku: (*sku).into(),
        quantity: *quantity,
        unit_price: *unit_price,
    };
    NewOrder {
        order_no: Some(order_no.into()),
        customer: basket.customer.clone(),
        currency: "CNY".into(),
        points: basket.points,
        lines: basket.lines.iter().map(line).collect(),
        adjustments: (basket.points > 0)
            .then(|| Adjustment { name: "points".into(), amount: -basket.points })
            .into_iter()
            .collect(),
        ..NewOrder::default()
    }
}
