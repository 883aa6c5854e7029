//! The deeds on a ledger entry.

use evenkeel_core::ledger::{self, Compensation, Entry};
use evenkeel_core::saga::{self, Run};
use evenkeel_core::{Error, Result, Tx};
use evenkeel_domain::{Action, Amount, Refusal};
use evenkeel_orders::{CHECKOUT, Corrected, Correction, REFUND};
use evenkeel_protocol::{Effect, Movement, PlannedCall};

use super::steering;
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

/// Whatever starts a refund or books a correction locks the checkout first, so the version holds from here on.
async fn lock_payment(tx: &mut Tx<'_>, entry: i64, version: i64) -> Result<(Run, Entry)> {
    let saga_id = ledger::entry(tx, entry).await?.saga_id.ok_or(Refusal::NotMoney)?;
    let (checkout, payment) = (saga::lock(tx, &saga_id).await?, ledger::entry(tx, entry).await?);
    if !payment.money || payment.original_id.is_some() || checkout.definition.name != CHECKOUT {
        Err(Refusal::NotMoney.into())
    } else if payment.returned + payment.reserved != version {
        Err(Refusal::Stale.into())
    } else {
        Ok((checkout, payment))
    }
}

pub(super) async fn refund(
    tx: &mut Tx<'_>,
    permit: Permit<'_>,
    entry: i64,
    amount: Option<i64>,
    version: i64,
) -> Result<Effect> {
    let (checkout, payment) = lock_payment(tx, entry, version).await?;
    let (_, value) = evenkeel_orders::refund(tx, &checkout.subject, amount).await?;
    let (steps, amount) = (&checkout.definition.steps, Amount::new(value, &payment.unit));
    let paid_at = checkout.definition.payment_step().ok_or(Refusal::NotPaid)?;
    let remote = steps[paid_at].remote.clone().unwrap_or_default();
    Ok(Effect {
        needs_approval: limit::spend(tx, permit, &checkout.subject, &amount).await?,
        case: Some(checkout.subject.clone()),
        ..refunding(&payment, amount, remote, checkout.reference(paid_at).0)
    })
}

/// The call that refunds a payment, and the entry that follows it.
pub(super) fn refunding(payment: &Entry, amount: Amount, remote: String, reference: String) -> Effect {
    let (step, action, reference) = (REFUND.into(), Some(Action::Execute), Some(reference));
    Effect {
        movements: vec![movement(payment, amount.value, payment.amount - payment.returned)],
        calls: vec![PlannedCall { remote, step, action, reference, refund: Some(amount), refund_if_charged: None }],
        ..Effect::default()
    }
}

pub(super) async fn correct(
    tx: &mut Tx<'_>,
    permit: Permit<'_>,
    how: Correction,
    (entry, amount): (i64, Option<i64>),
    version: i64,
    request: &str,
) -> Result<Effect> {
    lock_payment(tx, entry, version).await?;
    let booked = evenkeel_orders::correct(tx, how, entry, amount, request).await?;
    corrected(tx, permit, booked).await
}

pub(super) async fn corrected(
    tx: &mut Tx<'_>,
    permit: Permit<'_>,
    Corrected { entry, amount, steered }: Corrected,
) -> Result<Effect> {
    let mut effect = match &steered {
        Some(steered) => steering::effect_of(tx, steered).await?,
        None => Effect { case: entry.subject.clone(), ..Effect::default() },
    };
    effect.movements.insert(0, movement(&entry, amount.value, entry.amount - entry.returned));
    limit::spend(tx, permit, entry.subject.as_deref().unwrap_or_default(), &amount).await?;
    Ok(Effect { is_a_correction: true, ..effect })
}

pub(super) async fn balance(tx: &mut Tx<'_>, entry: &Entry) -> Result<i64> {
    Ok(ledger::balance(tx, &entry.account).await?.map_or(0, |balance| balance.value))
}

pub(super) fn movement(original: &Entry, amount: i64, balance_before: i64) -> Movement {
    let change = Amount::new(-original.amount.signum() * amount, &original.unit);
    Movement { original: original.id, account: mask::account(&original.account), change, balance_before }
}
