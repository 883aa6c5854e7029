//! Puts both sides of some parties next to each other.

use std::collections::{HashMap, HashSet};

use evenkeel_core::{Db, Tx};
use evenkeel_domain::{Amount, Discrepancy, Flaw, FlawKind, Risk, RowKind, Side};

use crate::books::{Books, Numbered, Part};
use crate::rows::{self, Row};
use crate::verdict::{self, Here};
use crate::{Halt, differences, turn::Turn};

/// A number that more rows share is a placeholder, such as `guest`.
const MOST_ROWS_OF_A_PARTY: usize = 1000;

#[derive(Debug)]
pub(crate) struct Compared {
    pub party: String,
    pub case: String,
    pub is_known: bool,
    pub here: Side,
    pub there: Side,
    pub verdict: Option<(Discrepancy, Amount, Risk)>,
}

/// `more` are rows that have not been stored.
pub(crate) async fn sides(
    db: &Db,
    remote: &str,
    books: &Books,
    mut parties: Vec<&str>,
    more: &[Numbered<'_>],
) -> Result<Vec<Compared>, Halt> {
    parties.sort_unstable();
    parties.dedup();
    let parties = &parties;
    let ours = db.snapshot(|tx| {
        Box::pin(async move {
            let mut rows = rows::having(tx, remote, "party", parties).await?;
            // Otherwise a difference could pass from one payment's case to another's between two looks.
            rows.sort_unstable_by_key(|row| row.id);
            let aliases = aliases(tx, remote, parties, &rows).await?;
            Ok((rows, aliases, books.own.here(tx, parties, &books.coverage).await?))
        })
    });
    let ((rows, aliases, mut own), mut by_party) = (ours.await?, HashMap::<&str, Vec<&Row>>::new());
    rows.iter().for_each(|row| by_party.entry(&row.party).or_default().push(row));
    if let Some((party, _)) = by_party.iter().find(|(_, rows)| rows.len() > MOST_ROWS_OF_A_PARTY) {
        return Err(Flaw::of(FlawKind::SharedNumber, party).into());
    }
    let numbers = |party: &str| by_party.get(party).into_iter().flatten().map(|row| row.numbers().collect()).collect();
    let others = parties.iter().filter(|party| !own.contains_key(**party)).map(|party| (*party, numbers(party)));
    let mut watched =
        books.watched.here(db, &Vec::from_iter(others.chain(more.iter().cloned())), &books.coverage).await?;
    let compared = |party: &&str| {
        let whole = |here| vec![Part { case: party.to_string(), here, numbers: Vec::new() }];
        let parts = own.remove(*party).map(whole);
        let parts = parts.or_else(|| watched.remove(*party).filter(|_| !aliases.contains(*party)));
        compare(party, parts.unwrap_or_else(|| whole(Here::default())), by_party.get(party).map_or(&[], |rows| rows))
    };
    Ok(parties.iter().flat_map(compared).collect())
}

/// Each part by itself. The rows that no part has are added to the first that is listed as paid.
fn compare(party: &str, parts: Vec<Part>, rows: &[&Row]) -> Vec<Compared> {
    let numbers = parts.iter().enumerate().flat_map(|(at, part)| part.numbers.iter().map(move |it| (&**it, at)));
    let by_number: HashMap<_, _> = numbers.collect();
    let placed = Vec::from_iter(rows.iter().map(|row| (*row, row.numbers().find_map(|it| by_number.get(it).copied()))));
    let paid = placed.iter().filter(|(row, _)| row.kind == RowKind::Payment).find_map(|(_, at)| *at).unwrap_or(0);
    let mut shares = vec![Vec::new(); parts.len()];
    placed.into_iter().for_each(|(row, at)| shares[at.unwrap_or(paid)].push(row));
    let compared = parts.into_iter().zip(shares).map(|(Part { case, here, .. }, rows)| {
        let there = verdict::there(&rows);
        let refunded = here.paid.as_ref().map(|paid| Amount::new(here.refunded.max(here.given_back), &paid.unit));
        Compared {
            party: party.into(),
            verdict: verdict::verdict(&here, &there),
            is_known: here.is_known,
            here: Side { paid: here.paid.into_iter().collect(), refunded: refunded.filter(|it| it.value > 0) },
            case,
            there,
        }
    });
    compared.collect()
}

/// The parties without rows that are the provider's number for another party's payment, and are compared there.
async fn aliases(
    tx: &mut Tx<'_>,
    remote: &str,
    parties: &[&str],
    rows: &[Row],
) -> evenkeel_core::Result<HashSet<String>> {
    let listed: HashSet<_> = rows.iter().map(|row| &*row.party).collect();
    let bare: Vec<_> = parties.iter().copied().filter(|party| !listed.contains(party)).collect();
    let mut found = rows::having(tx, remote, "payment_id", &bare).await?;
    found.extend(rows::having(tx, remote, "charge_id", &bare).await?);
    let numbers = found.into_iter().flat_map(|row| [row.payment_id, row.charge_id]).flatten();
    Ok(numbers.filter(|number| !listed.contains(&**number)).collect())
}

/// Also opens, changes and closes their differences. `statement` is the file that is being reconciled, if any.
pub(crate) async fn settle(
    turn: &Turn,
    books: &Books,
    parties: Vec<&str>,
    statement: Option<&str>,
) -> Result<Vec<Compared>, Halt> {
    if parties.is_empty() {
        return Ok(Vec::new());
    }
    let compared = sides(&turn.db, &turn.remote, books, parties, &[]).await?;
    turn.write(|tx| Box::pin(differences::record(tx, &turn.remote, &compared, statement))).await?;
    Ok(compared)
}
