//! The checkout's remote steps, over any kind of remote.

use std::sync::Arc;

use async_trait::async_trait;
use evenkeel_domain::{Amount, Answer, Call, Fault, Receipt, Remote, Step, Undo};

use crate::Order;

/// A stock service or a warehouse.
pub(crate) struct Service(pub Arc<dyn Remote>);

#[async_trait]
impl Step<Order> for Service {
    async fn execute(&self, order: &Order, call: &Call) -> Result<Answer, Fault> {
        self.0.request(call, &order.public()).await
    }

    async fn check(&self, _: &Order, call: &Call) -> Result<Answer, Fault> {
        self.0.status(call).await
    }

    async fn compensate(&self, _: &Order, call: &Call) -> Result<Undo, Fault> {
        cancelled(self.0.cancel(call).await?)
    }
}

/// A total of zero skips the provider.
pub(crate) struct Payment(pub Arc<dyn Remote>);

#[async_trait]
impl Step<Order> for Payment {
    async fn execute(&self, order: &Order, call: &Call) -> Result<Answer, Fault> {
        if order.amount == 0 {
            return Ok(Answer::Succeeded(Receipt::default()));
        }
        with_amount(self.0.request(call, &serde_json::json!(order)).await?)
    }

    async fn check(&self, order: &Order, call: &Call) -> Result<Answer, Fault> {
        if order.amount == 0 { self.execute(order, call).await } else { with_amount(self.0.status(call).await?) }
    }

    async fn compensate(&self, order: &Order, call: &Call) -> Result<Undo, Fault> {
        match call.receipt.as_ref().map(|receipt| receipt.amount.as_ref()) {
            Some(Some(taken)) if taken.value > 0 => self.refund(call, taken).await,
            None if order.amount > 0 => cancelled(with_amount(self.0.cancel(call).await?)?),
            _ => Ok(Undo::Undone),
        }
    }
}

impl Payment {
    /// A refund that may have been sent before is asked about first. Its refusal would free the amount for a refund
    /// under a new reference, so a refused repeat is not believed until the provider's own record agrees.
    async fn refund(&self, call: &Call, taken: &Amount) -> Result<Undo, Fault> {
        let mut answer = if call.repeated { self.0.refund_status(call).await? } else { Answer::NotFound };
        if answer == Answer::NotFound && (call.may_resend || !call.repeated) {
            answer = self.0.refund(call, taken).await?;
            if call.repeated && matches!(answer, Answer::Failed { .. } | Answer::Cancelled) {
                answer = self.0.refund_status(call).await?;
            }
        }
        match answer {
            Answer::Succeeded(Receipt { amount: Some(refunded), .. }) if refunded != *taken => {
                Err(Fault::BadReply("the provider refunded another amount than was paid".into()))
            }
            Answer::Succeeded(_) => Ok(Undo::Undone),
            Answer::Pending { .. } => Ok(Undo::Pending),
            Answer::Failed { reason } => Ok(Undo::Refused { reason }),
            Answer::Cancelled => Ok(Undo::Refused { reason: None }),
            Answer::NotFound => Err(Fault::BadReply("the provider has no record of the refund".into())),
        }
    }
}

fn cancelled(answer: Answer) -> Result<Undo, Fault> {
    match answer {
        Answer::Cancelled | Answer::Failed { .. } => Ok(Undo::Undone),
        Answer::Pending { .. } => Ok(Undo::Pending),
        Answer::Succeeded(receipt) => Ok(Undo::TookEffect(receipt)),
        Answer::NotFound => {
            Err(Fault::BadReply("the remote did not promise to refuse the request if it arrives".into()))
        }
    }
}

/// Money is booked as it was taken, so a success that does not say how much settles nothing.
fn with_amount(answer: Answer) -> Result<Answer, Fault> {
    match answer {
        Answer::Succeeded(Receipt { amount: None, .. }) => {
            Err(Fault::BadReply("the provider said \"succeeded\" without an amount and a currency".into()))
        }
        answer => Ok(answer),
    }
}
