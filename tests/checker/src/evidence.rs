//! Reads the database and the remotes' books.

use std::collections::HashMap;

use serde_json::Value;
use sqlx::{Connection, MySqlConnection, PgConnection, Result, Row, SqliteConnection};

#[derive(Debug, Clone, Default)]
pub(crate) struct Order {
    pub key: String,
    pub total: i64,
    pub state: String,
}

/// A charge, a refund or a shipment.
#[derive(Debug, Clone, Default)]
pub(crate) struct Operation {
    pub service: String,
    pub status: String,
    pub amount: i64,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Event {
    pub id: String,
    pub topic: String,
    pub sequence: i64,
    pub amount: i64,
}

/// The maps are by order, but for the two by account.
#[derive(Debug, Clone, Default)]
pub struct Evidence {
    pub(crate) orders: HashMap<String, Order>,
    pub(crate) open: Vec<String>,
    pub(crate) balances: HashMap<String, i64>,
    pub(crate) sums: HashMap<String, i64>,
    pub(crate) outbox: HashMap<String, Vec<String>>,
    pub(crate) operations: HashMap<String, Vec<Operation>>,
    /// In the order of their arrival, repeats included.
    pub(crate) events: HashMap<String, Vec<Event>>,
}

/// Every engine gives an unprepared query's values as text.
pub(crate) async fn read<const N: usize>(url: &str, select: &'static str) -> Result<Vec<[String; N]>> {
    macro_rules! through {
        ($connection:ty) => {{
            let rows = sqlx::raw_sql(select).fetch_all(&mut <$connection>::connect(url).await?).await?;
            rows.iter()
                .map(|row| std::array::from_fn(|at| row.get_unchecked::<Option<_>, _>(at).unwrap_or_default()))
                .collect()
        }};
    }
    Ok(match url.split(':').next() {
        Some("sqlite") => through!(SqliteConnection),
        Some("mysql") => through!(MySqlConnection),
        _ => through!(PgConnection),
    })
}

pub(crate) fn number(text: &str) -> i64 {
    text.parse().unwrap_or_else(|_| panic!("{text:?} is no number"))
}

fn grouped<T>(pairs: impl Iterator<Item = (String, T)>) -> HashMap<String, Vec<T>> {
    let mut groups = HashMap::<_, Vec<_>>::new();
    pairs.for_each(|(key, value)| groups.entry(key).or_default().push(value));
    groups
}

/// Names each saga, message and question that is not finished.
pub async fn open_records(database: &str) -> Result<Vec<String>> {
    let select = "SELECT subject, name, state, cause FROM ek_sagas WHERE finished_at IS NULL
        UNION ALL SELECT subject, topic, state, cause FROM ek_deliveries WHERE finished_at IS NULL
        UNION ALL SELECT subject, topic, 'waiting', 'unrouted' FROM ek_outbox WHERE routed_at IS NULL
        UNION ALL SELECT case_key, 'verdict', 'waiting', 'row' FROM ek_verdicts WHERE awaits_row = 1
        UNION ALL SELECT case_key, 'check', 'waiting', detail FROM ek_checks WHERE answered_at IS NULL OR attempts > 0
        UNION ALL SELECT id, 'check', 'waiting', detail FROM ek_payment_checks WHERE attempts > 0";
    Ok(read::<4>(database, select).await?.iter().map(|row| row.join(" ")).collect())
}

impl Evidence {
    pub async fn gather(database: &str, books: &str) -> Result<Self> {
        let orders = "SELECT o.order_no, o.request_key, o.amount, s.state
                      FROM ek_orders o LEFT JOIN ek_sagas s ON s.saga_key = o.order_no AND s.name = 'checkout'";
        let order =
            |[order_no, key, total, state]: [String; 4]| (order_no, Order { key, total: number(&total), state });
        let by_account = async |select| -> Result<_> {
            Ok(read(database, select).await?.into_iter().map(|[account, sum]| (account, number(&sum))).collect())
        };
        let outbox = read(database, "SELECT subject, message_id FROM ek_outbox WHERE topic LIKE 'order.%'").await?;
        let operations = read(books, "SELECT order_no, service, status, amount FROM operations").await?;
        let operation = |[order_no, service, status, amount]: [String; 4]| {
            (order_no, Operation { service, status, amount: number(&amount) })
        };
        let event = |[subject, id, topic, body]: [String; 4]| {
            let body: Value = serde_json::from_str(&body).unwrap_or_default();
            let sequence = body["sequence"].as_str().map_or(0, number);
            (subject, Event { id, topic, sequence, amount: body["data"]["amount"].as_i64().unwrap_or(0) })
        };
        let events = read(books, "SELECT subject, id, topic, body FROM events ORDER BY rowid").await?;
        Ok(Self {
            orders: read(database, orders).await?.into_iter().map(order).collect(),
            open: open_records(database).await?,
            balances: by_account("SELECT name, balance FROM ek_accounts").await?,
            sums: by_account("SELECT account, SUM(amount) FROM ek_entries GROUP BY account").await?,
            outbox: grouped(outbox.into_iter().map(|[subject, id]| (subject, id))),
            operations: grouped(operations.into_iter().map(operation)),
            events: grouped(events.into_iter().map(event)),
        })
    }

    /// How many orders there are in a state.
    pub fn orders(&self, state: &str) -> usize {
        self.orders.values().filter(|order| order.state == state).count()
    }

    /// How many operations a service has carried out.
    pub fn succeeded(&self, service: &str) -> usize {
        self.operations.values().flatten().filter(|it| it.service == service && it.status == "succeeded").count()
    }

    /// How many messages there are, and how many arrivals.
    pub fn messages(&self) -> (usize, usize) {
        (self.outbox.values().map(Vec::len).sum(), self.events.values().map(Vec::len).sum())
    }
}
