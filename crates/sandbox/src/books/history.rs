//! The log of statuses. Events and balance reports are derived from it, so they cannot disagree with the API.

use sqlx::{Result, SqliteConnection, SqlitePool, query, query_as};

use super::Operation;

/// Every payment's first entry in the log, before the customer has done anything.
pub(crate) const CREATED: &str = "created";
pub(super) const REVIEW_CLOSED: &str = "review_closed";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subject {
    Payment,
    Review,
    Refund(i64),
    Dispute(i64),
}

#[derive(Debug, Clone)]
pub(crate) struct Change {
    pub id: i64,
    pub subject: Subject,
    pub status: String,
    pub at_s: i64,
}

/// Logs the status of a payment or a refund, unless that is its latest already.
pub(super) async fn log_status(db: &mut SqliteConnection, operation_id: i64, status: &str, at_s: i64) -> Result<()> {
    let insert = query(
        "INSERT INTO changes (operation_id, status, at_s) SELECT ?1, ?2, ?3 WHERE ?2 IS NOT (
             SELECT status FROM changes WHERE operation_id = ?1 AND dispute_id IS NULL AND status <> ?4
             ORDER BY id DESC LIMIT 1)",
    );
    insert.bind(operation_id).bind(status).bind(at_s).bind(REVIEW_CLOSED).execute(db).await.map(drop)
}

pub(super) async fn put_metadata(db: &mut SqliteConnection, operation_id: i64, key: &str, value: &str) -> Result<()> {
    let insert = query("INSERT OR REPLACE INTO metadata VALUES (?, ?, ?)");
    insert.bind(operation_id).bind(key).bind(value).execute(db).await.map(drop)
}

/// For an operation whose maker gave no metadata. Two payments share an `order_id` if the second ends in ` again`.
pub(super) async fn put_default_metadata(db: &mut SqliteConnection, operation: &Operation) -> Result<()> {
    put_metadata(db, operation.id, "order_id", operation.reference.trim_end_matches(" again")).await
}

/// An older file has operations with no history. It has no times either, so they are dated `at_s`.
pub(super) async fn backfill(pool: &SqlitePool, at_s: i64) -> Result<()> {
    let mut tx = pool.begin_with("BEGIN IMMEDIATE").await?;
    for service in ["payments", "refunds"] {
        let select = query_as(
            "SELECT * FROM operations WHERE service = ? AND id NOT IN (SELECT operation_id FROM changes) ORDER BY id",
        );
        let operations: Vec<Operation> = select.bind(service).fetch_all(&mut *tx).await?;
        for operation in operations {
            if service == "payments" {
                log_status(&mut tx, operation.id, CREATED, at_s).await?;
            }
            log_status(&mut tx, operation.id, &operation.status, at_s).await?;
            put_default_metadata(&mut tx, &operation).await?;
        }
    }
    tx.commit().await
}
