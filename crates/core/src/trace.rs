//! Ties work that is done later, and by other processes, to the request that caused it.

use std::collections::HashMap;

use evenkeel_domain::{Problem, Refusal};
use opentelemetry::Context;
use opentelemetry::global::get_text_map_propagator;
use tracing::Span;
use tracing_opentelemetry::OpenTelemetrySpanExt;

use crate::valid;

const HEADER: &str = "traceparent";

/// Is stored with messages and sagas, and passed on with their calls. It is never part of a fingerprint.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Trace {
    pub correlation_id: Option<String>,
    /// A W3C `traceparent` header.
    pub traceparent: Option<String>,
}

impl Trace {
    /// Leaves out what is malformed: a bad trace is no reason to refuse the work.
    ///
    /// ```
    /// let trace = evenkeel_core::Trace::leniently(Some("visit-7"), Some("not a header"));
    /// assert_eq!((trace.correlation_id.as_deref(), trace.traceparent), (Some("visit-7"), None));
    /// ```
    pub fn leniently(correlation_id: Option<&str>, traceparent: Option<&str>) -> Self {
        Self {
            correlation_id: correlation_id.filter(|id| valid::key("correlation_id", id).is_ok()).map(Into::into),
            traceparent: traceparent.filter(|header| is_traceparent(header)).map(Into::into),
        }
    }

    pub(crate) fn validate(&self) -> Result<(), Refusal> {
        valid::optional_key("correlation_id", self.correlation_id.as_deref())?;
        valid::require(HEADER, self.traceparent.as_deref().is_none_or(is_traceparent), Problem::Malformed)
    }
}

fn is_traceparent(header: &str) -> bool {
    let is_hex = |part: &str| part.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
    header.split('-').map(str::len).eq([2, 32, 16, 2]) && header.split('-').all(is_hex)
}

/// Makes a new span the child of `traceparent`, and puts the span's own header in its place. In a program that has no
/// `tracing-opentelemetry` layer, or no global propagator, the header stays as it is.
pub fn join(span: &Span, traceparent: &mut Option<String>) {
    if span.is_disabled() {
        return;
    }
    let mut headers: HashMap<_, _> = traceparent.iter().map(|header| (HEADER.to_owned(), header.clone())).collect();
    get_text_map_propagator(|propagator| {
        if span.set_parent(propagator.extract_with_context(&Context::new(), &headers)).is_ok() {
            propagator.inject_context(&span.context(), &mut headers);
        }
    });
    *traceparent = headers.remove(HEADER);
}
