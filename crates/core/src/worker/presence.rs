//! Which workers are alive.

use std::time::Duration;

use tokio_util::sync::CancellationToken;

use crate::db::Rows;
use crate::{Db, Result, Tx, args, id, sql};

const BEAT: Duration = Duration::from_secs(5);
const ALIVE_FOR: Duration = Duration::from_secs(20);

/// Says that this process is working, until `stop`.
pub async fn run(db: Db, stop: CancellationToken) {
    let worker = &id::random(20);
    while !stop.is_cancelled() {
        if let Err(error) = db.transact(|tx| Box::pin(beat(tx, worker))).await {
            tracing::warn!(%error, "the worker's heartbeat was not recorded");
        }
        stop.run_until_cancelled(tokio::time::sleep(BEAT)).await;
    }
    // If this fails, the row ages out.
    let _ = db.transact(|tx| Box::pin(tx.execute(sql!("DELETE FROM ek_workers WHERE id = ?", worker)))).await;
}

/// How many processes have said within 20 s that they are working.
pub async fn alive(tx: &mut Tx<'_>) -> Result<i64> {
    Ok(tx.one::<(i64,)>(sql!("SELECT COUNT(*) FROM ek_workers WHERE seen_at > ?", tx.now() - ALIVE_FOR)).await?.0)
}

async fn beat(tx: &mut Tx<'_>, worker: &str) -> Result<()> {
    tx.execute(sql!("DELETE FROM ek_workers WHERE seen_at <= ?", tx.now() - ALIVE_FOR)).await?;
    let row = Rows::new("ek_workers", "id, seen_at").with(args![worker, tx.now()]);
    tx.upsert(row, "id", Some("seen_at = [new seen_at]")).await
}
