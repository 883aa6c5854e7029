//! The checkout's remote steps, over any kind of remote.

use std::sync::Arc;

use async_trait::async_trait;
use evenkeel_core::saga::attestation;
use evenkeel_core::{Db, ledger};
use evenkeel_domain::{Amount, Answer, Call, Fault, Receipt, Remote, Step, Undo};

use crate::{Correction, Order};

/// A stock service or a warehouse.
pub(crate) struct Service(pub Arc<dyn Remote>);

#[async_trait]
impl Step<Order> for Service {
    async fn execute(&self, order: &Order, call: &Call) -> Result<Answer, Fault> {
        self.0.request(call, &order.public().to_string()).await
    }

    async fn check(&self, _: &Order, call: &Call) -> Result<Answer, Fault> {
        self.0.status(call).await
    }

    async fn compensate(&self, _: &Order, call: &Call) -> Result<Undo, Fault> {
        self.0.cancel(call).await?.into_undo()
    }
}

/// A total of zero skips the provider.
pub(crate) struct Payment(pub Arc<dyn Remote>, pub Db);

#[async_trait]
impl Step<Order> for Payment {
    async fn execute(&self, order: &Order, call: &Call) -> Result<Answer, Fault> {
        if order.amount == 0 {
            return Ok(Answer::Succeeded(Receipt::default()));
        }
        with_amount(self.0.request(call, &serde_json::json!(order).to_string()).await?)
    }

    async fn check(&self, order: &Order, call: &Call) -> Result<Answer, Fault> {
        if order.amount == 0 {
            return self.execute(order, call).await;
        }
        let answer = with_amount(self.0.status(call).await?)?;
        // The reply that had the storefront's `params` was lost, and only the request itself gives them.
        if matches!(answer, Answer::Pending { params: None, .. })
            && self.may_prepare(call)
            && call.may_resend
            && let again @ Answer::Pending { .. } = self.execute(order, call).await?
        {
            return Ok(again);
        }
        Ok(answer)
    }

    async fn compensate(&self, order: &Order, call: &Call) -> Result<Undo, Fault> {
        if call.receipt.is_none() && order.amount > 0 {
            return self.close(order, call).await;
        }
        // No refund can start once the checkout has turned back, so when those in flight have ended, the rest is fixed.
        let books = self.1.snapshot(|tx| {
            Box::pin(async move {
                let never_taken = Correction::NeverTaken.total(&ledger::entries_about(tx, &order.order_no).await?);
                let is_contradicted = attestation::is_contradicted(tx, &order.order_no).await?;
                Ok((crate::payment_entry(tx, &order.order_no).await?, never_taken, is_contradicted))
            })
        });
        let (entry, never_taken, is_contradicted) = books.await.map_err(|error| Fault::NotSent(error.to_string()))?;
        match entry {
            // It can still be paid until it is closed. If it has been, asking about the correction finds that out.
            Some(entry) if entry.amount == never_taken => match self.close(order, call).await? {
                Undo::TookEffect(_) => Ok(Undo::Undone),
                undo => Ok(undo),
            },
            Some(entry) if entry.reserved > 0 || (is_contradicted && entry.left() > 0) => Ok(Undo::Deferred),
            Some(entry) if entry.left() > 0 => self.refund(call, &Amount::new(entry.left(), entry.unit)).await,
            _ => Ok(Undo::Undone),
        }
    }

    async fn check_refund(&self, _: &Order, call: &Call) -> Result<Answer, Fault> {
        self.0.refund_status(call).await
    }
}

impl Payment {
    fn may_prepare(&self, call: &Call) -> bool {
        self.0.only_prepares() && !call.gave_params
    }

    /// Some providers cannot close what they have not seen, though its request may still arrive. It is then made, in
    /// order to be closed.
    async fn close(&self, order: &Order, call: &Call) -> Result<Undo, Fault> {
        let mut answer = self.0.cancel(call).await?;
        if answer == Answer::NotFound && self.may_prepare(call) {
            answer = match self.execute(order, call).await? {
                Answer::Pending { id, .. } => self.0.cancel(&Call { remote_id: id, ..call.clone() }).await?,
                settled => settled,
            };
        }
        with_amount(answer)?.into_undo()
    }

    /// A refund that may have been sent before is asked about first. Its refusal would free the amount for a refund
    /// under a new reference, so a refused repeat is not believed until the provider's own record agrees.
    async fn refund(&self, call: &Call, rest: &Amount) -> Result<Undo, Fault> {
        let mut answer = if call.repeated { self.0.refund_status(call).await? } else { Answer::NotFound };
        if answer == Answer::NotFound && (call.may_resend || !call.repeated) {
            answer = self.0.refund(call, rest).await?;
            if call.repeated && matches!(answer, Answer::Failed { .. } | Answer::Cancelled) {
                answer = match (answer, self.0.refund_status(call).await?) {
                    (Answer::Failed { reason: Some(why) }, Answer::NotFound) => {
                        return Err(Fault::BadReply(format!(
                            "a repeat was refused, and there is no record of it: {why}"
                        )));
                    }
                    (_, recorded) => recorded,
                };
            }
        }
        match of_amount(answer, rest)? {
            Answer::Succeeded(Receipt { id, .. }) => Ok(Undo::Reversed(Receipt { id, amount: Some(rest.clone()) })),
            Answer::Pending { .. } => Ok(Undo::Pending),
            Answer::Failed { reason } => Ok(Undo::Refused { reason }),
            Answer::Cancelled => Ok(Undo::Refused { reason: None }),
            Answer::NotFound => Err(Fault::BadReply("the provider has no record of the refund".into())),
        }
    }
}

/// A refund of another amount than was asked for settles nothing.
pub(crate) fn of_amount(answer: Answer, asked: &Amount) -> Result<Answer, Fault> {
    match answer {
        Answer::Succeeded(Receipt { amount: Some(refunded), .. }) if refunded != *asked => {
            Err(Fault::BadReply("the provider refunded another amount than was asked for".into()))
        }
        answer => Ok(answer),
    }
}

/// Money is booked as it was taken, so a success that does not say how much settles nothing.
pub fn with_amount(answer: Answer) -> Result<Answer, Fault> {
    match answer {
        Answer::Succeeded(Receipt { amount: None, .. }) => {
            Err(Fault::BadReply("the provider said \"succeeded\" without an amount and a currency".into()))
        }
        answer => Ok(answer),
    }
}
