//! How much one person may give back without a second person.

use evenkeel_core::db::Rows;
use evenkeel_core::{Result, Tx, args, sql, valid};
use evenkeel_domain::{Amount, Refusal};
use evenkeel_protocol::AuditEvent;
use serde::Deserialize;

use crate::audit;
use crate::session::Permit;

const DAY_MS: i64 = 24 * 60 * 60 * 1000;

/// In the unit's smallest part.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Limit {
    pub unit: String,
    /// For everything done by hand on one order, by anyone.
    pub per_order: i64,
    /// For one person in one day of UTC.
    pub per_day: i64,
}

pub async fn set(tx: &mut Tx<'_>, actor: &str, limit: &Limit) -> Result<()> {
    let Limit { unit, per_order, per_day } = limit.clone();
    valid::text("unit", &unit, valid::UNIT_BYTES)?;
    valid::number("per_order", per_order, 0)?;
    valid::number("per_day", per_day, 0)?;
    let row = Rows::new("ek_limits", "unit, per_order, per_day").with(args![unit, per_order, per_day]);
    tx.upsert(row, "unit", Some("per_order = [new per_order], per_day = [new per_day]")).await?;
    audit::append(tx, actor, None, &AuditEvent::LimitSet { unit, per_order, per_day }).await
}

pub async fn all(tx: &mut Tx<'_>) -> Result<Vec<Limit>> {
    tx.all("SELECT unit, per_order, per_day FROM ek_limits ORDER BY unit").await
}

/// Counts `amount` against the order's limit and the person's, or refuses. Both are running totals, so splitting a
/// compensation does not get round them.
pub(crate) async fn spend(tx: &mut Tx<'_>, permit: &Permit<'_>, case: &str, amount: &Amount) -> Result<()> {
    let unit = amount.unit.clone();
    let limits = tx.optional(sql!("SELECT per_order, per_day FROM ek_limits WHERE unit = ?", unit)).await?;
    let Some((per_order, per_day)) = limits else { return Err(Refusal::NoLimit { unit }.into()) };
    if let Err(left) = count(tx, &format!("case:{case}"), amount, per_order).await? {
        return Err(Refusal::AboveOrderLimit { left, unit }.into());
    }
    let today = format!("day:{}:{}", tx.now().0 / DAY_MS, permit.holder());
    count(tx, &today, amount, per_day).await?.map_err(|left| Refusal::AboveDailyLimit { left, unit }.into())
}

/// [`spend`] for a saga's one refund, which counts once however often the saga is turned round.
pub(crate) async fn spend_once(
    tx: &mut Tx<'_>,
    permit: &Permit<'_>,
    case: &str,
    amount: &Amount,
    saga_id: &str,
) -> Result<()> {
    let is_first = tx.insert_new(usage(&format!("saga:{saga_id}"), &amount.unit)).await?;
    if is_first { spend(tx, permit, case, amount).await } else { Ok(()) }
}

fn usage(scope: &str, unit: &str) -> Rows {
    Rows::new("ek_limit_usage", "scope, unit, used").with(args![scope, unit, 0])
}

/// Adds to a running total by a conditional update. If that would pass `limit`, gives what is left instead.
async fn count(tx: &mut Tx<'_>, scope: &str, Amount { value, unit }: &Amount, limit: i64) -> Result<Result<(), i64>> {
    tx.upsert(usage(scope, unit), "scope, unit", None).await?;
    let this = sql!("WHERE scope = ? AND unit = ?", scope, unit);
    let add = sql!("UPDATE ek_limit_usage SET used = used + ?", value).then(this.clone());
    if tx.execute(add.then(sql!("AND used + ? <= ?", value, limit))).await? == 1 {
        return Ok(Ok(()));
    }
    let (used,): (i64,) = tx.one(sql!("SELECT used FROM ek_limit_usage").then(this)).await?;
    Ok(Err((limit - used).max(0)))
}
