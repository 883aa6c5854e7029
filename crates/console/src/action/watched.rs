//! The deeds on watched rows.

use evenkeel_core::{Result, Tx, valid};
use evenkeel_domain::{Problem, Refusal, RowId};
use evenkeel_payments::Payment;
use evenkeel_protocol::{Effect, PlannedRepair};
use evenkeel_watch::checks::{self, Urgency};
use evenkeel_watch::{repair, store};

use crate::limit;
use crate::session::Permit;

pub(super) async fn ask(tx: &mut Tx<'_>, row: &RowId, case: &RowId) -> Result<Effect> {
    valid::require("row", row.fits() && case.fits(), Problem::Malformed)?;
    ask_about(tx, row, &case.to_string(), Urgency::One).await?;
    let payments = evenkeel_payments::store::of_cases(tx, &[&case.to_string()]).await?;
    // The question under the row's reference tells all of the others.
    let is_eventful =
        |payment: &&Payment| payment.events.len() > 1 || !payment.refunds.is_empty() || !payment.is_confirmed();
    evenkeel_payments::checks::want(tx, &Vec::from_iter(payments.iter().filter(is_eventful))).await?;
    Ok(Effect { case: Some(case.to_string()), ..Effect::default() })
}

pub(crate) async fn ask_about(tx: &mut Tx<'_>, row: &RowId, case: &str, urgency: Urgency) -> Result<()> {
    let definition = store::definition(tx, &row.source).await?;
    let table = definition.table(&row.table).ok_or(Refusal::NoSuchRecord)?;
    checks::want(tx, &row.source, table, &[(row.key.clone(), case.into())], urgency).await
}

/// A repair sets goods or money moving, so its amount counts against the limits.
pub(super) async fn repair(
    tx: &mut Tx<'_>,
    permit: Permit<'_>,
    row: &RowId,
    finding: Option<i64>,
    name: &str,
    version: i64,
) -> Result<Effect> {
    let repair::Repaired { case, remote, label, amount } = repair::send(tx, row, finding, name, version).await?;
    let needs_approval = match amount.as_ref().filter(|amount| amount.value > 0) {
        Some(amount) => limit::spend(tx, permit, &case, amount).await?,
        None => None,
    };
    let repair = Some(PlannedRepair { label, remote, row: row.clone(), amount });
    Ok(Effect { case: Some(case), repair, needs_approval, ..Effect::default() })
}
