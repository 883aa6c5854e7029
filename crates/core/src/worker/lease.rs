//! Leases on the rows of a table that has `id`, `lane`, `due_at`, `lease` and `attempts`.
//!
//! A claim moves `due_at` to the end of the lease, so abandoned work simply falls due again and no rescuer is
//! needed. It also writes a fresh fencing token to `lease`, and only the holder of that token may record an outcome.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use serde::de::DeserializeOwned;

use super::{Lane, pause};
use crate::db::{Bind, Sql};
use crate::{Result, Tx, sql};

pub struct Claim<Id> {
    pub token: i64,
    pub ids: Vec<Id>,
    /// Rows whose last holder recorded nothing. What its call did is unknown.
    pub abandoned: Vec<Id>,
    taken: HashMap<String, usize>,
}

/// Selects and then updates. PostgreSQL can run the subquery of a single `UPDATE` twice, and claim too much.
pub async fn claim<Id>(tx: &mut Tx<'_>, table: &str, lanes: &[Lane]) -> Result<Claim<Id>>
where
    Id: Bind + Clone + DeserializeOwned,
{
    let mut claim = Claim::new();
    // The index gives both the filter and the order. If MySQL had to sort, it would lock every candidate.
    let select = format!("SELECT id, lease FROM {table} [by {table}_due] WHERE lane = ? AND due_at <= ? AND");
    for lane in lanes {
        let due = sql!(&select, lane.name, tx.now()).then(pause::is_open(lane));
        let rows = tx.all(due.then(sql!("ORDER BY due_at LIMIT ? [skip_locked]", lane.room as i64))).await?;
        claim.take(tx, table, lane, rows).await?;
    }
    Ok(claim)
}

impl<Id: Bind + Clone> Claim<Id> {
    pub(crate) fn new() -> Self {
        Self { token: rand::random(), ids: Vec::new(), abandoned: Vec::new(), taken: HashMap::new() }
    }

    /// Leases rows that the transaction has locked. Each comes with the lease that it had.
    pub async fn take(
        &mut self,
        tx: &mut Tx<'_>,
        table: &str,
        lane: &Lane,
        rows: Vec<(Id, Option<i64>)>,
    ) -> Result<()> {
        if !rows.is_empty() {
            let update =
                format!("UPDATE {table} [by_key] SET lease = ?, due_at = ?, attempts = attempts + 1 WHERE id IN");
            tx.execute(sql!(update, self.token, tx.now() + lane.lease).list(rows.iter().map(|row| &row.0))).await?;
        }
        self.taken.insert(lane.name.clone(), rows.len());
        for (id, earlier_lease) in rows {
            self.abandoned.extend(earlier_lease.map(|_| id.clone()));
            self.ids.push(id);
        }
        Ok(())
    }
}

impl<Id> Claim<Id> {
    /// How many of a lane's rows it has taken.
    pub(crate) fn taken_from(&self, lane: &Lane) -> usize {
        self.taken.get(&lane.name).copied().unwrap_or(0)
    }
}

/// Locks the rows, and returns each one's id with the token that holds it now.
pub(crate) async fn holders<Id>(tx: &mut Tx<'_>, table: &str, ids: Vec<Id>) -> Result<HashSet<(Id, Option<i64>)>>
where
    Id: Bind + Eq + Hash + DeserializeOwned,
{
    let select = Sql::from(format!("SELECT id, lease FROM {table} [by_key] WHERE id IN")).list(ids);
    Ok(tx.all(select.then("ORDER BY id [lock]")).await?.into_iter().collect())
}
