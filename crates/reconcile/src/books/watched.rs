//! The watched tables whose payments are checked with one remote.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use evenkeel_core::{Db, Result};
use evenkeel_domain::{Amount, State, Trouble, TroubleKind};
use evenkeel_sources::{Sale, Source};
use evenkeel_watch::Sources;

use super::{Part, booked, money};
use crate::Halt;
use crate::coverage::Coverage;
use crate::verdict::Here;

const REFERENCES_PER_QUERY: usize = 500;
/// A query that takes longer has probably found no index, and the database gets a rest after it.
const SLOW: Duration = Duration::from_millis(200);

/// A party, and the numbers of each of its rows in the statements, best first.
pub(crate) type Numbered<'a> = (&'a str, Vec<Vec<&'a str>>);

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

    /// What the watched rows say of each party that has any.
    pub async fn here(
        &self,
        db: &Db,
        parties: &[Numbered<'_>],
        coverage: &Coverage,
    ) -> Result<HashMap<String, Vec<Part>>, Halt> {
        let numbers = parties.iter().flat_map(|(party, rows)| rows.iter().flatten().chain([party])).copied();
        let sales = self.sales(&Vec::from_iter(BTreeSet::from_iter(numbers))).await?;
        let found = Vec::from_iter(parties.iter().map(|numbered| (numbered.0, payments_of(numbered, &sales))));
        let cases = found.iter().flat_map(|(_, payments)| payments).flat_map(|payment| &payment.cases);
        let cases = &Vec::from_iter(cases.map(String::as_str));
        let money =
            if cases.is_empty() { HashMap::new() } else { db.snapshot(|tx| Box::pin(money(tx, cases))).await? };
        let part = |Payment { numbers, sales, cases }: Payment<'_>| {
            let ours = Vec::from_iter(cases.iter().filter_map(|case| money.get(case)).map(|it| booked(it, coverage)));
            let sum = |part: fn(&Here) -> i64| ours.iter().map(part).sum::<i64>();
            let mut here = Here { given_back: sum(|it| it.refunded), ..believed(&sales, coverage) };
            here.refunds_due = here.refunds_due.max(sum(|it| it.refunds_due));
            here.refunding += sum(|it| it.refunding);
            Part { case: cases.into_iter().next().unwrap_or_default(), here, numbers }
        };
        let known = found.into_iter().filter(|(_, payments)| !payments.is_empty());
        Ok(known.map(|(party, all)| (party.into(), all.into_iter().map(part).collect())).collect())
    }
}

struct Payment<'s> {
    numbers: Vec<String>,
    sales: Vec<&'s Sale>,
    /// Never empty: rows that name no case have the party's.
    cases: BTreeSet<String>,
}

impl<'s> Payment<'s> {
    fn new(party: &str, numbers: Vec<String>, sales: impl IntoIterator<Item = &'s Sale>) -> Self {
        let sales = Vec::from_iter(sales);
        let mut cases = BTreeSet::from_iter(sales.iter().filter_map(|sale| Some(sale.row.case.as_ref()?.to_string())));
        cases.extend(cases.is_empty().then(|| party.into()));
        Self { numbers, sales, cases }
    }
}

/// Books that do not know the party's own number may know each of its payments, such as a deposit and the balance.
/// They count as one if a statement's row, or a refund in the ledger, might belong to either.
fn payments_of<'s>((party, rows): &Numbered<'_>, sales: &'s HashMap<String, Vec<Sale>>) -> Vec<Payment<'s>> {
    if let Some(sales) = sales.get(*party) {
        return vec![Payment::new(party, Vec::new(), sales)];
    }
    let own = |numbers: &Vec<&str>| Vec::from_iter(numbers.iter().filter(|it| *it != party).map(ToString::to_string));
    let (mut rows, mut found) = (Vec::from_iter(rows.iter().map(own)), Vec::<Payment<'s>>::new());
    let has_a_bare_row = rows.iter().any(Vec::is_empty);
    // The row that has all of a payment's numbers comes first, so that no other row finds that payment again.
    rows.sort_by_key(|numbers| Reverse(numbers.len()));
    let mut taken = HashSet::new();
    for numbers in rows {
        let is_new = numbers.iter().all(|number| !taken.contains(number));
        if let Some(sales) = numbers.iter().find_map(|number| sales.get(number)).filter(|_| is_new) {
            taken.extend(numbers.clone());
            found.push(Payment::new(party, numbers, sales));
        }
    }
    let mut cases = HashSet::new();
    if found.len() > 1 && (has_a_bare_row || !found.iter().flat_map(|it| &it.cases).all(|case| cases.insert(case))) {
        return vec![Payment::new(party, Vec::new(), found.into_iter().flat_map(|it| it.sales))];
    }
    found
}

/// Several rows may share one payment, as the parts of a split order do.
fn believed(sales: &[&Sale], coverage: &Coverage) -> Here {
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
