//! Asks the provider again just before a repair leaves, and stops one whose money is no longer as the person saw it.

use std::sync::Arc;

use async_trait::async_trait;
use evenkeel_core::{Db, Result, Tx, sql};
use evenkeel_domain::{Acceptance, Destination, Envelope, Fault};
use evenkeel_payments::checks::{self, Asked, Providers};
use evenkeel_payments::{cases, review};

const STOPPED: &str = "it was not sent, because the payment or its order has changed since the preview";

/// Stands in front of the shop's endpoint.
pub struct Guard {
    pub db: Db,
    pub providers: Providers,
    pub endpoint: Arc<dyn Destination>,
}

#[async_trait]
impl Destination for Guard {
    async fn deliver(&self, envelope: &Envelope) -> Result<Acceptance, Fault> {
        let case = envelope.subject.as_deref().unwrap_or_default();
        let not_sent = |error: evenkeel_core::Error| Fault::NotSent(error.to_string());
        let read = self.db.snapshot(|tx| Box::pin(async move { Ok((cases::read_one(tx, case).await?, tx.now())) }));
        let (money, now) = read.await.map_err(not_sent)?;
        let answers = &checks::ask_again(&self.providers, &money, now, envelope.traceparent.as_deref()).await?;
        match self.db.transact(|tx| Box::pin(is_stopped(tx, &envelope.id, case, answers))).await.map_err(not_sent)? {
            true => Ok(Acceptance::Rejected { reason: STOPPED.into() }),
            false => self.endpoint.deliver(envelope).await,
        }
    }
}

/// The sampler withdraws one that has been stopped.
async fn is_stopped(tx: &mut Tx<'_>, message: &str, case: &str, answers: &[Asked]) -> Result<bool> {
    let select = "SELECT r.delivery_id, r.basis, r.is_stopped FROM ek_outbox o [by ek_outbox_message]
                  JOIN ek_deliveries d [by ek_deliveries_message] ON d.outbox_id = o.id
                  JOIN ek_repairs r ON r.delivery_id = d.id WHERE o.message_id = ?";
    let Some((delivery, basis, was_stopped)) = tx.optional::<(i64, Option<i64>, bool)>(sql!(select, message)).await?
    else {
        return Ok(false);
    };
    checks::record(tx, answers).await?;
    let verdict = review::one(tx, case).await?.verdict;
    // One that was asked for before repairs had a basis is stopped only if its money is gone.
    let is_changed = basis.map_or(verdict.summary.is_some() && verdict.repair.is_err(), |basis| basis != verdict.basis);
    let is_changed = is_changed || answers.iter().any(Asked::is_denied);
    if is_changed && !was_stopped {
        tx.execute(sql!("UPDATE ek_repairs SET is_stopped = 1 WHERE delivery_id = ?", delivery)).await?;
    }
    Ok(is_changed || was_stopped)
}
