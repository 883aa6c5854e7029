//! "Test this remote": a worker asks it about a payment that never was, since only workers have its secrets.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use evenkeel_core::{Db, Result, Tx, id, sql, valid, worker};
use evenkeel_domain::{Call, Fault, Reference, Refusal, Remote, Timestamp, millis};
use serde::Deserialize;

use crate::Provider;

#[derive(Debug, Clone, Deserialize)]
pub struct Probe {
    pub name: String,
    pub is_wanted: bool,
    pub probed_at: Option<Timestamp>,
    pub took_ms: Option<i64>,
    /// Why the last test failed, if it did.
    pub detail: Option<String>,
}

pub async fn want(tx: &mut Tx<'_>, name: &str) -> Result<()> {
    valid::key("name", name)?;
    let update = sql!("UPDATE ek_remotes SET is_wanted = 1 WHERE name = ? AND step_spec IS NOT NULL", name);
    if tx.execute(update).await? == 1 { Ok(()) } else { Err(Refusal::NoSuchRemote { name: name.into() }.into()) }
}

/// Of each remote that answers questions.
pub async fn all(tx: &mut Tx<'_>) -> Result<Vec<Probe>> {
    tx.all(
        "SELECT name, is_wanted, probed_at, took_ms, detail FROM ek_remotes WHERE step_spec IS NOT NULL ORDER BY name",
    )
    .await
}

pub async fn probe(remote: &dyn Remote, timeout: Duration) -> Result<(), Fault> {
    worker::guarded(timeout, remote.probe(&Call::about(Reference(id::random(25)), "probe".into()))).await
}

/// Returns how many were tested. Two workers may both do one, which does no harm, so there is no lease.
pub async fn pass(db: &Db, providers: &BTreeMap<String, Provider>) -> Result<usize> {
    let mut wanted = db.snapshot(|tx| Box::pin(all(tx))).await?;
    wanted.retain(|probe| probe.is_wanted && providers.contains_key(&probe.name));
    for Probe { name, .. } in &wanted {
        let (Provider { remote, timeout, .. }, began) = (&providers[name], Instant::now());
        let fault = probe(&**remote, *timeout).await.err().map(|it| valid::detail(&it.to_string()));
        let (update, took) = (
            "UPDATE ek_remotes SET is_wanted = 0, probed_at = ?, took_ms = ?, detail = ? WHERE name = ?",
            millis(began.elapsed()),
        );
        db.transact(|tx| Box::pin(tx.execute(sql!(update, tx.now(), took, fault, name)))).await?;
    }
    Ok(wanted.len())
}
