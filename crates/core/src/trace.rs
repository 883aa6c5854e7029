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
    pub(crate) fn validate(&self) -> Result<(), Refusal> {
        valid::optional_key("correlation_id", self.correlation_id.as_deref())?;
        valid::require("traceparent", self.traceparent.as_deref().is_none_or(is_traceparent), Problem::Malformed)
    }
}

fn is_traceparent(header: &str) -> bool {
    let is_hex = |part: &str| part.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
    header.split('-').map(str::len).eq([2, 32, 16, 2]) && header.split('-').all(is_hex)
}
