//! The repairs that have been asked for in a case. The customer gets the goods or the money, so a repair and a refund
//! each stand in the other's way.

use std::time::Duration;

use evenkeel_core::{Result, Tx, outbox, sql};
use evenkeel_domain::{Cause, Refusal, RowId, State, Timestamp};
use evenkeel_payments::Money;
use evenkeel_sources::mapping::Repair;
use serde::Deserialize;

/// A shop may acknowledge a repair first, and carry it out a little later.
const TAKES_UP_TO: Duration = Duration::from_mins(5);

#[derive(Debug, Clone, Deserialize)]
struct Sent {
    id: i64,
    topic: String,
    /// The row that it is for.
    correlation_id: Option<String>,
    state: State,
    finished_at: Option<Timestamp>,
}

impl Sent {
    /// The time by which the shop has carried it out, if it has acknowledged it.
    fn works_by(&self) -> Option<Timestamp> {
        self.finished_at.filter(|_| self.state == State::Done).map(|at| at + TAKES_UP_TO)
    }

    /// One that is blocked is sent again only by a person.
    fn may_yet_work(&self, now: Timestamp) -> bool {
        self.works_by().map_or(!matches!(self.state, State::Blocked | State::Undone | State::WrittenOff), |by| now < by)
    }
}

pub struct Repairs {
    sent: Vec<Sent>,
    now: Timestamp,
}

impl Repairs {
    /// To act on it, lock the case first.
    pub async fn of(tx: &mut Tx<'_>, case: &str) -> Result<Self> {
        let select =
            "SELECT d.id, o.topic, o.correlation_id, d.state, d.finished_at FROM ek_outbox o [by ek_outbox_subject]
                      JOIN ek_deliveries d [by ek_deliveries_message] ON d.outbox_id = o.id
                      WHERE d.lane LIKE ? AND o.subject = ?";
        Ok(Self { sent: tx.all(sql!(select, format!("{}%", super::LANE), case)).await?, now: tx.now() })
    }

    /// Money goes back only on the word of a row that was read after any repair.
    pub fn allow_a_refund(&self, money: &Money) -> Result<(), Refusal> {
        let read_at = money.facts.order.as_ref().and_then(|order| order.read_at);
        match self.sent.iter().filter_map(Sent::works_by).max() {
            _ if self.sent.iter().any(|repair| repair.may_yet_work(self.now)) => Err(Refusal::RepairUnderWay),
            works_by if works_by > read_at => Err(Refusal::RowNotFresh),
            _ => Ok(()),
        }
    }

    /// A blocked repair must not be sent again after a refund. If someone has just had it sent, it goes first.
    pub async fn give_way_to_a_refund(&self, tx: &mut Tx<'_>, money: &Money) -> Result<()> {
        self.allow_a_refund(money)?;
        for blocked in self.sent.iter().filter(|repair| repair.state == State::Blocked) {
            if outbox::withdraw(tx, blocked.id).await? != Some(State::Blocked) {
                return Err(Refusal::RepairUnderWay.into());
            }
        }
        Ok(())
    }

    /// `cause` is that of the finding that it is for, and without one it is for `row`, which is stuck. A repair of a
    /// finding is of the whole case, whichever finding offered it.
    pub fn repairable(&self, money: &Money, repair: &Repair, cause: Option<Cause>, row: &RowId) -> Result<(), Refusal> {
        money.verdict.allows_repair(cause)?;
        let is_twin = |sent: &&Sent| {
            sent.topic == super::topic(&repair.name)
                && (cause.is_some() || sent.correlation_id == Some(row.to_string()))
        };
        match self.sent.iter().filter(is_twin).any(|twin| twin.may_yet_work(self.now) || twin.state == State::Blocked) {
            true => Err(Refusal::RepairUnderWay),
            false => Ok(()),
        }
    }
}
