//! What there is to clear up with after an outage.

use std::collections::BTreeSet;

use evenkeel_core::worker::pause;
use evenkeel_core::{Result, Tx, outbox};
use evenkeel_protocol::{Destination, Operations, RemoteTest};
use evenkeel_watch::probes::{self, Probe};

use crate::{alerts, bulk};

pub(crate) async fn operations(tx: &mut Tx<'_>) -> Result<Operations> {
    Ok(Operations {
        destinations: destinations(tx).await?,
        bulks: bulk::latest(tx).await?,
        alerts: alerts::latest(tx).await?,
    })
}

pub(crate) async fn remote_tests(tx: &mut Tx<'_>) -> Result<Vec<RemoteTest>> {
    let test = |Probe { name, is_wanted, probed_at, took_ms, detail }| RemoteTest {
        name,
        is_wanted,
        done: probed_at.zip(took_ms),
        fault: detail,
    };
    Ok(probes::all(tx).await?.into_iter().map(test).collect())
}

/// Evenkeel's own subscriptions call nobody.
pub(crate) async fn destinations(tx: &mut Tx<'_>) -> Result<Vec<Destination>> {
    let paused = pause::all(tx).await?;
    let mut names: BTreeSet<_> = outbox::subscriptions(tx).await?.into_iter().map(|(name, _)| name).collect();
    names.retain(|name| name != outbox::OWN && !name.starts_with("saga:"));
    names.extend(evenkeel_watch::remotes::all(tx).await?.into_iter().map(|remote| remote.name));
    names.extend(paused.iter().map(|(name, ..)| name.clone()));
    let destination = |name| Destination {
        paused: paused.iter().find(|(paused, ..)| *paused == name).map(|(_, actor, since)| (actor.clone(), *since)),
        name,
    };
    Ok(names.into_iter().map(destination).collect())
}
