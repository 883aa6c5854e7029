//! The span of one attempt at a step.

use evenkeel_domain::{Action, Undo};
use tracing::Span;
use tracing::field::Empty;

use super::advance::Outcome;
use super::{Mark, Run};
use crate::trace;

/// It is a child of `traceparent`, which then names it instead.
pub(super) fn open(run: &Run, action: Action, traceparent: &mut Option<String>) -> Span {
    let (saga, step, action) = (&run.definition.name, &run.step().name, action.code());
    let span = tracing::info_span!(
        parent: None,
        "step",
        otel.name = format!("{action} {saga}/{step}"),
        otel.kind = if run.step().remote.is_some() { "client" } else { "internal" },
        otel.status_code = Empty,
        case = run.subject,
        saga,
        step,
        action,
        attempt = run.progress.tries + 1,
        compensations = Empty,
        outcome = Empty,
    );
    trace::join(&span, traceparent);
    span
}

/// `compensations` counts the run's steps that stand undone after this attempt.
pub(super) fn close(span: Span, run: &Run, outcome: &Outcome) {
    if span.is_disabled() {
        return;
    }
    let is_undone_now = matches!(outcome, Outcome::Backward(Ok(Undo::Undone | Undo::Reversed(_))));
    let before = run.progress.steps.iter().filter(|step| step.mark == Mark::Undone).count();
    span.record("compensations", before as i64 + i64::from(is_undone_now));
    span.record("outcome", outcome.summary().1.code());
    if matches!(outcome, Outcome::Forward(_, Err(_)) | Outcome::Backward(Err(_))) {
        span.record("otel.status_code", "error");
    }
}
