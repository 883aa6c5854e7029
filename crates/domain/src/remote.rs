//! What a kind of remote (HTTP, a payment provider, a broker) implements.

use std::time::Duration;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{Amount, Answer, Call, Fault, Reference, Timestamp};

/// A service that does one thing per reference, and can say later what became of it.
#[async_trait]
pub trait Remote: Send + Sync + 'static {
    async fn request(&self, call: &Call, json: &str) -> Result<Answer, Fault>;

    async fn status(&self, call: &Call) -> Result<Answer, Fault>;

    /// [`Answer::Succeeded`] means that it is too late to cancel.
    async fn cancel(&self, call: &Call) -> Result<Answer, Fault>;

    /// Refunds a payment, under the call's undo reference.
    async fn refund(&self, call: &Call, amount: &Amount) -> Result<Answer, Fault>;

    async fn refund_status(&self, call: &Call) -> Result<Answer, Fault>;

    /// Checks that a callback comes from this remote, and reads it.
    fn callback(&self, header: &dyn Fn(&str) -> Option<String>, body: &[u8]) -> Result<Callback, CallbackError>;
}

/// What a remote reports without being asked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Callback {
    pub reference: Reference,
    /// Set when it is about a refund of that payment.
    pub refund_reference: Option<Reference>,
    pub answer: Answer,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum CallbackError {
    #[error("it is not signed by a remote of that name, or its timestamp is more than 5 minutes off")]
    Unsigned,
    #[error("{0}")]
    Malformed(String),
}

/// A message as one subscription receives it.
#[derive(Debug, Clone)]
pub struct Envelope {
    /// The same on every delivery, so that a receiver can drop repeats.
    pub id: String,
    pub topic: String,
    pub subject: Option<String>,
    pub ordering_key: Option<String>,
    /// Counts from 1 for each subscription and ordering key.
    pub sequence: Option<i64>,
    pub created_at: Timestamp,
    pub correlation_id: Option<String>,
    pub traceparent: Option<String>,
    /// Exactly as it was stored. Parsing it and writing it again would round large numbers.
    pub payload: Box<RawValue>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Acceptance {
    Acknowledged,
    /// Not now. Nothing should be sent to this destination for this long.
    RetryAfter(Duration),
    /// Sending it again unchanged would not help.
    Rejected {
        reason: String,
    },
}

/// Where a subscription's messages go. A [`Fault`] is retried.
#[async_trait]
pub trait Destination: Send + Sync + 'static {
    async fn deliver(&self, envelope: &Envelope) -> Result<Acceptance, Fault>;
}
