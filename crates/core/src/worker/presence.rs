//! Which workers are alive.

use std::time::Duration;

use evenkeel_domain::Worker;
use tokio_util::sync::CancellationToken;

use super::keep_at;
use crate::db::Rows;
use crate::{Db, Result, Tx, args, id, sql};

const BEAT: Duration = Duration::from_secs(5);
const ALIVE_FOR: Duration = Duration::from_secs(20);

/// Says that this process is working, until `stop`.
pub async fn run(db: Db, stop: CancellationToken) {
    let (worker, host) = (&id::random(20), &whoami::hostname().unwrap_or_default());
    keep_at("heartbeat", stop, || async { db.transact(|tx| Box::pin(beat(tx, worker, host))).await.map(|()| BEAT) })
        .await;
    // If this fails, the row ages out.
    let _ = db.transact(|tx| Box::pin(tx.execute(sql!("DELETE FROM ek_workers WHERE id = ?", worker)))).await;
}

/// The processes that have said within 20 s that they are working, the oldest first.
pub async fn all(tx: &mut Tx<'_>) -> Result<Vec<Worker>> {
    let select = "SELECT host, process, started_at FROM ek_workers WHERE seen_at > ? ORDER BY started_at, id";
    tx.all(sql!(select, tx.now() - ALIVE_FOR)).await
}

/// How many there are of [`all`].
pub async fn alive(tx: &mut Tx<'_>) -> Result<i64> {
    Ok(all(tx).await?.len() as i64)
}

async fn beat(tx: &mut Tx<'_>, worker: &str, host: &str) -> Result<()> {
    tx.execute(sql!("DELETE FROM ek_workers WHERE seen_at <= ?", tx.now() - ALIVE_FOR)).await?;
    let row = args![worker, host, i64::from(std::process::id()), tx.now(), tx.now()];
    let row = Rows::new("ek_workers", "id, host, process, started_at, seen_at").with(row);
    tx.upsert(row, "id", Some("seen_at = [new seen_at]")).await
}
