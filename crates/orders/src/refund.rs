//! A refund of part or all of a payment, as a saga of its own. Its amount is reserved before the provider is called,
//! so a refund that is in flight or unknown already counts against what is left.

use std::sync::Arc;

use async_trait::async_trait;
use evenkeel_core::ledger::Reservation;
use evenkeel_core::saga::{Books, Definition, Saga, StepSpec};
use evenkeel_domain::{Amount, Answer, Call, Fault, Receipt, Reference, Remote, Step, Undo};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::steps::of_amount;

pub const REFUND: &str = "refund";
const RESERVE: &str = "reserve_refund";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Refunding {
    pub(crate) refund_id: String,
    pub(crate) order_no: String,
    pub(crate) payment: Reference,
    pub(crate) entry: i64,
    pub(crate) amount: Amount,
    pub(crate) reason: Option<String>,
}

/// Holds the checkout's payment step, whose remote and timings it shares.
pub struct Refund(pub(crate) StepSpec);

impl Saga for Refund {
    type Input = Refunding;

    fn definition(&self) -> Definition {
        let refund = StepSpec {
            name: REFUND.into(),
            takes_money: false,
            returns_money: true,
            expire_after: None,
            ..self.0.clone()
        };
        Definition::new(REFUND, [StepSpec::local(RESERVE), refund])
    }

    fn done(&self, step: &str, refund: &Refunding, _: &Receipt, books: &mut Books) {
        if step == RESERVE {
            books.reservation(Reservation::Make, refund.entry, refund.amount.value);
        } else {
            books.reservation(Reservation::Fulfil, refund.entry, refund.amount.value);
            books.publish("order.refunded", event(refund));
        }
    }

    fn undone(&self, step: &str, refund: &Refunding, _: &Receipt, books: &mut Books) {
        if step == RESERVE {
            books.reservation(Reservation::Release, refund.entry, refund.amount.value);
            books.publish("order.refund_failed", event(refund));
        }
    }
}

fn event(Refunding { refund_id, order_no, amount, reason, .. }: &Refunding) -> serde_json::Value {
    json!({"order_no": order_no, "refund_id": refund_id, "amount": amount.value, "currency": amount.unit, "reason": reason})
}

pub(crate) struct Provider(pub Arc<dyn Remote>);

/// To the provider, this step's reference is that of a refund of the payment.
fn of_payment(refund: &Refunding, call: &Call) -> Call {
    Call { reference: refund.payment.clone(), undo_reference: call.reference.clone(), ..call.clone() }
}

#[async_trait]
impl Step<Refunding> for Provider {
    async fn execute(&self, refund: &Refunding, call: &Call) -> Result<Answer, Fault> {
        of_amount(self.0.refund(&of_payment(refund, call), &refund.amount).await?, &refund.amount)
    }

    async fn check(&self, refund: &Refunding, call: &Call) -> Result<Answer, Fault> {
        of_amount(self.0.refund_status(&of_payment(refund, call)).await?, &refund.amount)
    }

    /// A refund cannot be cancelled. The core turns back from this step only when it is known not to have happened.
    async fn compensate(&self, _: &Refunding, call: &Call) -> Result<Undo, Fault> {
        Ok(call.receipt.clone().map_or(Undo::Undone, Undo::TookEffect))
    }
}
