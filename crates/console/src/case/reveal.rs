//! What is otherwise masked or left out. Each look is audited.

use evenkeel_core::{Result, Tx, sql, valid};
use evenkeel_protocol::{AuditEvent, Revealed};
use evenkeel_sources::Detail;
use evenkeel_watch::LiveCase;
use serde::Deserialize;

use crate::audit;
use crate::session::Permit;

const MOST_OF_EACH: i64 = 20;
const SHOWN_BYTES: usize = 16 * 1024;

/// A payload that was written by SQL need not be UTF-8.
#[derive(Deserialize)]
struct Payload {
    name: String,
    #[serde(with = "serde_bytes")]
    body: Vec<u8>,
}

pub(crate) async fn reveal(tx: &mut Tx<'_>, permit: Permit<'_>, case: &str, watched: &LiveCase) -> Result<Revealed> {
    valid::key("case", case)?;
    let customer = evenkeel_orders::placed(tx, case).await?.map(|order| order.customer);
    let (message, mut payloads) = ("SELECT topic AS name, payload AS body FROM ek_outbox", Vec::new());
    for select in [
        sql!("SELECT name, input AS body FROM ek_sagas WHERE subject = ? LIMIT ?", case, MOST_OF_EACH),
        sql!(message).then(sql!(
            "[by ek_outbox_subject] WHERE subject = ? ORDER BY id DESC LIMIT ?",
            case,
            MOST_OF_EACH
        )),
        sql!(message).then(sql!("[by ek_outbox_message] WHERE message_id = ? AND subject IS NULL", case)),
    ] {
        for Payload { name, body } in tx.all(select).await? {
            let cut = if body.len() > SHOWN_BYTES { "…" } else { "" };
            payloads.push((name, format!("{}{cut}", String::from_utf8_lossy(&body[..body.len().min(SHOWN_BYTES)]))));
        }
    }
    for Detail { row, error, steps, .. } in &watched.details {
        let name = row.id.as_ref().map(|id| format!("{} {}", id.table, id.key)).unwrap_or_default();
        payloads.extend(error.clone().map(|error| (name, error)));
        payloads.extend(steps.iter().filter_map(|step| Some((step.name.clone(), step.error.clone()?))));
    }
    audit::append(tx, permit.holder(), Some(case), &AuditEvent::Revealed).await?;
    Ok(Revealed { customer, payloads, unread: watched.unread.iter().map(|(source, _)| source.clone()).collect() })
}
