//! Orders and their checkout, built on the core's public API alone.

mod checkout;
mod order;
mod steps;
mod store;
pub mod verify;

use std::sync::Arc;

use evenkeel_core::request::{self, Reply, Request};
use evenkeel_core::saga::{Declared, Orchestrator, Start, StepSpec};
use evenkeel_core::worker::Settings;
use evenkeel_core::{Db, Error, Result, Trace, Tx};
use evenkeel_domain::Remote;
use serde::{Deserialize, Serialize};

pub use self::checkout::{CHECKOUT, Checkout, Stock, points_account, step, stock_account};
pub use self::order::{Adjustment, Line, NewOrder, Order};
pub use self::store::{Placed, placed};

/// The operation under which a submission's request is recorded.
pub const SUBMIT_ORDER: &str = "submit_order";

/// One attempt to submit an order.
#[derive(Debug, Clone)]
pub struct Submission<'a> {
    /// Who asks, and their own number for this request. A retry must use the same two.
    pub source: &'a str,
    pub request: &'a str,
    pub order: &'a NewOrder,
    pub trace: Trace,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Submitted {
    pub order_no: String,
}

#[derive(Clone)]
pub struct Orders {
    db: Db,
    checkout: Declared<Checkout>,
}

impl Orders {
    /// Stores the checkout's definition. Call it once, when the program starts.
    pub async fn new(db: &Db, checkout: Checkout) -> Result<Self> {
        Ok(Self { db: db.clone(), checkout: Declared::store(db, checkout).await? })
    }

    /// Commits the request, the order, its lines, points, stock, first message and saga together, or none of them.
    pub async fn submit(&self, submission: &Submission<'_>) -> Result<Reply<Submitted>> {
        self.db.transact(|tx| Box::pin(self.submit_in(tx, submission))).await
    }

    /// [`Orders::submit`] as part of a larger transaction.
    pub async fn submit_in(&self, tx: &mut Tx<'_>, submission: &Submission<'_>) -> Result<Reply<Submitted>> {
        let order = &submission.order.priced(tx.now())?;
        let result = Submitted { order_no: order.order_no.clone() };
        let request = Request::new(submission.source, SUBMIT_ORDER, submission.request, submission.order)?;
        if let Some(result) = request::record(tx, &request.about(&order.order_no)?, &result).await? {
            return Ok(Reply { result, replayed: true });
        }
        let whole = tx.begin_whole();
        store::insert(tx, order, submission.request).await?;
        let start = Start {
            amount: Some(order.total()),
            trace: submission.trace.clone(),
            ..Start::new(&order.order_no, order)
        };
        self.checkout.start(tx, start).await?;
        tx.end_whole(whole);
        Ok(Reply { result, replayed: false })
    }

    /// The queue that runs checkouts. `remote` finds a remote by the name that the [`Checkout`] gives it.
    pub fn orchestrator(
        &self,
        settings: Settings,
        remote: impl Fn(&str) -> Option<Arc<dyn Remote>>,
    ) -> Result<Orchestrator<Checkout>> {
        let find = |step: &StepSpec| {
            let found = step.remote.as_deref().and_then(&remote);
            found.ok_or_else(|| Error::Broken(format!("the remote of the step {} is missing", step.name)))
        };
        let Checkout { stock, payment, fulfilment, .. } = self.checkout.saga();
        let mut queue = Orchestrator::new(&self.db, settings, &self.checkout)
            .step(step::PAYMENT, steps::Payment(find(payment)?))
            .step(step::FULFIL, steps::Service(find(fulfilment)?));
        if let Stock::Remote(stock) = stock {
            queue = queue.step(step::RESERVE_STOCK, steps::Service(find(stock)?));
        }
        Ok(queue)
    }
}
