//! Accepts a difference. Nothing is sent or booked: the record only stops asking for a person.

use evenkeel_core::saga::{self, Steer};
use evenkeel_core::{Result, Tx, finding, outbox};
use evenkeel_domain::State;
use evenkeel_payments::review;
use evenkeel_protocol::{Difference, Effect};

use super::steering;

pub(super) async fn write_off(tx: &mut Tx<'_>, what: &Difference, version: i64) -> Result<Effect> {
    let (case, money) = match what {
        Difference::Saga(id) => {
            let run = saga::steer(tx, id, version, Steer::WriteOff).await?.before;
            let money = steering::rest(tx, &run).await?.or(run.amount.clone()).filter(|_| run.risk().is_some());
            (run.subject, money)
        }
        Difference::Delivery(id) => (outbox::write_off(tx, *id, version).await?.subject, None),
        Difference::Finding(id) => {
            let case = finding::find(tx, *id).await?.content.case;
            review::one(tx, &case).await?;
            let written_off = finding::write_off(tx, *id, version).await?;
            review::one(tx, &case).await?;
            (case, written_off.content.amount)
        }
    };
    Ok(Effect {
        case: Some(case),
        states: Some((State::Blocked, State::WrittenOff)),
        written_off: money,
        ..Effect::default()
    })
}
