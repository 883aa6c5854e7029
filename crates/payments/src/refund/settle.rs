//! Records what has become of refunds, in the transaction in which their sagas move on.

use evenkeel_core::ledger::{self, Reservation};
use evenkeel_core::saga::{self, Movement, MovementOutcome};
use evenkeel_core::{Result, Tx, valid};
use evenkeel_domain::Refusal;

use crate::{Link, RefundRecord, RefundState, Requester, booking, cases, store};

/// Payments that were taken are none of its business.
pub async fn settle(tx: &mut Tx<'_>, movements: &[Movement]) -> Result<()> {
    let movements: Vec<_> =
        movements.iter().filter(|movement| !matches!(movement.outcome, MovementOutcome::Taken(_))).collect();
    cases::wake(tx, &Vec::from_iter(movements.iter().map(|movement| movement.subject.as_str()))).await?;
    for movement @ Movement { saga_id, outcome, is_attested, .. } in movements {
        let record = match super::of_saga(tx, saga_id).await?.filter(|record| record.state.is_in_flight()) {
            Some(record) if record.requester == Requester::Checkout => {
                release(tx, &record).await.map(|()| Some(record))?
            }
            Some(record) => Some(record),
            None => unrecorded(tx, movement).await?,
        };
        let Some(record) = record else { continue };
        let (state, refund_id, detail) = match outcome.clone() {
            MovementOutcome::Returned(receipt) => (RefundState::Succeeded, receipt.id, None),
            MovementOutcome::Refused(reason) => (RefundState::Refused, None, reason.as_deref().map(valid::detail)),
            MovementOutcome::Dropped | MovementOutcome::Taken(_) => (RefundState::Cancelled, None, None),
        };
        let refund_id = refund_id.filter(|id| valid::key("id", id).is_ok());
        let settled_at = Some(tx.now());
        RefundRecord { state, refund_id, detail, is_attested: *is_attested, settled_at, ..record }.save(tx).await?;
    }
    Ok(())
}

/// A checkout's refund is booked as the undoing of its step, which needs its amount to be free.
pub(super) async fn release(tx: &mut Tx<'_>, record: &RefundRecord) -> Result<()> {
    let payment = store::with_ids(tx, &[&record.payment]).await?.pop().ok_or(Refusal::NoSuchRecord)?;
    let entry = booking::entry_of(tx, &payment).await?.ok_or(Refusal::NotPaid)?;
    ledger::reserve_now(tx, Reservation::Release, entry.id, record.amount).await
}

/// A person may record that a refund was made which Evenkeel never got as far as sending.
async fn unrecorded(
    tx: &mut Tx<'_>,
    Movement { saga_id, subject, outcome, .. }: &Movement,
) -> Result<Option<RefundRecord>> {
    let MovementOutcome::Returned(receipt) = outcome else { return Ok(None) };
    if let Some(stopped) = super::of_saga(tx, saga_id).await?.filter(|record| record.requester != Requester::Checkout) {
        return Ok(Some(stopped));
    }
    let payment = store::of_cases(tx, &[subject]).await?.into_iter().find(|payment| payment.link == Link::Checkout);
    let run = saga::lock(tx, saga_id).await?;
    let reference = run.definition.payment_step().map(|step| run.undo_reference(step));
    let parts = payment.zip(reference).zip(receipt.amount.as_ref());
    Ok(parts.map(|((payment, reference), amount)| {
        RefundRecord::new(tx, &payment.id, saga_id, &reference.0, amount.value, Requester::Checkout)
    }))
}
