//! The saga that carries out a refund which a person or a program has asked for.

use std::sync::Arc;

use async_trait::async_trait;
use evenkeel_core::db::Work;
use evenkeel_core::ledger::Reservation;
use evenkeel_core::saga::{self, Books, Declared, Definition, Movement, Orchestrator, Saga, StepSpec};
use evenkeel_core::worker::Settings;
use evenkeel_core::{Db, Result, Tx};
use evenkeel_domain::{Amount, Answer, Call, Fault, Receipt, Reference, Remote, Step, Undo};
use serde::{Deserialize, Serialize};

use super::{Ending, Refunder};

pub const REFUND: &str = "refund";
const RESERVE: &str = "reserve_refund";

/// The saga's input.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Refunding {
    pub refund_id: String,
    /// The case: one of our orders, a watched one, or a payment that has none.
    pub order_no: String,
    pub payment: Reference,
    /// The provider's own number for the payment.
    pub payment_id: Option<String>,
    /// The payment's entry in the ledger.
    pub entry: i64,
    pub amount: Amount,
    pub reason: Option<String>,
    /// The payment is not one that the checkout took.
    #[serde(default)]
    pub is_unexpected: bool,
}

/// Holds a step on the provider, whose remote and timings it shares.
pub struct Refund(pub StepSpec);

impl Refund {
    /// The queue that runs refunds through every provider that has had a definition stored, and that `remote` finds.
    pub async fn queue(
        db: &Db,
        settings: Settings,
        declared: &Declared<Self>,
        remote: impl Fn(&str) -> Option<Arc<dyn Remote>> + Sync,
    ) -> Result<Orchestrator<Self>> {
        let definitions = db.snapshot(|tx| Box::pin(saga::definitions_named(tx, REFUND))).await?;
        let provider = |step: &StepSpec| Some((step.remote.clone()?, (remote(step.remote.as_ref()?)?, step.timeout)));
        let providers = definitions.iter().flat_map(|definition| &definition.steps).filter_map(provider).collect();
        let handler = |step: &StepSpec| Some(Arc::new(Refunder::new(db, step, &providers)?) as _);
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
            publish(books, Ending::Refunded, refund);
        }
    }

    fn undone(&self, step: &str, refund: &Refunding, _: &Receipt, books: &mut Books) {
        if step == RESERVE {
            books.reservation(Reservation::Release, refund.entry, refund.amount.value);
            publish(books, Ending::Failed, refund);
        }
    }

    fn moved<'t>(&'t self, tx: &'t mut Tx<'_>, movements: &'t [Movement]) -> Work<'t, ()> {
        Box::pin(super::settle(tx, movements))
    }
}

fn publish(books: &mut Books, ending: Ending, refund: &Refunding) {
    let (topic, event) = super::event(ending, refund);
    books.publish(&topic, event);
}

/// To the provider, this step's reference is that of a refund of the payment.
fn of_payment(refund: &Refunding, call: &Call) -> Call {
    Call {
        reference: refund.payment.clone(),
        remote_id: refund.payment_id.clone(),
        undo_reference: call.reference.clone(),
        ..call.clone()
    }
}

#[async_trait]
impl Step<Refunding> for Refunder {
    async fn execute(&self, refund: &Refunding, call: &Call) -> Result<Answer, Fault> {
        self.send_reserved(&of_payment(refund, call), &refund.amount).await
    }

    async fn check(&self, refund: &Refunding, call: &Call) -> Result<Answer, Fault> {
        self.status_of_reserved(&of_payment(refund, call), &refund.amount).await
    }

    /// A refund cannot be cancelled. The core turns back from this step only when it is known not to have happened.
    async fn compensate(&self, _: &Refunding, call: &Call) -> Result<Undo, Fault> {
        Ok(call.receipt.clone().map_or(Undo::Undone, Undo::TookEffect))
    }
}
