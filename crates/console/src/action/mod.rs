//! Commands: idempotent, checked against the version that the person saw, and audited with their effect.

mod deed;

use evenkeel_core::request::{self, Request};
use evenkeel_core::{Db, Error, Result, Tx, sql, valid};
use evenkeel_domain::{Problem, Refusal};
use evenkeel_protocol::{Acted, AuditEvent, Deed, Effect, ask};

pub(crate) use self::deed::steered;
use crate::session::User;
use crate::{audit, mask};

const REASON_BYTES: usize = 2000;

/// Does the work and rolls it back, so the preview cannot differ from the real thing.
pub(crate) async fn preview(db: &Db, user: &User, ask: &ask::Preview) -> Result<Effect> {
    let permit = &user.permit(ask.deed.permission())?;
    db.rehearse(|tx| Box::pin(deed::perform(tx, permit, &ask.deed, ask.version, "preview"))).await
}

pub(crate) async fn act(db: &Db, user: &User, command: &ask::Act) -> Result<Acted> {
    match apply(db, user, command).await {
        // The refused transaction has rolled back, so the refusal gets a commit of its own.
        Err(Error::Refused(refusal)) => {
            let refusal = &mask::refusal(refusal);
            db.transact(|tx| Box::pin(record_refusal(tx, user, &command.deed, refusal))).await
        }
        result => result,
    }
}

async fn apply(db: &Db, user: &User, command: &ask::Act) -> Result<Acted> {
    let ask::Act { command: number, deed, version, reason } = command;
    let permit = &user.permit(deed.permission())?;
    let reason = reason.trim();
    valid::require("reason", !reason.is_empty() || !deed.needs_reason(), Problem::Empty)?;
    valid::require("reason", reason.len() <= REASON_BYTES, Problem::TooLong { max: REASON_BYTES })?;
    let request = &Request::new("console", "act", number, &(&user.name, deed, version, reason))?;

    let reply = db
        .transact(|tx| {
            Box::pin(request::once(tx, request, move |tx| {
                Box::pin(async move {
                    let effect = deed::perform(tx, permit, deed, *version, number).await?;
                    let (command, deed, reason) = (number.clone(), deed.clone(), reason.into());
                    let event = AuditEvent::Acted { command, deed, reason, effect: effect.clone() };
                    audit::append(tx, permit.holder(), effect.case.as_deref(), &event).await?;
                    Ok(effect)
                })
            }))
        })
        .await?;
    Ok(if reply.replayed { Acted::AlreadyApplied(reply.result) } else { Acted::Applied(reply.result) })
}

async fn record_refusal(tx: &mut Tx<'_>, user: &User, deed: &Deed, refusal: &Refusal) -> Result<Acted> {
    let select = match target(deed) {
        Target::Saga(id) => sql!("SELECT subject FROM ek_sagas WHERE id = ?", id),
        Target::Delivery(id) => sql!("SELECT subject FROM ek_deliveries WHERE id = ?", id),
        Target::Entry(id) => sql!("SELECT subject FROM ek_entries WHERE id = ?", id),
    };
    let case = tx.optional::<(Option<String>,)>(select).await?.and_then(|(case,)| case);
    let mut first = None;
    if let (Refusal::Stale | Refusal::NothingLeft, Some(case)) = (refusal, &case) {
        let on_this_record =
            |event: &_| matches!(event, AuditEvent::Acted { deed: done, .. } if target(done) == target(deed));
        let entries = audit::about(tx, case).await?;
        first = entries
            .into_iter()
            .rfind(|entry| entry.event.as_ref().is_some_and(on_this_record))
            .map(|entry| entry.actor);
    }
    let event = AuditEvent::Refused { deed: deed.clone(), refusal: refusal.clone() };
    audit::append(tx, &user.name, case.as_deref(), &event).await?;
    Ok(Acted::Refused { refusal: refusal.clone(), first })
}

#[derive(PartialEq)]
enum Target<'d> {
    Saga(&'d str),
    Delivery(i64),
    Entry(i64),
}

fn target(deed: &Deed) -> Target<'_> {
    match deed {
        Deed::Check { saga } | Deed::Retry { saga } | Deed::Undo { saga } | Deed::GoOn { saga } => Target::Saga(saga),
        Deed::Redeliver { delivery } => Target::Delivery(*delivery),
        Deed::Compensate { entry, .. } => Target::Entry(*entry),
    }
}
