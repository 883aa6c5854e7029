//! Stores a file's rows, each under its party.

use std::collections::{HashMap, HashSet};

use evenkeel_core::db::Rows;
use evenkeel_core::{Result, Tx, args, sql};
use evenkeel_domain::{Flaw, FlawKind};
use evenkeel_statements::Row;

use crate::books::Own;
use crate::{differences, rows, statements};

/// The party of each row: the order of ours that one of its numbers leads to, or else the best number that it has.
pub(crate) async fn parties(tx: &mut Tx<'_>, own: &Own, batch: &[Row]) -> Result<Vec<String>> {
    let by_reference = own.by_reference(tx, batch.iter().filter_map(|row| row.reference.as_deref())).await?;
    let order_of = |row: &Row| by_reference.get(row.reference.as_ref()?);
    let others = batch.iter().filter(|row| order_of(row).is_none()).filter_map(|row| row.payment_id.as_deref());
    let by_payment = own.by_payment_id(tx, others.collect()).await?;
    let party = |row: &Row| {
        let order = order_of(row).or_else(|| by_payment.get(row.payment_id.as_ref()?));
        let number = order.map(String::as_str).or(row.numbers().next());
        number.unwrap_or_else(|| row.key.split_once(':').map_or(&*row.key, |(_, id)| id)).to_owned()
    };
    Ok(batch.iter().map(party).collect())
}

/// Returns how many of the rows were there already. A number that an earlier file gave is kept, and so is its amount:
/// a file that gives another is refused.
pub(crate) async fn store(
    tx: &mut Tx<'_>,
    remote: &str,
    statement: &str,
    own: &Own,
    mut batch: Vec<Row>,
) -> Result<Result<usize, Flaw>> {
    let known = rows::having(tx, remote, "row_key", &Vec::from_iter(batch.iter().map(|row| &*row.key))).await?;
    let known: HashMap<_, _> = known.iter().map(|row| (&row.row_key, row)).collect();
    let mut repeats = Rows::new("ek_statement_repeats", "row_id, statement_id, line");
    for row in &mut batch {
        if let Some(before) = known.get(&row.key) {
            match (before.unit == row.amount.unit, before.amount == row.amount.value) {
                // One of Stripe's exports has what the customer paid, and another what that was converted into.
                (false, _) if row.is_converted_from => {}
                (false, _) if before.numbering() == "txn" => row.amount = before.money(),
                (true, true) => {}
                _ => {
                    let earlier = statements::select(tx, sql!("WHERE id = ?", before.statement_id)).await?.pop();
                    let name = earlier.map(|file| file.name).unwrap_or_default();
                    return Ok(Err(Flaw { line: row.line, ..Flaw::of(FlawKind::Contradicts, name) }));
                }
            }
            repeats.push(args![before.id, before.statement_id, before.line]);
            row.reference = row.reference.take().or(before.reference.clone());
            row.payment_id = row.payment_id.take().or(before.payment_id.clone());
            row.charge_id = row.charge_id.take().or(before.charge_id.clone());
        }
    }
    let columns =
        "row_key, remote, party, kind, reference, payment_id, charge_id, amount, unit, happened_at, statement_id, line";
    let (mut new, mut left) = (Rows::new("ek_statement_rows", columns), Vec::new());
    for (row, party) in batch.iter().zip(parties(tx, own, &batch).await?) {
        left.extend(known.get(&row.key).filter(|before| before.party != party).map(|before| before.party.clone()));
        let Row { key, kind, reference, payment_id, charge_id, amount, at, line, .. } = row;
        // A payment that seemed to be missing has its difference under the number that the books know it by.
        left.extend([payment_id, charge_id].into_iter().flatten().filter(|it| **it != party).cloned());
        new.push(args![
            key,
            remote,
            party,
            kind.code(),
            reference,
            payment_id,
            charge_id,
            amount.value,
            amount.unit,
            at,
            statement,
            *line as i64
        ]);
    }
    let set = new.all_but("row_key, remote");
    tx.upsert(repeats, "row_id, statement_id", None).await?;
    tx.upsert(new, "row_key, remote", Some(&set)).await?;
    left.extend(
        gather(tx, remote, "payment_id", batch.iter().filter_map(|row| row.payment_id.as_deref()).collect()).await?,
    );
    left.extend(
        gather(tx, remote, "charge_id", batch.iter().filter_map(|row| row.charge_id.as_deref()).collect()).await?,
    );
    differences::wake_parties(tx, remote, &left).await?;
    Ok(Ok(known.len()))
}

/// A refund's row may give only the provider's number for its payment, in this file or another. It joins the party of
/// the row that says more. Returns the parties that have lost a row.
async fn gather(tx: &mut Tx<'_>, remote: &str, column: &str, numbers: HashSet<&str>) -> Result<Vec<String>> {
    let number = |row: &rows::Row| row.number_in(column).map(String::from);
    let says = |row: &rows::Row| if row.reference.is_some() { 2 } else { u8::from(row.payment_id.is_some()) };
    let mut related = rows::having(tx, remote, column, &Vec::from_iter(numbers)).await?;
    related.sort_by_cached_key(|row| (number(row), std::cmp::Reverse(says(row))));
    let mut left = Vec::new();
    for group in related.chunk_by(|a, b| number(a) == number(b)) {
        for row in group.iter().filter(|row| says(row) < says(&group[0]) && row.party != group[0].party) {
            tx.execute(sql!("UPDATE ek_statement_rows SET party = ? WHERE id = ?", group[0].party, row.id)).await?;
            left.push(row.party.clone());
        }
    }
    Ok(left)
}
