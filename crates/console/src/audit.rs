//! The append-only, hash-chained record of what people did.

use evenkeel_core::db::{Rows, Sql};
use evenkeel_core::{Result, Tx, args, id, sql, valid};
use evenkeel_domain::Timestamp;
use evenkeel_protocol::{AuditEntry, AuditEvent, AuditFilter, AuditKind, AuditPage, ChainState};
use serde::Deserialize;

const PAGE: usize = 50;
const MOST_IN_A_CASE: usize = 200;
const VERIFY_BATCH: i64 = 2000;

#[derive(Deserialize)]
struct Row {
    seq: i64,
    created_at: Timestamp,
    actor: String,
    subject: Option<String>,
    kind: String,
    event: String,
    hash: String,
}

impl Row {
    /// SHA-256 of the JSON array of the previous hash and this entry's fields.
    fn hash_after(&self, previous: &str) -> Result<String> {
        id::fingerprint(&(previous, self.seq, self.created_at, &self.actor, &self.subject, &self.kind, &self.event))
    }
}

impl From<Row> for AuditEntry {
    fn from(row: Row) -> Self {
        let mut event = serde_json::from_str(&row.event).ok();
        // Only an admin sees a mapping, under Sources.
        if let Some(AuditEvent::SourceSaved { mapping, .. }) = &mut event {
            mapping.clear();
        }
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
        kind: event.kind().code().into(),
        event: serde_json::to_string(event)?,
        hash: String::new(),
    };
    let hash = row.hash_after(&previous)?;
    let values = args![row.seq, row.created_at, row.actor, row.subject, row.kind, row.event, hash];
    tx.insert(Rows::new("ek_audit", "seq, created_at, actor, subject, kind, event, hash").with(values)).await?;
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
        let batch = rows(tx, sql!("WHERE seq > ? ORDER BY seq LIMIT ?", seq, VERIFY_BATCH)).await?;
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

/// A filtered page is in the order of time, which two entries of one moment may not share with the chain.
pub(crate) async fn page(tx: &mut Tx<'_>, filter: &AuditFilter, before: Option<i64>) -> Result<AuditPage> {
    let before = before.unwrap_or(i64::MAX);
    let condition = if *filter == AuditFilter::default() {
        sql!("WHERE seq < ? ORDER BY seq DESC", before)
    } else {
        valid::optional_key("name", filter.actor.as_deref())?;
        let last =
            rows(tx, sql!("WHERE seq = ?", before)).await?.pop().map_or(Timestamp(i64::MAX), |row| row.created_at);
        let (from, to) = (filter.from.unwrap_or_default(), filter.to.map_or(last, |to| last.min(Timestamp(to.0 - 1))));
        let by = match (&filter.actor, filter.kind.map(AuditKind::code)) {
            (Some(actor), Some(kind)) => sql!("[by ek_audit_actor_kind] WHERE actor = ? AND kind = ? AND", actor, kind),
            (Some(actor), None) => sql!("[by ek_audit_actor] WHERE actor = ? AND", actor),
            (None, Some(kind)) => sql!("[by ek_audit_kind] WHERE kind = ? AND", kind),
            (None, None) => sql!("[by ek_audit_time] WHERE"),
        };
        by.then(sql!(
            "created_at BETWEEN ? AND ? AND (created_at < ? OR seq < ?) ORDER BY created_at DESC, seq DESC",
            from,
            to,
            last,
            before
        ))
    };
    let rows = rows(tx, condition.then(sql!("LIMIT ?", PAGE as i64 + 1))).await?;
    let actors = crate::user::all(tx).await?.into_iter().map(|user| user.name).collect();
    Ok(AuditPage {
        has_more: rows.len() > PAGE,
        entries: rows.into_iter().take(PAGE).map(Into::into).collect(),
        actors,
    })
}

/// The latest entries about one case, oldest first. Checks and refusals, however many, do not push its notes out.
pub(crate) async fn about(tx: &mut Tx<'_>, case: &str) -> Result<Vec<AuditEntry>> {
    let latest = |condition| {
        let order = sql!("ORDER BY seq DESC LIMIT ?", MOST_IN_A_CASE as i64);
        sql!("[by ek_audit_subject] WHERE subject = ?", case).then(condition).then(order)
    };
    let mut found = rows(tx, latest(Sql::default())).await?;
    if let Some(oldest) = found.get(MOST_IN_A_CASE - 1).map(|row| row.seq) {
        found.extend(rows(tx, latest(sql!("AND seq < ? AND kind = ?", oldest, AuditKind::Note.code()))).await?);
    }
    Ok(found.into_iter().rev().map(Into::into).collect())
}

async fn rows(tx: &mut Tx<'_>, condition: Sql) -> Result<Vec<Row>> {
    tx.all(sql!("SELECT seq, created_at, actor, subject, kind, event, hash FROM ek_audit").then(condition)).await
}
