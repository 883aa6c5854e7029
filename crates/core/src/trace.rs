use evenkeel_domain::{Problem, Refusal};

use crate::valid;

/// Ties messages and sagas to the request that caused them. It is never part of a fingerprint.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Trace {
    pub correlation_id: Option<String>,
    /// A W3C `traceparent` header.
    pub traceparent: Option<String>,
}

impl Trace {
    /// Leaves out what is malformed: a bad trace is no reason to refuse the work.
    pub fn leniently(correlation_id: Option<&str>, traceparent: Option<&str>) -> Self {
        Self {
            correlation_id: correlation_id.filter(|id| valid::key("correlation_id", id).is_ok()).map(Into::into),
            traceparent: traceparent.filter(|header| is_traceparent(header)).map(Into::into),
        }
    }

    pub(crate) fn validate(&self) -> Result<(), Refusal> {
        valid::optional_key("correlation_id", self.correlation_id.as_deref())?;
        valid::require("traceparent", self.traceparent.as_deref().is_none_or(is_traceparent), Problem::Malformed)
    }
}

fn is_traceparent(header: &str) -> bool {
    let is_hex = |part: &str| part.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
    header.split('-').map(str::len).eq([2, 32, 16, 2]) && header.split('-').all(is_hex)
}
