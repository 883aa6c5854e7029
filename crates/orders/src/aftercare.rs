//! What can be asked of an order once it is in: where it stands, a cancellation, a refund, a provider's news.

use evenkeel_core::ledger::{self, Entry};
use evenkeel_core::saga::{self, Declared, Heard, Run};
use evenkeel_core::{Result, Trace, Tx, id, valid};
use evenkeel_domain::{Amount, Callback, Direction, Refusal, State};
use serde_json::Value;

use crate::{CHECKOUT, Correction, Orders, Refund, Refunding, step};

const REASON_BYTES: usize = 500;

#[derive(Debug, Clone, PartialEq)]
pub struct Standing {
    pub state: State,
    pub step: String,
    /// Why it is blocked, or was turned back.
    pub reason: Option<String>,
    pub total: Amount,
    /// What the provider took, and how much of that it has confirmed as refunded.
    pub paid: i64,
    pub refunded: i64,
    /// What the storefront needs to collect the payment, while that is pending.
    pub params: Option<Value>,
    /// Whether the provider has yet to give `params` or an outcome.
    pub awaits_provider: bool,
}

pub async fn standing(tx: &mut Tx<'_>, order_no: &str) -> Result<Standing> {
    let run = checkout_of(tx, order_no).await?;
    let order = crate::placed(tx, order_no).await?.ok_or(Refusal::NoSuchRecord)?;
    let entries = ledger::entries_about(tx, order_no).await?;
    let never_taken = Correction::NeverTaken.total(&entries);
    let money = |entry: &Entry| (entry.amount - never_taken, entry.returned - never_taken);
    let (paid, refunded) = entries.iter().find(|entry| is_payment(entry)).map_or((0, 0), money);
    let is_on_its_way = run.direction == Direction::Forward && run.state != State::Blocked && !run.state.is_finished();
    let params = run.params().filter(|_| run.step().takes_money).cloned();
    Ok(Standing {
        state: run.state,
        step: run.step().name.clone(),
        reason: run.reason().map(Into::into),
        total: Amount::new(order.amount, order.currency),
        paid,
        refunded,
        awaits_provider: is_on_its_way && params.is_none() && run.step().name != step::FULFIL,
        params,
    })
}

/// Turns the checkout back from wherever it is. An order that is done has shipped, and can only be refunded.
pub async fn cancel(tx: &mut Tx<'_>, order_no: &str) -> Result<()> {
    let run = checkout_of(tx, order_no).await?;
    saga::cancel(tx, &run.id).await
}

/// The entry of the order's payment, if it has been paid.
pub async fn payment_entry(tx: &mut Tx<'_>, order_no: &str) -> Result<Option<Entry>> {
    Ok(ledger::entries_about(tx, order_no).await?.into_iter().find(is_payment))
}

fn is_payment(entry: &Entry) -> bool {
    entry.money && entry.kind == step::PAYMENT && entry.saga_id.is_some()
}

/// Whether `amount` of a checkout's payment can be refunded now.
pub fn refundable(checkout: &Run, payment: &Entry, amount: i64) -> Result<(), Refusal> {
    match payment.left() {
        // Once a checkout has turned back it refunds whatever is left, so no refund may start behind its back.
        _ if checkout.direction == Direction::Backward => Err(Refusal::Cancelled),
        0 if amount == 0 => Err(Refusal::NothingLeft),
        left if amount == left && !checkout.state.is_finished() => Err(Refusal::CancelInstead),
        _ => Ok(()),
    }
}

/// [`Orders::refund_in`] for a program that has no checkout of its own. It goes by the latest that was stored.
pub async fn refund(tx: &mut Tx<'_>, order_no: &str, amount: Option<i64>) -> Result<(String, i64)> {
    let checkout = saga::latest_definition(tx, CHECKOUT).await?.ok_or(Refusal::NotPaid)?;
    let provider = checkout.steps[checkout.payment_step().ok_or(Refusal::NotPaid)?].clone();
    let declared = Declared::store_in(tx, Refund(provider)).await?;
    start_refund(tx, &declared, order_no, amount, None).await
}

async fn start_refund(
    tx: &mut Tx<'_>,
    declared: &Declared<Refund>,
    order_no: &str,
    amount: Option<i64>,
    reason: Option<&str>,
) -> Result<(String, i64)> {
    amount.map_or(Ok(()), |amount| valid::number("amount", amount, 1))?;
    reason.map_or(Ok(()), |reason| valid::text("reason", reason, REASON_BYTES))?;
    let checkout_id = checkout_of(tx, order_no).await?.id;
    let checkout = saga::lock(tx, &checkout_id).await?;
    let unpaid = if checkout.direction == Direction::Backward { Refusal::Cancelled } else { Refusal::NotPaid };
    let entry = payment_entry(tx, order_no).await?.ok_or(unpaid)?;
    let paid_at = checkout.definition.payment_step().ok_or(Refusal::NotPaid)?;
    let amount = amount.unwrap_or(entry.left());
    refundable(&checkout, &entry, amount)?;
    saga::attestation::require_uncontradicted(tx, order_no).await?;
    if checkout.definition.steps[paid_at].remote != declared.saga().0.remote {
        return Err(Refusal::OtherProvider.into());
    }
    let refund = Refunding {
        refund_id: id::new(tx.now()),
        order_no: order_no.into(),
        payment: checkout.reference(paid_at),
        payment_id: checkout.remote_id(paid_at).cloned(),
        entry: entry.id,
        amount: Amount::new(amount, entry.unit),
        reason: reason.map(Into::into),
    };
    let trace = Trace { correlation_id: Some(checkout.correlation_id), traceparent: checkout.traceparent };
    Refund::start(tx, declared, &refund, trace).await?;
    Ok((refund.refund_id, amount))
}

async fn checkout_of(tx: &mut Tx<'_>, order_no: &str) -> Result<Run> {
    valid::key("order_no", order_no).map_err(|_| Refusal::NoSuchRecord)?;
    Ok(saga::find(tx, CHECKOUT, order_no).await?.ok_or(Refusal::NoSuchRecord)?)
}

impl Orders {
    /// Starts a refund of `amount`, or of all that is left, and returns its id and its amount.
    pub async fn refund_in(
        &self,
        tx: &mut Tx<'_>,
        order_no: &str,
        amount: Option<i64>,
        reason: Option<&str>,
    ) -> Result<(String, i64)> {
        start_refund(tx, &self.refund, order_no, amount, reason).await
    }

    /// Acts on what the remote called `remote` has reported.
    pub async fn hear(&self, tx: &mut Tx<'_>, remote: &str, callback: &Callback) -> Result<Heard> {
        let Callback { reference, refund_reference, answer } = callback;
        match refund_reference {
            None => self.checkout.hear(tx, remote, reference, answer).await,
            // The refund with which a checkout undoes its payment.
            Some(refund) if refund.0.starts_with(&reference.0) => {
                self.checkout.hear_of_undoing(tx, remote, reference, refund, answer).await
            }
            Some(refund) => self.refund.hear(tx, remote, refund, answer).await,
        }
    }
}
