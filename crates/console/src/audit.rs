//! The append-only, hash-chained record of what people did.

use evenkeel_core::db::{Rows, Sql};
use evenkeel_core::{Result, Tx, args, id, sql};
use evenkeel_domain::Timestamp;
use evenkeel_protocol::{AuditEntry, AuditEvent, AuditPage, ChainState};
use serde::Deserialize;

const PAGE: i64 = 50;
const MOST_IN_A_CASE: i64 = 200;
const VERIFY_BATCH: i64 = 2000;

#[derive(Deserialize)]
struct Row {
    seq: i64,
    created_at: Timestamp,
    actor: String,
    subject: Option<String>,
    event: String,
    hash: String,
}

impl Row {
    /// SHA-256 of the JSON array of the previous hash and this entry's fields.
    fn hash_after(&self, previous: &str) -> Result<String> {
        id::fingerprint(&(previous, self.seq, self.created_at, &self.actor, &self.subject, &self.event))
    }
}

impl From<Row> for AuditEntry {
    fn from(row: Row) -> Self {
        let event = serde_json::from_str(&row.event).ok();
        Self { seq: row.seq, at: row.created_at, actor: row.actor, case: row.subject, event }
    }
}

/// Locks the head until the transaction ends, so it is the last thing that a transaction does.
pub async fn append(tx: &mut Tx<'_>, actor: &str, case: Option<&str>, event: &AuditEvent) -> Result<()> {
    let (last, previous): (i64, String) = tx.one("SELECT seq, hash FROM ek_audit_head WHERE id = 1 [lock]").await?;
    let row = Row {
        seq: last + 1,
        created_at: tx.now(),
        actor: actor.into(),
        subject: case.map(Into::into),
        event: serde_json::to_string(event)?,
        hash: String::new(),
    };
    let hash = row.hash_after(&previous)?;
    let values = args![row.seq, row.created_at, row.actor, row.subject, row.event, hash];
    tx.insert(Rows::new("ek_audit", "seq, created_at, actor, subject, event, hash").with(values)).await?;
    tx.execute(sql!("UPDATE ek_audit_head SET seq = ?, hash = ? WHERE id = 1", row.seq, hash)).await.map(drop)
}

/// Walks the whole chain. Whoever can rewrite the log can rewrite its head too, so only a head that was noted
/// `earlier`, outside the database, exposes a tail that was cut off or a chain that was made anew.
pub async fn verify(tx: &mut Tx<'_>, earlier: Option<(i64, &str)>) -> Result<ChainState> {
    let (seq, hash): (i64, String) = tx.one("SELECT seq, hash FROM ek_audit_head WHERE id = 1").await?;
    let broken_at = match walk(tx, earlier).await? {
        Err(broken_at) => Some(broken_at),
        Ok((last, _)) if last < seq.max(earlier.map_or(0, |(seq, _)| seq)) => Some(last + 1),
        Ok((last, last_hash)) => (last != seq || last_hash != hash).then_some(last),
    };
    Ok(ChainState { seq, hash, broken_at })
}

/// The last entry's number and hash, or the number of the first one that does not fit.
async fn walk(tx: &mut Tx<'_>, earlier: Option<(i64, &str)>) -> Result<Result<(i64, String), i64>> {
    let (mut seq, mut hash) = (0, String::new());
    loop {
        let batch = rows(tx, sql!("seq > ? ORDER BY seq LIMIT ?", seq, VERIFY_BATCH)).await?;
        if batch.is_empty() {
            return Ok(Ok((seq, hash)));
        }
        for row in batch {
            seq += 1;
            let contradicts = earlier.is_some_and(|(then, noted)| then == seq && noted != row.hash);
            if row.seq != seq || row.hash != row.hash_after(&hash)? || contradicts {
                return Ok(Err(seq));
            }
            hash = row.hash;
        }
    }
}

pub(crate) async fn page(tx: &mut Tx<'_>, before: Option<i64>) -> Result<AuditPage> {
    let rows = rows(tx, sql!("seq < ? ORDER BY seq DESC LIMIT ?", before.unwrap_or(i64::MAX), PAGE)).await?;
    Ok(AuditPage { entries: rows.into_iter().map(Into::into).collect() })
}

/// The latest entries about one case, oldest first.
pub(crate) async fn about(tx: &mut Tx<'_>, case: &str) -> Result<Vec<AuditEntry>> {
    let rows = rows(tx, sql!("subject = ? ORDER BY seq DESC LIMIT ?", case, MOST_IN_A_CASE)).await?;
    Ok(rows.into_iter().rev().map(Into::into).collect())
}

async fn rows(tx: &mut Tx<'_>, condition: Sql) -> Result<Vec<Row>> {
    tx.all(sql!("SELECT seq, created_at, actor, subject, event, hash FROM ek_audit WHERE").then(condition)).await
}
