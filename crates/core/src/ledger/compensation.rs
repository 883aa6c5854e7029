//! Entries that undo other entries, and never by more than those were for.

use evenkeel_domain::{Amount, Refusal};

use super::{Batch, Entry, Posting};
use crate::db::Rows;
use crate::{Result, Tx, args, sql, valid};

#[derive(Debug, Clone)]
pub struct Compensation<'a> {
    pub entry: i64,
    /// Such as `cancel` or `goodwill`. With the entry and the request it makes the compensation unique.
    pub kind: &'a str,
    pub request: &'a str,
    /// `None` is the rest.
    pub amount: Option<i64>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Compensated {
    pub entry: i64,
    /// Always positive.
    pub amount: i64,
    /// How much of the original had been compensated before.
    pub returned_before: i64,
    /// This compensation had been written already, and nothing was changed.
    pub replayed: bool,
}

/// Appends an entry of the opposite sign that points to the original.
pub async fn compensate(tx: &mut Tx<'_>, compensation: &Compensation<'_>) -> Result<Compensated> {
    let Compensation { entry, kind, request, amount } = *compensation;
    amount.map_or(Ok(()), |amount| valid::number("amount", amount, 1))?;
    valid::key("type", kind)?;
    valid::key("request", request)?;
    let original = super::entry(tx, entry).await?;
    original.compensable()?;

    let returned_before = lock_counter(tx, &original).await?;
    let earlier = sql!(
        "SELECT id, ABS(amount) FROM ek_entries WHERE original_id = ? AND kind = ? AND request_key = ? [latest]",
        entry,
        kind,
        request
    );
    if let Some((entry, first_amount)) = tx.optional(earlier).await? {
        return match amount {
            Some(amount) if amount != first_amount => Err(Refusal::KeyReused.into()),
            _ => Ok(Compensated { entry, amount: first_amount, returned_before, replayed: true }),
        };
    }
    let left = original.amount.abs() - returned_before;
    if left == 0 {
        return Err(Refusal::NothingLeft.into());
    }
    let amount = amount.unwrap_or(left);
    let posting = reserve(tx, &original, amount, left).await?.because(kind, request);
    Ok(Compensated { entry: super::post(tx, &posting).await?, amount, returned_before, replayed: false })
}

/// Adds to `batch` the rest of every entry that these steps wrote. A step is its saga's subject and its reference,
/// so a saga never undoes another run's work.
pub(crate) async fn return_held(tx: &mut Tx<'_>, steps: &[(String, String)], batch: &mut Batch) -> Result<()> {
    if steps.is_empty() {
        return Ok(());
    }
    let about = sql!("e.original_id IS NULL AND e.saga_id IS NOT NULL AND e.subject IN");
    for original in super::entries(tx, about.list(steps.iter().map(|step| &step.0))).await? {
        if !steps.iter().any(|(_, reference)| *reference == original.request_key) {
            continue;
        }
        let left = original.amount.abs() - lock_counter(tx, &original).await?;
        if left > 0 {
            let kind = if original.money { "refund" } else { "cancel" };
            let posting = reserve(tx, &original, left, left).await?.because(kind, &original.request_key);
            batch.0.push(Posting { saga_id: original.saga_id, ..posting });
        }
    }
    Ok(())
}

/// Locks the entry's counter, which is made on first use, and returns how much has been compensated.
async fn lock_counter(tx: &mut Tx<'_>, original: &Entry) -> Result<i64> {
    let row = args![original.id, original.amount.abs(), 0];
    tx.upsert(Rows::new("ek_entry_returns", "entry_id, cap, returned").with(row), "entry_id", None).await?;
    let (returned,) =
        tx.one(sql!("SELECT returned FROM ek_entry_returns WHERE entry_id = ? [lock]", original.id)).await?;
    Ok(returned)
}

/// Counts `amount` against the cap, and returns the posting that it allows.
async fn reserve(tx: &mut Tx<'_>, original: &Entry, amount: i64, left: i64) -> Result<Posting> {
    let update = sql!(
        "UPDATE ek_entry_returns SET returned = returned + ? WHERE entry_id = ? AND returned + ? <= cap",
        amount,
        original.id,
        amount
    );
    if tx.execute(update).await? == 0 {
        return Err(Refusal::ExceedsEntry { left }.into());
    }
    Ok(Posting {
        is_debit: original.amount > 0,
        money: original.money,
        subject: original.subject.clone(),
        original_id: Some(original.id),
        ..Posting::credit(&original.account, Amount::new(amount, &original.unit))
    })
}
