//! Takes back what a file has brought: one that was refused part of the way, or one that a person finds to be wrong.

use std::collections::HashMap;

use evenkeel_core::{Result, Tx, sql};
use evenkeel_domain::{Refusal, Stage};
use evenkeel_watch::Sources;

use crate::books::Books;
use crate::statements::{self, Stored};
use crate::turn::Turn;
use crate::{BATCH, Halt, compare, differences, rows};

/// Asks a worker to withdraw a file that has been reconciled. Returns it as it was.
pub async fn want(tx: &mut Tx<'_>, id: &str) -> Result<Stored> {
    let stored = statements::select(tx, sql!("WHERE id = ? [lock]", id)).await?.pop().ok_or(Refusal::NoSuchRecord)?;
    if stored.stage != Stage::Done {
        return Err(Refusal::Stale.into());
    }
    let update = "UPDATE ek_statements SET stage = ?, outcome = NULL, finished_at = NULL WHERE id = ?";
    tx.execute(sql!(update, Stage::Withdrawing.code(), id)).await.map(|_| stored)
}

/// It can be done again after a crash. While a source cannot be read, the differences wait for their next look.
pub(crate) async fn take_back(turn: &Turn, sources: &Sources, id: &str) -> Result<()> {
    turn.write(|tx| Box::pin(statements::note_coverage(tx, id, [&None, &None]))).await?;
    let mut books = unless_refused(Books::of(sources, &turn.remote).await)?;
    while let Some(parties) = turn.write(|tx| Box::pin(remove_some(tx, id))).await? {
        if let Some(readable) = &books {
            let settled = compare::settle(turn, readable, parties.iter().map(String::as_str).collect(), None).await;
            books = unless_refused(settled)?.and(books);
        }
    }
    turn.write(|tx| {
        Box::pin(async move {
            tx.execute(sql!("DELETE FROM ek_statement_repeats WHERE statement_id = ?", id)).await?;
            differences::wake_shown_by(tx, id).await
        })
    })
    .await
}

fn unless_refused<T>(outcome: Result<T, Halt>) -> Result<Option<T>> {
    match outcome {
        Ok(value) => Ok(Some(value)),
        Err(Halt::Refused(_)) => Ok(None),
        Err(Halt::Failed(error)) => Err(error),
    }
}

/// A row that another file has too goes back to that. Returns the rows' parties, or `None` once no row is left.
async fn remove_some(tx: &mut Tx<'_>, id: &str) -> Result<Option<Vec<String>>> {
    let next = sql!("[by ek_statement_rows_file] WHERE statement_id = ? ORDER BY id LIMIT ?", id, BATCH as i64);
    let batch = rows::select(tx, next).await?;
    if batch.is_empty() {
        return Ok(None);
    }
    let select = "SELECT row_id, statement_id, line FROM ek_statement_repeats [by ek_statement_repeats_row]
                  WHERE statement_id <> ? AND row_id IN";
    let others: Vec<(i64, String, i64)> = tx.all(sql!(select, id).list(batch.iter().map(|row| row.id))).await?;
    let others: HashMap<_, _> = others.into_iter().map(|(row, file, line)| (row, (file, line))).collect();
    for (row, (file, line)) in &others {
        tx.execute(sql!("UPDATE ek_statement_rows SET statement_id = ?, line = ? WHERE id = ?", file, *line, *row))
            .await?;
    }
    let alone = batch.iter().map(|row| row.id).filter(|row| !others.contains_key(row));
    tx.execute(sql!("DELETE FROM ek_statement_rows WHERE id IN").list(alone)).await?;
    Ok(Some(batch.into_iter().map(|row| row.party).collect()))
}
