//! Chooses the catalogue's message for a code from the back end.

use evenkeel_domain::{Amount, Cause, Direction, Kind, Problem, Refusal};
use evenkeel_protocol::{AuditEvent, Deed, Failure};
use evenkeel_words::{amount, change, has, t};

/// A name that the catalogue knows is translated. A shop's own is shown as it is.
fn known(family: &str, name: &str) -> String {
    let key = format!("{family}-{name}");
    if has(&key) { evenkeel_words::text(&key, []) } else { name.into() }
}

pub fn step(name: &str) -> String {
    known("step", name)
}

/// What a message selects its wording by. A shop's own step is not the checkout's, even if it has the same name.
pub fn wording<'s>(saga: &str, step: &'s str) -> &'s str {
    if has(&format!("saga-{saga}")) { step } else { "" }
}

pub fn saga(name: &str) -> String {
    known("saga", name)
}

pub fn cause(kind: Kind, flow: &str, step_name: &str, direction: Direction, cause: Cause) -> String {
    match kind {
        Kind::Message if flow.is_empty() => t!("message-unrouted"),
        Kind::Message => t!("message-cause", cause.code(); subscription = flow),
        _ => {
            t!("cause", cause.code(); step = wording(flow, step_name), name = step(step_name), direction = direction.code())
        }
    }
}

pub fn failure(failure: &Failure) -> String {
    match failure {
        Failure::Refused(why) => refusal(why),
        _ => t!("failure", failure.code()),
    }
}

pub fn refusal(refusal: &Refusal) -> String {
    let code = refusal.code();
    match refusal {
        Refusal::Invalid { field, problem } => {
            let (min, max) = match *problem {
                Problem::TooShort { min } => (min as i64, 0),
                Problem::TooLong { max } | Problem::TooMany { max } | Problem::TooDeep { max } => (0, max as i64),
                Problem::OutOfRange { min, max } => (min, max),
                _ => (0, 0),
            };
            t!("problem", <&str>::from(problem); field = known("field", field), min = min, max = max)
        }
        Refusal::AlreadyExists { key: name } | Refusal::UserExists { name } => t!("refusal", code; name = name),
        Refusal::InsufficientBalance { account, available } => {
            t!("refusal", code; account = account, left = *available)
        }
        Refusal::BalanceOverflow { account } | Refusal::WrongUnit { account, .. } => {
            t!("refusal", code; account = account)
        }
        Refusal::ExceedsEntry { left } => t!("refusal", code; left = *left),
        Refusal::NoLimit { unit } => t!("refusal", code; unit = unit),
        Refusal::AboveOrderLimit { left, unit } | Refusal::AboveDailyLimit { left, unit } => {
            t!("refusal", code; left = amount(&Amount::new(*left, unit)))
        }
        _ => t!("refusal", code),
    }
}

/// What someone did, without their name.
pub fn audit_event(event: &AuditEvent) -> String {
    match event {
        AuditEvent::SignedIn => t!("event-signed-in"),
        AuditEvent::SignInRefused => t!("event-sign-in-refused"),
        AuditEvent::UserAdded { name, role } => t!("event-user-added", name = name, role = t!("role", role.code())),
        AuditEvent::LimitSet { unit, per_order, per_day } => {
            t!(
                "event-limit-set",
                order = amount(&Amount::new(*per_order, unit)),
                day = amount(&Amount::new(*per_day, unit))
            )
        }
        AuditEvent::Unsubscribed { subscription } => t!("event-unsubscribed", subscription = subscription),
        AuditEvent::Acted { deed, reason, effect, .. } => {
            let did = match (deed, effect.movements.first()) {
                (Deed::Compensate { entry, .. }, Some(it)) => {
                    t!("event-compensated", entry = entry.to_string(), change = change(&it.change))
                }
                _ => {
                    match effect.calls.iter().find_map(|call| call.refund.as_ref().or(call.refund_if_charged.as_ref()))
                    {
                        Some(refund) => t!("event-with-refund", did = t!("did", deed.code()), money = amount(refund)),
                        None => t!("did", deed.code()),
                    }
                }
            };
            if reason.is_empty() { did } else { t!("event-with-reason", did = did, reason = reason) }
        }
        AuditEvent::Refused { deed, refusal: why } => {
            t!("event-refused", deed = t!("deed", deed.code()), why = refusal(why))
        }
    }
}
