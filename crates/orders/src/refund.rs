//! A refund of part or all of a payment, as a saga of its own. Its amount is reserved before the provider is called,
//! so a refund that is in flight or unknown already counts against what is left.

use std::sync::Arc;

use async_trait::async_trait;
use evenkeel_core::ledger::Reservation;
use evenkeel_core::saga::{Books, Declared, Definition, Orchestrator, Saga, Start, StepSpec};
use evenkeel_core::worker::Settings;
use evenkeel_core::{Db, Result, Trace, Tx};
use evenkeel_domain::{Amount, Answer, Call, Fault, Receipt, Reference, Remote, RowId, Step, Undo};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::steps::of_amount;

pub const REFUND: &str = "refund";
const RESERVE: &str = "reserve_refund";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Refunding {
    pub refund_id: String,
    /// The case: one of our orders, or a watched one.
    pub order_no: String,
    pub payment: Reference,
    /// The provider's own number for the payment.
    pub payment_id: Option<String>,
    /// The payment's entry in the ledger.
    pub entry: i64,
    pub amount: Amount,
    pub reason: Option<String>,
}

/// Holds a step on the provider, whose remote and timings it shares.
pub struct Refund(pub StepSpec);

impl Refund {
    /// Reserves the amount, and returns the run's id.
    pub async fn start(tx: &mut Tx<'_>, declared: &Declared<Self>, refund: &Refunding, trace: Trace) -> Result<String> {
        let (subject, amount) = (Some(refund.order_no.as_str()), Some(refund.amount.clone()));
        declared.start(tx, Start { subject, amount, trace, ..Start::new(&refund.refund_id, refund) }).await
    }

    /// The queue that runs refunds through every provider that has had a definition stored, and that `remote` finds.
    pub async fn queue(
        db: &Db,
        settings: Settings,
        declared: &Declared<Self>,
        remote: impl Fn(&str) -> Option<Arc<dyn Remote>> + Sync,
    ) -> Result<Orchestrator<Self>> {
        let handler = |step: &StepSpec| Some(Arc::new(Provider(remote(step.remote.as_ref()?)?)) as _);
        Orchestrator::new(db, settings, declared).steps(handler).await
    }
}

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
            publish(books, "refunded", refund);
        }
    }

    fn undone(&self, step: &str, refund: &Refunding, _: &Receipt, books: &mut Books) {
        if step == RESERVE {
            books.reservation(Reservation::Release, refund.entry, refund.amount.value);
            publish(books, "refund_failed", refund);
        }
    }
}

/// A watched order has topics of its own, since the subscribers of `order.*` have never heard of it.
pub(crate) fn event(
    what: &str,
    refund_id: &str,
    order_no: &str,
    amount: &Amount,
    reason: Option<&str>,
) -> (String, Value) {
    let mut event = json!({"order_no": order_no, "refund_id": refund_id, "amount": amount.value, "currency": amount.unit, "reason": reason});
    let watched = RowId::of_case(order_no);
    if let Some(RowId { source, key, .. }) = &watched {
        (event["source"], event["order_no"]) = (json!(source), json!(key));
    }
    (format!("{}.{what}", if watched.is_some() { "watched" } else { "order" }), event)
}

fn publish(books: &mut Books, what: &str, Refunding { refund_id, order_no, amount, reason, .. }: &Refunding) {
    let (topic, event) = event(what, refund_id, order_no, amount, reason.as_deref());
    books.publish(&topic, event);
}

struct Provider(Arc<dyn Remote>);

/// To the provider, this step's reference is that of a refund of the payment.
fn of_payment(refund: &Refunding, call: &Call) -> Call {
    let (reference, remote_id) = (refund.payment.clone(), refund.payment_id.clone());
    Call { reference, remote_id, undo_reference: call.reference.clone(), ..call.clone() }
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
