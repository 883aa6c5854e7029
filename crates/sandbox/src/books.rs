//! What the services have really done.

use std::path::Path;

use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteRow, SqliteSynchronous};
use sqlx::{ConnectOptions, FromRow, Result, Row, SqlitePool, query, query_as};

use crate::Service;

const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS operations (
        id INTEGER PRIMARY KEY, service TEXT NOT NULL, reference TEXT NOT NULL, order_no TEXT NOT NULL,
        status TEXT NOT NULL, amount INTEGER NOT NULL, currency TEXT NOT NULL, lookups_left INTEGER NOT NULL,
        UNIQUE (service, reference));
    CREATE INDEX IF NOT EXISTS operations_order ON operations (order_no);
    CREATE TABLE IF NOT EXISTS events (id TEXT NOT NULL, topic TEXT NOT NULL, subject TEXT, body TEXT NOT NULL);";

/// A charge, a refund or a shipment.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Operation {
    pub id: i64,
    pub reference: String,
    pub order_no: String,
    pub status: String,
    pub amount: i64,
    pub currency: String,
}

impl FromRow<'_, SqliteRow> for Operation {
    fn from_row(row: &SqliteRow) -> Result<Self> {
        Ok(Self {
            id: row.try_get("id")?,
            reference: row.try_get("reference")?,
            order_no: row.try_get("order_no")?,
            status: row.try_get("status")?,
            amount: row.try_get("amount")?,
            currency: row.try_get("currency")?,
        })
    }
}

impl Operation {
    /// The service's own number for it, as a customer's bank statement would show it.
    pub fn number(&self) -> String {
        format!("42{:012}", self.id * 7_654_321_987 % 1_000_000_000_000)
    }
}

/// A message as the CRM received it. Repeats are kept.
#[derive(Debug, Clone, PartialEq)]
pub struct Event {
    pub id: String,
    pub topic: String,
    pub body: String,
}

pub struct Books(SqlitePool);

impl Books {
    pub async fn open(path: &Path) -> Result<Self> {
        let options = SqliteConnectOptions::new()
            .filename(path)
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Normal)
            .disable_statement_logging();
        let pool = SqlitePoolOptions::new().max_connections(1).test_before_acquire(false).connect_with(options).await?;
        sqlx::raw_sql(SCHEMA).execute(&pool).await?;
        Ok(Self(pool))
    }

    pub async fn close(&self) {
        self.0.close().await;
    }

    /// What a service has really carried out for an order.
    pub async fn succeeded(&self, service: Service, order_no: &str) -> Result<Vec<Operation>> {
        Ok(self.all(service, order_no).await?.into_iter().filter(|it| it.status == "succeeded").collect())
    }

    /// What it has been asked to do for an order, oldest first.
    pub async fn all(&self, service: Service, order_no: &str) -> Result<Vec<Operation>> {
        let select = query_as("SELECT * FROM operations WHERE service = ? AND order_no = ? ORDER BY id");
        select.bind(service.name()).bind(order_no).fetch_all(&self.0).await
    }

    pub(crate) async fn find(&self, service: Service, reference: &str) -> Result<Option<Operation>> {
        let select = query_as("SELECT * FROM operations WHERE service = ? AND reference = ?");
        select.bind(service.name()).bind(reference).fetch_optional(&self.0).await
    }

    pub(crate) async fn numbered(&self, id: i64) -> Result<Option<Operation>> {
        query_as("SELECT * FROM operations WHERE id = ?").bind(id).fetch_optional(&self.0).await
    }

    pub async fn events(&self, subject: &str) -> Result<Vec<Event>> {
        let select = query_as("SELECT id, topic, body FROM events WHERE subject = ? ORDER BY rowid").bind(subject);
        Ok(select.fetch_all(&self.0).await?.into_iter().map(|(id, topic, body)| Event { id, topic, body }).collect())
    }

    /// Ends what is pending or cancelled for an order with `status`, whatever was promised about it.
    pub async fn decide(&self, service: Service, order_no: &str, status: &str) -> Result<()> {
        let update = "UPDATE operations SET status = ? WHERE service = ? AND order_no = ? AND status IN ('pending', 'cancelled')";
        query(update).bind(status).bind(service.name()).bind(order_no).execute(&self.0).await.map(drop)
    }

    /// Records what some other caller has had a service do. If that is pending, it stays so until it is decided.
    pub async fn record(&self, service: Service, operation: &Operation) -> Result<()> {
        self.put(service, operation, u32::MAX).await.map(drop)
    }

    /// Records an operation unless its reference is known, and returns what is on record.
    pub(crate) async fn put(&self, service: Service, new: &Operation, lookups_left: u32) -> Result<Operation> {
        query_as(
            "INSERT INTO operations (service, reference, order_no, status, amount, currency, lookups_left)
             VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET status = status RETURNING *",
        )
        .bind(service.name())
        .bind(&new.reference)
        .bind(&new.order_no)
        .bind(&new.status)
        .bind(new.amount)
        .bind(&new.currency)
        .bind(lookups_left)
        .fetch_one(&self.0)
        .await
    }

    /// Each look-up brings a pending operation nearer to success.
    pub(crate) async fn look_up(&self, service: Service, reference: &str) -> Result<Option<Operation>> {
        query_as(
            "UPDATE operations SET lookups_left = lookups_left - 1,
                status = CASE WHEN status = 'pending' AND lookups_left <= 1 THEN 'succeeded' ELSE status END
             WHERE service = ? AND reference = ? RETURNING *",
        )
        .bind(service.name())
        .bind(reference)
        .fetch_optional(&self.0)
        .await
    }

    /// Cancels what has not succeeded. An unknown reference is recorded as cancelled, so that it is refused later.
    pub(crate) async fn cancel(&self, service: Service, reference: &str) -> Result<Operation> {
        query_as(
            "INSERT INTO operations (service, reference, order_no, status, amount, currency, lookups_left)
             VALUES (?, ?, '', 'cancelled', 0, '', 0) ON CONFLICT DO UPDATE
             SET status = CASE WHEN status = 'succeeded' AND service <> 'stock' THEN status ELSE 'cancelled' END
             RETURNING *",
        )
        .bind(service.name())
        .bind(reference)
        .fetch_one(&self.0)
        .await
    }

    pub(crate) async fn receive(&self, event: &Event, subject: Option<&str>) -> Result<()> {
        let insert = query("INSERT INTO events VALUES (?, ?, ?, ?)").bind(&event.id).bind(&event.topic);
        insert.bind(subject).bind(&event.body).execute(&self.0).await.map(drop)
    }
}
