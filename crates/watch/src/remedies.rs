//! What has been done about a case's payments, and so what may still be. The customer gets the goods or the money.
//!
//! One payment may be named by the rows of several cases, so this spans every case that shares one.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use evenkeel_core::ledger::{self, Entry};
use evenkeel_core::{Result, Tx, id, sql, valid};
use evenkeel_domain::{Amount, Cause, Refusal, RowId, State, Timestamp};
use evenkeel_sources::mapping::Repair;
use serde::Deserialize;

use crate::KEYS_PER_STATEMENT;
use crate::checks::{self, Check};
use crate::repair;

/// Money goes back only on the word of a row that was read this lately.
const FRESH_FOR: Duration = Duration::from_mins(10);
/// A shop may acknowledge a repair first, and carry it out a little later.
const TAKES_UP_TO: Duration = Duration::from_mins(5);
/// The request under which a payment is booked if the shop's table did not have it.
pub(crate) const WHILE_UNPAID: &str = "unpaid";

/// A payment in our ledger. It gets there with its first refund.
#[derive(Debug, Clone)]
pub struct Booked {
    pub entry: Entry,
    /// The shop's table said unpaid then.
    pub while_unpaid: bool,
}

/// A repair that has been asked for.
#[derive(Debug, Clone, Deserialize)]
pub(crate) struct Sent {
    pub id: i64,
    topic: String,
    /// The row that it is for.
    correlation_id: Option<String>,
    pub state: State,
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

pub struct Remedies {
    /// The case's own checks.
    pub payments: Vec<(Check, Option<Booked>)>,
    pub(crate) repairs: Vec<Sent>,
    now: Timestamp,
}

/// One for each payment, however many rows name it. The provider's own number outlasts a change of the remote's name.
pub(crate) fn account(check: &Check) -> String {
    let by_reference = || format!("{}:{}", check.reference, check.remote_id().unwrap_or(&check.lane));
    let payment = check.unique_id().cloned().unwrap_or_else(by_reference);
    Some(format!("taken:{payment}"))
        .filter(|name| name.len() <= valid::KEY_BYTES)
        .unwrap_or_else(|| format!("taken:{}", id::sha256(payment)))
}

/// By the id of each check whose payment has been booked.
pub(crate) async fn booked(tx: &mut Tx<'_>, checks: &[Check]) -> Result<HashMap<i64, Booked>> {
    let (paid, mut booked) = (Vec::from_iter(checks.iter().filter(|check| check.taken().is_some())), HashMap::new());
    for paid in paid.chunks(KEYS_PER_STATEMENT) {
        let accounts: Vec<_> = paid.iter().map(|check| account(check)).collect();
        let select = sql!(
            "SELECT id FROM ek_entries [by ek_entries_account] WHERE money = 1 AND original_id IS NULL AND account IN"
        );
        for (id,) in tx.all(select.list(&accounts)).await? {
            let entry = ledger::entry(tx, id).await?;
            let of_it = paid.iter().zip(&accounts).filter(|(_, account)| **account == entry.account);
            booked.extend(of_it.map(|(check, _)| {
                (check.id, Booked { while_unpaid: entry.request_key == WHILE_UNPAID, entry: entry.clone() })
            }));
        }
    }
    Ok(booked)
}

impl Remedies {
    pub async fn read(tx: &mut Tx<'_>, case: &str) -> Result<Self> {
        Self::gather(tx, case, "").await
    }

    /// A refund and a repair both take these locks, so each sees the other.
    pub(crate) async fn lock(tx: &mut Tx<'_>, case: &str) -> Result<Self> {
        Self::gather(tx, case, "[lock]").await
    }

    async fn gather(tx: &mut Tx<'_>, case: &str, locking: &str) -> Result<Self> {
        let own = checks::select(tx, sql!("[by ek_checks_case] WHERE case_key = ?", case)).await?;
        let references = own.iter().map(|check| &check.reference).filter(|reference| !reference.is_empty());
        let mut sharing =
            checks::select(tx, sql!("[by ek_checks_reference] WHERE reference IN").list(references)).await?;
        for id in own.iter().filter_map(Check::unique_id) {
            sharing.extend(checks::select(tx, sql!("[by ek_checks_remote] WHERE remote_id = ?", id)).await?);
        }
        let is_related = |other: &&Check| own.iter().any(|check| check.is_same_payment(other));
        let related: Vec<_> = own.iter().chain(sharing.iter().filter(is_related)).collect();
        let by_id = sql!("[by_key] WHERE id IN").list(related.iter().map(|check| check.id));
        let mut current = checks::select(tx, by_id.then("ORDER BY id").then(locking)).await?;
        current.retain(|check| check.case_key == case);

        let cases: BTreeSet<_> = related.iter().map(|check| check.case_key.as_str()).chain([case]).collect();
        let sent = sql!(
            "SELECT d.id, o.topic, o.correlation_id, d.state, d.finished_at FROM ek_outbox o [by ek_outbox_subject]
             JOIN ek_deliveries d [by ek_deliveries_message] ON d.outbox_id = o.id WHERE d.lane LIKE ? AND o.subject IN",
            format!("{}%", repair::LANE)
        );
        let (repairs, mut booked) = (tx.all(sent.list(cases)).await?, booked(tx, &current).await?);
        let payments =
            current.into_iter().map(|check| (booked.remove(&check.id), check)).map(|(booked, check)| (check, booked));
        Ok(Self { payments: payments.collect(), repairs, now: tx.now() })
    }

    /// How much of a payment could be refunded now. Its row must have been read lately, and after any repair.
    pub fn refundable(&self, (check, booked): &(Check, Option<Booked>)) -> Result<Amount, Refusal> {
        let taken = check.taken().ok_or(Refusal::NotPaid)?;
        let left = booked.as_ref().map_or(taken.value, |booked| booked.entry.left());
        let not_before = self.repairs.iter().filter_map(Sent::works_by).fold(self.now - FRESH_FOR, Ord::max);
        match check.compared_at {
            _ if left == 0 => Err(Refusal::NothingLeft),
            _ if self.repairs.iter().any(|repair| repair.may_yet_work(self.now)) => Err(Refusal::RepairUnderWay),
            Some(at) if at >= not_before => Ok(Amount::new(left, &taken.unit)),
            _ => Err(Refusal::RowNotFresh),
        }
    }

    /// `row` is the stuck row that it is for. A repair of a finding is of the whole case, whichever finding offered it.
    pub fn repairable(&self, repair: &Repair, row: Option<&RowId>) -> Result<(), Refusal> {
        let mut taken = self
            .payments
            .iter()
            .filter(|(check, _)| check.taken().is_some())
            .map(|(_, booked)| booked.as_ref())
            .peekable();
        let is_refunding = taken.clone().flatten().any(|booked| booked.entry.reserved > 0);
        let is_refunded =
            taken.peek().is_some() && taken.all(|booked| booked.is_some_and(|booked| booked.entry.left() == 0));
        let is_twin = |sent: &&Sent| {
            sent.topic == repair::topic(&repair.name)
                && row.is_none_or(|row| sent.correlation_id == Some(row.to_string()))
        };
        match self
            .repairs
            .iter()
            .filter(is_twin)
            .any(|twin| twin.may_yet_work(self.now) || twin.state == State::Blocked)
        {
            _ if is_refunding || (is_refunded && !repair.mends.contains(&Cause::RefundedHere)) => {
                Err(Refusal::RefundUnderWay)
            }
            true => Err(Refusal::RepairUnderWay),
            false => Ok(()),
        }
    }
}
