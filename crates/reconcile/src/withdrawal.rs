//! Takes back what a file has brought: one that was refused part of the way, or one that a person finds to be wrong.

use evenkeel_core::{Result, Tx, finding, sql};
use evenkeel_domain::{Cause, Refusal, Stage};
use evenkeel_payments::{cases, coverage, files, review};

use crate::BATCH;
use crate::statements::{self, Stored};
use crate::turn::Turn;

/// Asks a worker to withdraw a file that has been reconciled. Returns it as it was.
pub async fn want(tx: &mut Tx<'_>, id: &str) -> Result<Stored> {
    let stored = statements::select(tx, sql!("WHERE id = ? [lock]", id)).await?.pop().ok_or(Refusal::NoSuchRecord)?;
    if stored.stage != Stage::Done {
        return Err(Refusal::Stale.into());
    }
    let update = "UPDATE ek_statements SET stage = ?, outcome = NULL, finished_at = NULL WHERE id = ?";
    tx.execute(sql!(update, Stage::Withdrawing.code(), id)).await.map(|_| stored)
}

/// It can be done again after a crash, and needs no source.
pub(crate) async fn take_back(turn: &Turn, id: &str) -> Result<()> {
    turn.write(|tx| Box::pin(coverage::remove(tx, id))).await?;
    while turn.write(|tx| Box::pin(remove_some(tx, id))).await? {}
    // What is missing from its neighbours may have rested on the time that it covered.
    let missing = [Cause::UnpaidThere, Cause::RefundMissing];
    let findings = turn.db.snapshot(|tx| Box::pin(finding::open_with(tx, &missing, i64::from(i32::MAX)))).await?;
    let cases = Vec::from_iter(findings.iter().map(|finding| finding.content.case.as_str()));
    for cases in cases.chunks(BATCH) {
        turn.write(|tx| Box::pin(review::all(tx, cases, None))).await?;
    }
    Ok(())
}

/// Returns whether it had any rows left.
async fn remove_some(tx: &mut Tx<'_>, id: &str) -> Result<bool> {
    let payments = files::payments(tx, id, "", BATCH).await?;
    let known =
        cases::known(tx, &Vec::from_iter(payments.iter().filter_map(|payment| payment.case.as_deref()))).await?;
    let known = Vec::from_iter(known.iter().map(String::as_str));
    cases::lock(tx, &known).await?;
    files::withdraw(tx, id, &payments).await?;
    review::all(tx, &known, None).await?;
    Ok(!payments.is_empty())
}
