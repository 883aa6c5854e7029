//! What the books say of a party: one of Evenkeel's own orders, or else the watched rows that have one of its numbers.

mod own;
mod watched;

use std::collections::HashMap;

use evenkeel_core::{Result, Tx, sql};
use evenkeel_domain::{Amount, Flaw, FlawKind, Timestamp};
use evenkeel_orders::Correction;
use evenkeel_watch::Sources;
use serde::Deserialize;

pub(crate) use self::own::Own;
pub(crate) use self::watched::{Numbered, Watched};
use crate::Halt;
use crate::coverage::Coverage;
use crate::verdict::Here;

/// Those that one remote's statements are compared with.
pub(crate) struct Books {
    pub own: Own,
    pub watched: Watched,
    pub coverage: Coverage,
}

impl Books {
    pub async fn of(sources: &Sources, remote: &str) -> Result<Self, Halt> {
        let stored = sources
            .db()
            .snapshot(|tx| Box::pin(async move { Ok((Own::of(tx, remote).await?, Coverage::of(tx, remote).await?)) }));
        let (own, coverage) = stored.await?;
        Ok(Self { own, coverage, watched: Watched::of(sources, remote).await?? })
    }

    /// Without them every row would seem to be a stray, or to match.
    pub fn require_amounts(&self, remote: &str) -> Result<(), Flaw> {
        let mut tables = self.watched.0.iter();
        match tables.find(|(source, table)| source.definition.table(table).is_some_and(|it| it.amount.is_none())) {
            Some((source, table)) => {
                Err(Flaw::of(FlawKind::NoAmounts, format_args!("{}/{table}", source.definition.name)))
            }
            None if self.own.is_empty() && self.watched.0.is_empty() => Err(Flaw::of(FlawKind::NoBooks, remote)),
            None => Ok(()),
        }
    }
}

/// What is compared in one go: a party, or one of its payments.
pub(crate) struct Part {
    pub case: String,
    pub here: Here,
    /// Those by which the statements' rows of that payment are known.
    pub numbers: Vec<String>,
}

#[derive(Debug, Deserialize)]
struct Money {
    subject: String,
    amount: i64,
    unit: String,
    kind: String,
    original_id: Option<i64>,
    reserved: Option<i64>,
    created_at: Timestamp,
    /// When its saga began. The provider may have acted at any time since.
    began_at: Option<Timestamp>,
}

/// The ledger's money entries, by case.
async fn money(tx: &mut Tx<'_>, cases: &[&str]) -> Result<HashMap<String, Vec<Money>>> {
    let select =
        "SELECT e.subject, e.amount, e.unit, e.kind, e.original_id, r.reserved, e.created_at, s.created_at AS began_at
                  FROM ek_entries e [by ek_entries_subject] LEFT JOIN ek_entry_returns r ON r.entry_id = e.id
                  LEFT JOIN ek_sagas s ON s.id = e.saga_id WHERE e.money = 1 AND e.subject IN";
    let mut by_case = HashMap::<_, Vec<_>>::new();
    if !cases.is_empty() {
        for entry in tx.all::<Money>(sql!(select).list(cases)).await? {
            by_case.entry(entry.subject.clone()).or_default().push(entry);
        }
    }
    Ok(by_case)
}

/// What a case's entries say. A refund that was made elsewhere may have been at any time since the payment.
fn booked(entries: &[Money], coverage: &Coverage) -> Here {
    let mut here = Here { is_known: true, ..Here::default() };
    let Some(payment) = entries.iter().find(|entry| entry.original_id.is_none()) else { return here };
    let (mut paid, began) = (0, |entry: &Money| entry.began_at.or(payment.began_at));
    for entry in entries {
        if entry.original_id.is_none() || entry.kind == Correction::NeverTaken.kind() {
            paid += entry.amount;
        } else {
            here.refunded -= entry.amount;
            here.refunds_due -= if began(entry).is_some_and(|at| coverage.refunds.has(at, entry.created_at)) {
                entry.amount
            } else {
                0
            };
        }
        here.refunding += entry.reserved.unwrap_or(0);
    }
    here.paid = (paid > 0).then(|| Amount::new(paid, &payment.unit));
    here.is_due = began(payment).is_some_and(|at| coverage.payments.has(at, payment.created_at));
    here
}
