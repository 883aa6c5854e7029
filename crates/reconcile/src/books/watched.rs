//! The watched tables whose payments are checked with one remote.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use evenkeel_core::{Db, Result};
use evenkeel_domain::{Amount, State, Trouble, TroubleKind};
use evenkeel_sources::{Sale, Source};
use evenkeel_watch::Sources;

use super::{booked, money};
use crate::Halt;
use crate::coverage::Coverage;
use crate::verdict::Here;

const REFERENCES_PER_QUERY: usize = 500;
/// A query that takes longer has probably found no index, and the database gets a rest after it.
const SLOW: Duration = Duration::from_millis(200);

pub(crate) struct Watched(pub Vec<(Arc<Source>, String)>);

impl Watched {
    /// The trouble is a source that this process cannot read.
    pub async fn of(sources: &Sources, remote: &str) -> Result<Result<Self, Trouble>> {
        let mut tables = Vec::new();
        for (stored, source) in sources.all().await? {
            for table in stored.definition().iter().flat_map(|definition| definition.checked_with(remote)) {
                let Some(source) = source.clone().filter(|source| source.has_url()) else {
                    let why = format_args!("this program has no URL for the source {}", stored.name);
                    return Ok(Err(Trouble::new(TroubleKind::Unreachable, why)));
                };
                tables.push((source, table.name.clone()));
            }
        }
        Ok(Ok(Self(tables)))
    }

    async fn sales(&self, references: &[&str]) -> Result<HashMap<String, Vec<Sale>>, Trouble> {
        let mut by_reference = HashMap::<_, Vec<_>>::new();
        for (source, table) in &self.0 {
            let mut of_table = HashMap::<_, Vec<_>>::new();
            for references in references.chunks(REFERENCES_PER_QUERY) {
                let began = Instant::now();
                for sale in source.sales(table, references).await? {
                    of_table.entry(sale.row.reference.clone().unwrap_or_default()).or_default().push(sale);
                }
                if began.elapsed() > SLOW {
                    tokio::time::sleep(began.elapsed() * 2).await;
                }
            }
            // Two tables that have one payment, such as orders and their payments, do not make it two.
            for (reference, sales) in of_table {
                by_reference.entry(reference).or_insert(sales);
            }
        }
        Ok(by_reference)
    }

    /// Each party comes with its numbers, best first. One that has rows gets their case and what they say.
    pub async fn here(
        &self,
        db: &Db,
        parties: &[(&str, Vec<&str>)],
        coverage: &Coverage,
    ) -> Result<HashMap<String, (String, Here)>, Halt> {
        let mut numbers: Vec<_> = parties.iter().flat_map(|(_, numbers)| numbers).copied().collect();
        numbers.sort_unstable();
        numbers.dedup();
        let sales = self.sales(&numbers).await?;
        let found = parties.iter().filter_map(|(party, numbers)| {
            let sales = numbers.iter().find_map(|number| sales.get(*number))?;
            Some((
                *party,
                sales
                    .iter()
                    .filter_map(|sale| sale.row.case.as_ref())
                    .min()
                    .map_or(party.to_string(), ToString::to_string),
                sales,
            ))
        });
        let found: Vec<_> = found.collect();
        let cases = &Vec::from_iter(found.iter().map(|(_, case, _)| &**case));
        let money =
            if cases.is_empty() { HashMap::new() } else { db.snapshot(|tx| Box::pin(money(tx, cases))).await? };
        let here = |(party, case, sales): &(&str, String, &Vec<Sale>)| {
            let (ours, theirs) = (booked(money.get(case).map_or(&[], |it| it), coverage), believed(sales, coverage));
            let (refunds_due, refunding) =
                (theirs.refunds_due.max(ours.refunds_due), theirs.refunding + ours.refunding);
            (party.to_string(), (case.clone(), Here { given_back: ours.refunded, refunds_due, refunding, ..theirs }))
        };
        Ok(found.iter().map(here).collect())
    }
}

/// Several rows may share one payment, as the parts of a split order do.
fn believed(sales: &[Sale], coverage: &Coverage) -> Here {
    let mut here =
        Here { is_known: true, is_undone: sales.iter().all(|sale| sale.row.state == State::Undone), ..Here::default() };
    for Sale { row, paid_at, refunded, refunded_at } in sales.iter().filter(|sale| sale.row.paid != Some(false)) {
        let Some(Amount { value, unit }) = row.paid.and(row.amount.as_ref()) else {
            return Here { is_silent: true, ..here };
        };
        here.paid.get_or_insert(Amount::new(0, unit)).value += value;
        here.is_due |= paid_at.is_some_and(|at| coverage.payments.has(at, at));
        // A table without a column for refunds tells of one only by its row's state.
        let refunded = refunded.as_ref().map_or(if row.state == State::Undone { *value } else { 0 }, |it| it.value);
        here.refunded += refunded;
        here.refunding += if row.state == State::Compensating { value - refunded } else { 0 };
        // The sum may have earlier refunds in it, so the whole time since the payment must be listed.
        let is_due = paid_at.zip(*refunded_at).is_some_and(|(paid, refunded)| coverage.refunds.has(paid, refunded));
        here.refunds_due += if is_due { refunded } else { 0 };
    }
    here
}
