//! The deeds on a ledger entry.

use evenkeel_core::ledger::{self, Compensation, Entry};
use evenkeel_core::{Error, Result, Tx};
use evenkeel_domain::{Amount, Refusal};
use evenkeel_protocol::{Effect, Movement};

use crate::session::Permit;
use crate::{limit, mask};

pub(super) async fn compensate(
    tx: &mut Tx<'_>,
    permit: Permit<'_>,
    entry: i64,
    amount: Option<i64>,
    version: i64,
    request: &str,
) -> Result<Effect> {
    let done = ledger::compensate(tx, &Compensation { entry, kind: "manual", request, amount }).await;
    let original = match done {
        Ok(_) | Err(Error::Refused(_)) => ledger::entry(tx, entry).await?,
        Err(error) => return Err(error),
    };
    // The entry's counter is locked, so this is the version that was really acted on.
    if done.as_ref().map_or(original.returned, |done| done.returned_before) != version {
        return Err(Refusal::Stale.into());
    }
    let amount = done?.amount;
    let case = original.subject.clone().unwrap_or_else(|| format!("#{}", original.id));
    let needs_approval = limit::spend(tx, permit, &case, &Amount::new(amount, &original.unit)).await?;
    let before = balance(tx, &original).await? + original.amount.signum() * amount;
    Ok(Effect {
        movements: vec![movement(&original, amount, before)],
        case: original.subject,
        needs_approval,
        ..Effect::default()
    })
}

pub(super) async fn balance(tx: &mut Tx<'_>, entry: &Entry) -> Result<i64> {
    Ok(ledger::balance(tx, &entry.account).await?.map_or(0, |balance| balance.value))
}

pub(super) fn movement(original: &Entry, amount: i64, balance_before: i64) -> Movement {
    let change = Amount::new(-original.amount.signum() * amount, &original.unit);
    Movement { original: original.id, account: mask::account(&original.account), change, balance_before }
}
