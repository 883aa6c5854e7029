//! Accepts a difference. Nothing is sent or booked: the record only stops asking for a person.

use evenkeel_core::saga::{self, Steer, attestation};
use evenkeel_core::{Result, Tx, outbox};
use evenkeel_domain::State;
use evenkeel_protocol::{Difference, Effect};
use evenkeel_reconcile::differences;
use evenkeel_watch::findings;

use super::steering;

pub(super) async fn write_off(tx: &mut Tx<'_>, what: &Difference, version: i64) -> Result<Effect> {
    let (case, money) = match what {
        Difference::Saga(id) => {
            let run = saga::steer(tx, id, version, Steer::WriteOff).await?.before;
            let money = steering::rest(tx, &run).await?.or(run.amount.clone()).filter(|_| run.risk().is_some());
            (run.subject, money)
        }
        Difference::Delivery(id) => (outbox::write_off(tx, *id, version).await?.subject, None),
        Difference::Finding(id) => findings::write_off(tx, *id, version).await.map(|it| (it.case, it.what.amount))?,
        Difference::Statement(id) => {
            differences::write_off(tx, *id, version).await.map(|it| (it.case_key.clone(), Some(it.money())))?
        }
        Difference::Attestation(id) => {
            attestation::close(tx, *id, version, State::WrittenOff).await.map(|it| (it.subject, it.claim.amount))?
        }
    };
    Ok(Effect {
        case: Some(case),
        states: Some((State::Blocked, State::WrittenOff)),
        written_off: money,
        ..Effect::default()
    })
}
