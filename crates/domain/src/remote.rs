//! What a kind of remote (HTTP, a payment provider, a broker) implements.

use async_trait::async_trait;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::{Amount, Answer, Call, Fault, Timestamp};

/// A service that does one thing per reference, and can say later what became of it.
#[async_trait]
pub trait Remote: Send + Sync + 'static {
    async fn request(&self, call: &Call, body: &Value) -> Result<Answer, Fault>;

    async fn status(&self, call: &Call) -> Result<Answer, Fault>;

    /// [`Answer::Succeeded`] means that it is too late to cancel.
    async fn cancel(&self, call: &Call) -> Result<Answer, Fault>;

    /// Refunds a payment, under the call's undo reference.
    async fn refund(&self, call: &Call, amount: &Amount) -> Result<Answer, Fault>;

    async fn refund_status(&self, call: &Call) -> Result<Answer, Fault>;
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
