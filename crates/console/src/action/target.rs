//! The record that a deed is about, so that a refusal can be filed under its case and name whoever was first.

use evenkeel_core::{Result, Tx, finding, sql, valid};
use evenkeel_domain::{Refusal, RowId};
use evenkeel_payments::{Money, review, store};
use evenkeel_protocol::{Deed, Difference};

#[derive(PartialEq)]
pub(super) enum Target<'d> {
    Saga(&'d str),
    Delivery(i64),
    Entry(i64),
    Payment(&'d str),
    Finding(i64),
    Row(&'d RowId),
    Case(String),
    Team(&'d str),
    Destination,
}

impl<'d> Target<'d> {
    pub fn of(deed: &'d Deed) -> Self {
        match deed {
            Deed::Check { saga }
            | Deed::Retry { saga }
            | Deed::Undo { saga }
            | Deed::GoOn { saga }
            | Deed::Reopen { saga }
            | Deed::Attest { saga, .. }
            | Deed::WriteOff { what: Difference::Saga(saga) } => Self::Saga(saga),
            Deed::Redeliver { delivery } | Deed::WriteOff { what: Difference::Delivery(delivery) } => {
                Self::Delivery(*delivery)
            }
            Deed::Compensate { entry, .. } => Self::Entry(*entry),
            Deed::Refund { payment, .. }
            | Deed::RefundedElsewhere { payment, .. }
            | Deed::RefundedAnotherWay { payment, .. }
            | Deed::Correct { payment, .. }
            | Deed::Link { payment, .. } => Self::Payment(payment),
            Deed::Repair { finding: Some(id), .. } | Deed::WriteOff { what: Difference::Finding(id) } => {
                Self::Finding(*id)
            }
            Deed::Repair { row, .. } => Self::Row(row),
            Deed::Ask { case, .. } => Self::Case(case.to_string()),
            Deed::Note { case } | Deed::CheckPayments { case } => Self::Case(case.clone()),
            Deed::Assign { case, .. } | Deed::Snooze { case, .. } => Self::Team(case),
            Deed::Pause { .. } | Deed::Resume { .. } => Self::Destination,
        }
    }

    /// That of a payment or a finding as it is now.
    pub async fn version(self, tx: &mut Tx<'_>) -> Result<i64> {
        match self {
            Self::Payment(id) => Ok(Money::lock_for(tx, id, None).await?.0.verdict.version),
            Self::Finding(id) => {
                let case = finding::find(tx, id).await?.content.case;
                review::one(tx, &case).await?;
                Ok(finding::find(tx, id).await?.version)
            }
            _ => Err(Refusal::Stale.into()),
        }
    }

    pub async fn case(self, tx: &mut Tx<'_>) -> Result<Option<String>> {
        let if_valid = |case: &str| valid::key("case", case).ok().map(|()| case.to_owned());
        let select = match self {
            Self::Saga(id) => sql!("SELECT subject FROM ek_sagas WHERE id = ?", if_valid(id)),
            Self::Delivery(id) => sql!("SELECT subject FROM ek_deliveries WHERE id = ?", id),
            Self::Entry(id) => sql!("SELECT subject FROM ek_entries WHERE id = ?", id),
            Self::Payment(id) => {
                return Ok(store::with_ids(tx, &Vec::from_iter(if_valid(id).as_deref()))
                    .await?
                    .pop()
                    .and_then(|payment| payment.case));
            }
            Self::Finding(id) => sql!("SELECT case_key FROM ek_findings WHERE id = ?", id),
            Self::Row(RowId { source, table, key }) => {
                sql!(
                    "SELECT case_key FROM ek_watched WHERE source = ? AND name = ? AND row_key = ?",
                    source,
                    table,
                    key
                )
            }
            Self::Case(case) => return Ok(if_valid(&case)),
            Self::Team(case) => return Ok(if_valid(case)),
            Self::Destination => return Ok(None),
        };
        Ok(tx.optional::<(Option<String>,)>(select).await?.and_then(|(case,)| case))
    }
}
