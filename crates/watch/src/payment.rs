//! Refunds a watched row's payment. The first refund books the payment, so that the ledger caps them all.

use evenkeel_core::ledger::{self, Entry, Posting};
use evenkeel_core::request::{self, Request};
use evenkeel_core::saga::{self, Declared};
use evenkeel_core::{Result, Trace, Tx, id, outbox, sql, valid};
use evenkeel_domain::{Amount, Part, Reference, Refusal, State};
use evenkeel_orders::{Corrected, Correction, Refund, Refunding, step};

use crate::checks::{self, Check, FOR_EVER};
use crate::remedies::{self, Remedies, WHILE_UNPAID};
use crate::{readings, remotes};

#[derive(Debug)]
pub struct Refunded {
    /// As it was before.
    pub entry: Entry,
    pub amount: Amount,
    pub check: Check,
}

/// Starts a refund of `amount`, or of the rest, unless the check has changed since `version`.
pub async fn refund(tx: &mut Tx<'_>, check_id: i64, amount: Option<i64>, version: i64) -> Result<Refunded> {
    let (check, entry, left) = prepare(tx, check_id, amount, version).await?;
    saga::attestation::require_uncontradicted(tx, entry.subject.as_ref().unwrap_or(&check.case_key)).await?;
    let provider =
        remotes::step(tx, &check.lane).await?.ok_or_else(|| Refusal::NoSuchRemote { name: check.lane.clone() })?;
    let refund = Refunding {
        refund_id: id::new(tx.now()),
        order_no: entry.subject.clone().unwrap_or(check.case_key.clone()),
        payment: Reference(check.reference.clone()),
        payment_id: check.remote_id().cloned(),
        entry: entry.id,
        amount: Amount::new(amount.unwrap_or(left.value), &entry.unit),
        reason: None,
    };
    let declared = Declared::store_in(tx, Refund(provider)).await?;
    Refund::start(tx, &declared, &refund, Trace::default()).await?;
    Ok(Refunded { entry, amount: refund.amount, check })
}

/// Books a refund that was made without us, of `amount` or of the rest.
pub async fn refunded_elsewhere(
    tx: &mut Tx<'_>,
    check_id: i64,
    amount: Option<i64>,
    version: i64,
    request: &str,
) -> Result<Corrected> {
    let (_, entry, _) = prepare(tx, check_id, amount, version).await?;
    evenkeel_orders::correct(tx, Correction::RefundedElsewhere, entry.id, amount, request).await
}

/// Locks the case, books the payment, and has its row compared again. Returns what is left of it too.
async fn prepare(tx: &mut Tx<'_>, check_id: i64, amount: Option<i64>, version: i64) -> Result<(Check, Entry, Amount)> {
    amount.map_or(Ok(()), |amount| valid::number("amount", amount, 1))?;
    let Check { source, name, case_key, .. } = checks::find(tx, check_id).await?;
    readings::wake(tx, &source, &name, Part::Comparison).await?;
    let remedies = Remedies::lock(tx, &case_key).await?;
    let payment = remedies.payments.iter().find(|(check, _)| (check.id, check.version) == (check_id, version));
    let payment @ (check, _) = payment.ok_or(Refusal::Stale)?;
    let (left, reference) = (remedies.refundable(payment)?, Reference(check.reference.clone()));
    let logged =
        sql!("SELECT line FROM ek_saga_log [by ek_saga_log_remote] WHERE remote_id = ? LIMIT 1", check.unique_id());
    if saga::case_of_reference(tx, &reference).await?.is_some() || tx.optional::<(i64,)>(logged).await?.is_some() {
        return Err(Refusal::OwnPayment.into());
    }
    // A blocked repair must not be sent again after this. If someone has just had it sent, it goes first.
    for blocked in remedies.repairs.iter().filter(|repair| repair.state == State::Blocked) {
        if outbox::withdraw(tx, blocked.id).await? != Some(State::Blocked) {
            return Err(Refusal::RepairUnderWay.into());
        }
    }
    let entry = book(tx, check).await?;
    let changed = sql!("UPDATE ek_checks SET version = version + 1, compare_until = ? WHERE", FOR_EVER);
    tx.execute(changed.then(match check.unique_id() {
        Some(id) => sql!("remote_id = ?", id),
        None => sql!("reference = ? AND lane = ?", check.reference, check.lane),
    }))
    .await?;
    Ok((check.clone(), entry, left))
}

async fn book(tx: &mut Tx<'_>, check: &Check) -> Result<Entry> {
    let (taken, account) = (check.taken().ok_or(Refusal::NotPaid)?, remedies::account(check));
    let request = Request::new("(watch)", "book_payment", &account, taken)?;
    let is_unpaid = check.belief.as_ref().is_some_and(|belief| belief.paid == Some(false));
    let posting = Posting::credit(account, taken.clone()).money().about(&check.case_key);
    let posting = posting.because(step::PAYMENT, if is_unpaid { WHILE_UNPAID } else { "paid" });
    let entry = request::once(tx, &request, |tx| Box::pin(async move { ledger::post(tx, &posting).await })).await?;
    ledger::entry(tx, entry.result).await
}
