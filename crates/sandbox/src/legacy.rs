//! An older shop with tables of its own, some orders that have gone wrong, and an endpoint that repairs them.

use std::path::Path;

use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions};
use sqlx::{ConnectOptions, Result, SqlitePool, query, query_as};

use crate::{Books, Operation, Service};

pub const LEGACY_SCHEMA: &str = include_str!("legacy.sql");

/// Three hundred orders in four days, of which every 23rd was abandoned. Then come the ones that went wrong.
const ORDERS: &str = "
    WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 300)
    INSERT INTO shop_order (id, order_sn, out_trade_no, phone, total, status, created_at)
    SELECT i, 'LG' || (70000 + i), 'T' || (5500000 + i * 37), '138' || (10000000 + i * 7919), 38 + i * 53 % 600,
           CASE WHEN i > 297 THEN 0 WHEN i % 23 = 0 THEN 4 WHEN i > 280 THEN 1 WHEN i > 150 THEN 2 ELSE 3 END,
           datetime('now', '+8 hours', ((i - 301) * 19) || ' minutes') FROM n;
    UPDATE shop_order SET total = 428 WHERE id = 276;
    UPDATE shop_order SET status = 0 WHERE id = 290;
    UPDATE shop_order SET status = 1 WHERE id = 60;
    UPDATE shop_order SET status = 9 WHERE id = 201;
    UPDATE shop_order SET paid_at = datetime(created_at, '+2 minutes') WHERE status IN (1, 2, 3, 9);
    UPDATE shop_order SET closed_at = datetime(created_at, '+30 minutes') WHERE status = 4;
    INSERT INTO payment_attempt SELECT order_sn, 'wallet', IIF(paid_at IS NULL AND id <> 290, 'no answer', 'success'),
           datetime(created_at, '+1 minutes') FROM shop_order;
    INSERT INTO order_line SELECT order_sn, IIF(id % 4 = 0, 'IRON-KETTLE', 'GREEN-TEA'), 1 FROM shop_order WHERE id <> 295;
    INSERT INTO stock VALUES ('IRON-KETTLE', 3), ('GREEN-TEA', 240);
    INSERT INTO shipment SELECT order_sn, 'W' || (880000 + id) FROM shop_order WHERE status IN (2, 3);
    INSERT INTO shipment VALUES ('LG70244', 'W990244');
    INSERT INTO outbox_event SELECT id, order_sn, 'order.paid', 'sent', 1, NULL, paid_at FROM shop_order WHERE paid_at IS NOT NULL;
    UPDATE outbox_event SET status = 'dead', attempts = 8, last_error = 'warehouse: connection refused' WHERE id = 60;";

/// What the provider knows of them. It has the money for one that was closed, and for one that is still unpaid.
const PAYMENTS: &str = "
    SELECT out_trade_no, order_sn, CAST(total * 100 AS INTEGER),
           CASE WHEN paid_at IS NOT NULL OR id IN (276, 290) THEN 'succeeded' WHEN status = 4 THEN 'cancelled' ELSE 'pending' END
    FROM shop_order";

pub(crate) struct Legacy(SqlitePool);

impl Legacy {
    pub async fn open(path: &Path, books: &Books) -> Result<Self> {
        let is_new = !path.exists();
        let options =
            SqliteConnectOptions::new().filename(path).create_if_missing(true).journal_mode(SqliteJournalMode::Wal);
        let pool =
            SqlitePoolOptions::new().max_connections(1).connect_with(options.disable_statement_logging()).await?;
        if is_new {
            let mut tx = pool.begin().await?;
            for script in [LEGACY_SCHEMA, ORDERS] {
                sqlx::raw_sql(script).execute(&mut *tx).await?;
            }
            tx.commit().await?;
            for (reference, order_no, amount, status) in query_as(PAYMENTS).fetch_all(&pool).await? {
                books
                    .record(
                        Service::Payments,
                        &Operation { id: 0, reference, order_no, status, amount, currency: "CNY".into() },
                    )
                    .await?;
            }
        }
        Ok(Self(pool))
    }

    /// Each order's number, with when it was paid or else made, in Unix milliseconds.
    pub async fn orders(&self) -> Result<Vec<(String, i64)>> {
        let select = "SELECT order_sn, unixepoch(COALESCE(paid_at, created_at), '-8 hours') * 1000 FROM shop_order";
        query_as(select).fetch_all(&self.0).await
    }

    /// The shop lets a customer try again under a new reference, and forgets the old one.
    pub async fn pay_again(&self, books: &Books, order_no: &str) -> Result<()> {
        let update = "UPDATE shop_order SET out_trade_no = out_trade_no || '-2' WHERE order_sn = ?
                      RETURNING out_trade_no, CAST(total * 100 AS INTEGER)";
        let (reference, amount) = query_as(update).bind(order_no).fetch_one(&self.0).await?;
        let (order_no, status, currency) = (order_no.into(), "succeeded".into(), "CNY".into());
        books.record(Service::Payments, &Operation { id: 0, reference, order_no, status, amount, currency }).await
    }

    /// Returns whether it knows the repair. Each changes only a row that still needs it, so a repeat does nothing.
    pub async fn repair(&self, topic: &str, key: &str) -> Result<bool> {
        let update = match topic {
            "repair.mark_paid" => {
                "UPDATE shop_order SET status = 1, paid_at = datetime('now', '+8 hours'), closed_at = NULL WHERE order_sn = ? AND status IN (0, 4)"
            }
            "repair.resend" => {
                "UPDATE outbox_event SET status = 'sent', attempts = attempts + 1 WHERE id = ? AND status <> 'sent'"
            }
            _ => return Ok(false),
        };
        query(update).bind(key).execute(&self.0).await.map(|_| true)
    }

    pub async fn close(&self) {
        self.0.close().await;
    }
}
