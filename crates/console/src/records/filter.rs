//! A filter as SQL.

use evenkeel_core::db::Sql;
use evenkeel_core::{Result, Tx, sql, valid};
use evenkeel_domain::{Cause, Filter, Kind, Part, Problem, State};
use evenkeel_protocol::BulkAction;

use super::shape::open_records;

/// `FROM` the `records` with their cases' `team`, `WHERE` they match.
pub(super) async fn matching(tx: &mut Tx<'_>, filter: &Filter) -> Result<Sql> {
    let Filter {
        source,
        kinds,
        flow,
        step,
        direction,
        causes,
        blocked,
        age,
        only_stuck,
        only_at_risk,
        unmapped,
        assignee,
        snoozed,
        by_case: _,
    } = filter;
    for name in [source, flow, step, assignee].into_iter().flatten().filter(|name| !name.is_empty()) {
        valid::text("name", name, 3 * valid::KEY_BYTES)?;
    }
    valid::require(
        "records",
        kinds.len().max(causes.len()) <= Cause::ALL.len(),
        Problem::TooMany { max: Cause::ALL.len() },
    )?;
    let conditions = [
        Some(if *unmapped {
            sql!("state = ?", State::Unmapped)
        } else {
            sql!("state NOT IN").list([State::Scheduled, State::Unmapped])
        }),
        source.as_ref().map(|source| sql!("source = ?", source)),
        (!kinds.is_empty()).then(|| sql!("kind IN").list(kinds)),
        flow.as_ref().map(|flow| sql!("flow = ?", flow)),
        step.as_ref().map(|step| sql!("step = ?", step)),
        direction.map(|direction| sql!("direction = ?", direction)),
        (!causes.is_empty()).then(|| sql!("cause IN").list(causes)),
        blocked.map(|blocked| sql!(if blocked { "state = ?" } else { "state <> ?" }, State::Blocked)),
        age.map(|age| sql!("age = ?", age.code())),
        only_stuck.then(|| sql!("stuck = 1")),
        only_at_risk.then(|| sql!("risk IS NOT NULL")),
        assignee.as_ref().map(|name| sql!("COALESCE(team.assignee, '') = ?", name)),
        snoozed.map(|snoozed| {
            sql!(if snoozed { "team.snoozed_until > ?" } else { "COALESCE(team.snoozed_until, 0) <= ?" }, tx.now())
        }),
    ];
    let from = open_records(tx).await?.then("LEFT JOIN ek_cases team ON team.case_key = records.case_key WHERE");
    Ok(from.then(Sql::join("AND", conditions.into_iter().flatten())))
}

/// A retry leaves out whatever needs a decision: a wrong amount, a shipment that cannot be cancelled, a contradiction.
pub(super) fn is_fit_for(action: BulkAction) -> Sql {
    use Cause::{
        Broken, NotFound, OutcomeUnknown, Pending, Refused, Throttled, UndoRefused, UndoUnconfirmed, Unreachable,
    };
    match action {
        BulkAction::Retry => sql!("source = '' AND cause IN")
            .list([Unreachable, Throttled, OutcomeUnknown, NotFound, UndoUnconfirmed, Refused, UndoRefused, Broken]),
        BulkAction::Check => sql!("((source = '' AND kind <> ? AND direction = 'forward' AND cause IN", Kind::Message)
            .list([OutcomeUnknown, NotFound, Pending, Broken])
            .then(sql!(
                ") OR (source <> '' AND kind <> ? AND records.case_key IS NOT NULL AND EXISTS
                   (SELECT 1 FROM ek_readings r WHERE r.source = records.source AND r.name = records.flow AND r.part = ?)))",
                Kind::Finding,
                Part::Checks
            )),
    }
}
