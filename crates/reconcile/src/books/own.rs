//! Evenkeel's own orders that are paid through one remote.

use std::collections::{HashMap, HashSet};

use evenkeel_core::saga::Definition;
use evenkeel_core::{Result, Tx, id, sql};
use evenkeel_domain::Direction;
use evenkeel_orders::CHECKOUT;

use super::{booked, money};
use crate::coverage::Coverage;
use crate::verdict::Here;

/// A payment's reference is its checkout's id and two more digits.
const REFERENCE_LENGTH: usize = id::LENGTH + 2;

/// The definitions of the checkout that pay through the remote.
pub(crate) struct Own(HashSet<String>);

impl Own {
    pub async fn of(tx: &mut Tx<'_>, remote: &str) -> Result<Self> {
        let (select, mut ids) =
            (sql!("SELECT id, body FROM ek_saga_definitions WHERE name = ?", CHECKOUT), HashSet::new());
        for (id, body) in tx.all::<(String, String)>(select).await? {
            let Definition { steps, .. } = serde_json::from_str(&body)?;
            ids.extend(
                steps.iter().any(|step| step.takes_money && step.remote.as_deref() == Some(remote)).then_some(id),
            );
        }
        Ok(Self(ids))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `select` gives a number, an order and its definition, and ends before a list of the numbers.
    async fn orders(&self, tx: &mut Tx<'_>, select: &str, numbers: &[&str]) -> Result<HashMap<String, String>> {
        if self.is_empty() || numbers.is_empty() {
            return Ok(HashMap::new());
        }
        let found: Vec<(String, String, String)> = tx.all(sql!(select).list(numbers)).await?;
        Ok(found
            .into_iter()
            .filter(|(.., definition)| self.0.contains(definition))
            .map(|(number, order, _)| (number, order))
            .collect())
    }

    /// The order of each reference that is one of ours.
    pub async fn by_reference<'r>(
        &self,
        tx: &mut Tx<'_>,
        references: impl Iterator<Item = &'r str>,
    ) -> Result<HashMap<String, String>> {
        let ours = references.filter(|it| it.len() == REFERENCE_LENGTH && it.is_ascii());
        let (references, ids): (Vec<_>, Vec<_>) = ours.map(|it| (it, &it[..id::LENGTH])).unzip();
        let by_id =
            self.orders(tx, "SELECT id, saga_key, definition_id FROM ek_sagas [by_key] WHERE id IN", &ids).await?;
        Ok(references
            .into_iter()
            .zip(ids)
            .filter_map(|(reference, id)| Some((reference.into(), by_id.get(id)?.clone())))
            .collect())
    }

    /// The order of each of the provider's numbers that it has told us.
    pub async fn by_payment_id(&self, tx: &mut Tx<'_>, numbers: Vec<&str>) -> Result<HashMap<String, String>> {
        let mut orders = HashMap::new();
        for table in ["ek_saga_log", "ek_attestations"] {
            let select = format!(
                "SELECT t.remote_id, s.saga_key, s.definition_id FROM {table} t [by {table}_remote] JOIN ek_sagas s ON s.id = t.saga_id
                 WHERE t.step = 'payment' AND t.remote_id IN"
            );
            orders.extend(self.orders(tx, &select, &numbers).await?);
        }
        Ok(orders)
    }

    /// Of those parties that are orders of ours.
    pub async fn here(&self, tx: &mut Tx<'_>, parties: &[&str], coverage: &Coverage) -> Result<HashMap<String, Here>> {
        if self.is_empty() {
            return Ok(HashMap::new());
        }
        let select = sql!(
            "SELECT saga_key, definition_id, direction, finished_at FROM ek_sagas [by ek_sagas_key] WHERE name = ? AND saga_key IN",
            CHECKOUT
        );
        let mut checkouts: Vec<(String, String, Direction, Option<i64>)> = tx.all(select.list(parties)).await?;
        checkouts.retain(|(_, definition, ..)| self.0.contains(definition));
        let money = money(tx, &Vec::from_iter(checkouts.iter().map(|(order, ..)| &**order))).await?;
        let here = |(order, _, direction, finished_at): (String, String, Direction, Option<i64>)| {
            let mut here = booked(money.get(&order).map_or(&[], |entries| entries), coverage);
            here.is_undone = direction == Direction::Backward;
            // A checkout that is being undone refunds what is left, without reserving it.
            if here.is_undone && finished_at.is_none() {
                here.refunding = here.paid.as_ref().map_or(0, |paid| paid.value - here.refunded);
            }
            (order, here)
        };
        Ok(checkouts.into_iter().map(here).collect())
    }
}
