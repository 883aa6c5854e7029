//! Looks through the books for payments and refunds that a statement should have listed.

use std::collections::HashSet;
use std::io::{BufRead, BufReader, BufWriter, Seek, Write};
use std::ops::Range;

use evenkeel_core::{Result, Tx, sql};
use evenkeel_domain::{RowId, RowKind, Timestamp};
use evenkeel_sources::Source;

use crate::books::Books;
use crate::turn::Turn;
use crate::{BATCH, Halt, compare, rows};

/// A number of the books', and whether it is here for a refund.
type Candidate = (String, bool);

pub(crate) async fn look(turn: &Turn, books: &Books, statement: &str, times: &Range<Timestamp>) -> Result<(), Halt> {
    let mut after = (times.start, 0);
    loop {
        let (candidates, last) = turn.db.snapshot(|tx| Box::pin(of_ledger(tx, &turn.remote, after, times.end))).await?;
        let Some(last) = last else { break };
        settle(turn, books, statement, &candidates).await?;
        after = last;
    }
    for (source, table) in &books.watched.0 {
        let mut lines = of_table(source, table, times).await?.lines();
        loop {
            let batch: Vec<_> = lines.by_ref().take(BATCH).collect::<Result<_, _>>()?;
            if batch.is_empty() {
                break;
            }
            let candidates: Vec<_> = batch.iter().map(|line| (line[1..].into(), line.starts_with('R'))).collect();
            settle(turn, books, statement, &candidates).await?;
        }
    }
    Ok(())
}

/// The next money entries, and the place of the last. A watched order is known to the provider by its reference.
async fn of_ledger(
    tx: &mut Tx<'_>,
    remote: &str,
    (at, id): (Timestamp, i64),
    until: Timestamp,
) -> Result<(Vec<Candidate>, Option<(Timestamp, i64)>)> {
    let select = "SELECT created_at, id, subject, original_id FROM ek_entries [by ek_entries_time]
                  WHERE created_at >= ? AND created_at < ? AND (created_at > ? OR id > ?) AND money = 1 AND subject IS NOT NULL
                  ORDER BY created_at, id LIMIT ?";
    let entries: Vec<(Timestamp, i64, String, Option<i64>)> =
        tx.all(sql!(select, at, until, at, id, BATCH as i64)).await?;
    let last = entries.last().map(|(at, id, ..)| (*at, *id));
    let (watched, mut candidates): (Vec<Candidate>, Vec<_>) = entries
        .into_iter()
        .map(|(.., case, original)| (case, original.is_some()))
        .partition(|(case, _)| RowId::of_case(case).is_some());
    if !watched.is_empty() {
        let select = sql!(
            "SELECT reference FROM ek_checks [by ek_checks_case] WHERE lane = ? AND reference <> '' AND case_key IN",
            remote
        );
        let references: Vec<(String,)> = tx.all(select.list(watched.iter().map(|(case, _)| case))).await?;
        candidates.extend(references.into_iter().map(|(reference,)| (reference, true)));
    }
    Ok((candidates, last))
}

/// A source is read in one go and without pause, so its rows wait in a file.
async fn of_table(source: &Source, table: &str, times: &Range<Timestamp>) -> Result<BufReader<std::fs::File>, Halt> {
    let (mut file, mut failure) = (BufWriter::new(tempfile::tempfile()?), None);
    let note = |sale: evenkeel_sources::Sale| {
        let mark = if sale.refunded_at.is_some() { 'R' } else { 'P' };
        if let (Some(true), Some(reference)) = (sale.row.paid, sale.row.reference) {
            failure = failure.take().or(writeln!(file, "{mark}{reference}").err());
        }
    };
    source.each_sale(table, times, note).await?;
    failure.map_or(Ok(()), Err)?;
    let mut file = file.into_inner().map_err(std::io::Error::from)?;
    file.rewind()?;
    Ok(BufReader::new(file))
}

/// A payment that some statement lists was compared when that was imported.
async fn settle(turn: &Turn, books: &Books, statement: &str, candidates: &[Candidate]) -> Result<(), Halt> {
    let parties = turn.db.snapshot(|tx| {
        Box::pin(async move {
            let (mut unseen, mut parties) =
                (HashSet::<&str>::from_iter(candidates.iter().map(|(it, _)| &**it)), Vec::new());
            let refunded: HashSet<_> =
                candidates.iter().filter(|(_, is_a_refund)| *is_a_refund).map(|(it, _)| &**it).collect();
            for column in rows::NUMBERS {
                let mut found = rows::having(tx, &turn.remote, column, &Vec::from_iter(unseen.iter().copied())).await?;
                found.sort_by_key(|row| row.kind != RowKind::Payment);
                for row in found {
                    let number = row.number_in(column).unwrap_or_default();
                    if unseen.remove(number) && (row.kind != RowKind::Payment || refunded.contains(number)) {
                        parties.push(row.party);
                    }
                }
            }
            parties.extend(unseen.into_iter().map(String::from));
            Ok(parties)
        })
    });
    let parties = parties.await?;
    compare::settle(turn, books, parties.iter().map(String::as_str).collect(), Some(statement)).await.map(drop)
}
