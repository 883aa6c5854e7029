//! Messages that commit with the work they describe, and are then delivered at least once.
//!
//! A producer inserts a row into `ek_outbox`. Routing makes a delivery of it for each subscription that wants it,
//! and a [`Dispatcher`] works through the deliveries.
//!
#![doc = include_str!("../example_db.md")]
//! use std::sync::Arc;
//!
//! use evenkeel_core::outbox::{self, Dispatcher, Message, Subscription};
//! use evenkeel_core::worker::{self, Settings};
//! use evenkeel_domain::{Acceptance, Destination, Envelope, Fault};
//!
//! struct Mailer;
//!
//! #[async_trait::async_trait]
//! impl Destination for Mailer {
//!     async fn deliver(&self, envelope: &Envelope) -> Result<Acceptance, Fault> {
//!         println!("{} is {}", envelope.id, envelope.payload);
//!         Ok(Acceptance::Acknowledged)
//!     }
//! }
//!
//! let mail = Subscription::new("mail", &["customer.*"], Arc::new(Mailer));
//! let dispatcher = Dispatcher::new(&db, Settings::default(), vec![mail]).await?;
//! let messages = &[Message::new("customer.joined", serde_json::json!({"id": "c1"}))];
//! db.transact(|tx| Box::pin(outbox::enqueue(tx, messages))).await?;
//!
//! // A service spawns `worker::run` instead.
//! assert_eq!(worker::pass(&dispatcher).await?, 1);
//! # Ok(()) }
//! ```

mod acknowledge;
mod dispatcher;
mod pace;
mod prune;
mod routing;

use std::time::Duration;

use evenkeel_domain::{Cause, Refusal, State, Timestamp};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

pub use self::dispatcher::{Dispatcher, Subscription};
pub use self::prune::{keep_pruning, prune};
pub use self::routing::{check_topics, subscriptions, unsubscribe, wants};
use crate::db::{Rows, Sql};
use crate::{Result, Trace, Tx, args, id, sql, valid};

/// A message that has waited this long is stuck.
pub const STUCK_AFTER: Duration = Duration::from_mins(5);

/// The subscription of Evenkeel itself, and the first word of its topics.
pub const OWN: &str = "evenkeel";

/// Whether a topic is for Evenkeel itself. No other subscription gets those, whatever it asks for.
pub fn is_own(topic: &str) -> bool {
    topic.strip_prefix(OWN).is_some_and(|rest| rest.starts_with('.'))
}

/// A message that is yet to be [enqueued](enqueue).
#[derive(Debug, Clone, Default)]
pub struct Message {
    pub topic: String,
    pub payload: Box<RawValue>,
    /// The order in whose case it is shown.
    pub subject: Option<String>,
    /// Messages with one key reach each subscription one at a time, in order.
    pub ordering_key: Option<String>,
    pub not_before: Option<Timestamp>,
    pub trace: Trace,
}

impl Message {
    /// One that is due at once, and has no place in any order.
    pub fn new(topic: impl Into<String>, payload: Value) -> Self {
        let payload = serde_json::value::to_raw_value(&payload).expect("a Value is JSON");
        Self { topic: topic.into(), payload, ..Self::default() }
    }

    /// Makes `subject` both the message's subject and its ordering key.
    pub fn about(self, subject: &str) -> Self {
        Self { subject: Some(subject.into()), ordering_key: Some(subject.into()), ..self }
    }
}

/// Adds messages to the outbox, in this order, and returns their ids.
pub async fn enqueue(tx: &mut Tx<'_>, messages: &[Message]) -> Result<Vec<String>> {
    let columns =
        "message_id, topic, subject, ordering_key, payload, correlation_id, traceparent, not_before, created_at";
    let mut rows = Rows::new("ek_outbox", columns);
    let mut ids: Vec<_> = messages.iter().map(|_| id::new(tx.now())).collect();
    // Neighbours in the outbox are then neighbours in the index of ids, which routing has to write again.
    ids.sort();
    for (id, Message { topic, payload, subject, ordering_key, not_before, trace }) in ids.iter().zip(messages) {
        valid::key("topic", topic)?;
        valid::optional_key("subject", subject.as_deref())?;
        valid::optional_key("ordering_key", ordering_key.as_deref())?;
        trace.validate()?;
        let payload = payload.get();
        valid::parsed_json("payload", payload)?;
        rows.push(args![
            id,
            topic,
            subject,
            ordering_key,
            payload,
            trace.correlation_id,
            trace.traceparent,
            not_before,
            tx.now()
        ]);
    }
    tx.insert(rows).await?;
    Ok(ids)
}

/// Adds a message that only one subscription gets, whatever topics the others ask for. It has no place in any
/// order. Returns the id of its delivery.
pub async fn send_to(tx: &mut Tx<'_>, subscription: &str, message: Message) -> Result<i64> {
    valid::key("subscription", subscription)?;
    let message = Message { ordering_key: None, ..message };
    let whole = tx.begin_whole();
    let id = enqueue(tx, &[message]).await?.concat();
    let outbox_id = routing::route_to(tx, subscription, &id).await?;
    let (delivery_id,) = tx.one(sql!("SELECT id FROM ek_deliveries WHERE outbox_id = ?", outbox_id)).await?;
    tx.end_whole(whole);
    Ok(delivery_id)
}

/// Ends the delivery of a message that was [sent to](send_to) one subscription as undone, unless it is finished
/// already. Returns the state that it had, or `None` if a worker is sending it right now and it is left alone.
pub async fn withdraw(tx: &mut Tx<'_>, delivery_id: i64) -> Result<Option<State>> {
    // It may have been delivered and pruned.
    let Some(delivery) = deliveries(tx, sql!("id = ? [lock]", delivery_id)).await?.pop() else {
        return Ok(Some(State::Done));
    };
    if delivery.lease.is_some() {
        return Ok(None);
    }
    let update = "UPDATE ek_deliveries SET state = ?, finished_at = ?, version = version + 1, due_at = NULL
                  WHERE id = ? AND finished_at IS NULL AND ordering_key IS NULL";
    tx.execute(sql!(update, State::Undone, tx.now(), delivery_id)).await.map(|_| Some(delivery.state))
}

/// One message on its way to one subscription.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Delivery {
    pub id: i64,
    pub outbox_id: i64,
    pub subscription: String,
    pub topic: String,
    pub subject: String,
    pub ordering_key: Option<String>,
    pub seq: Option<i64>,
    pub state: State,
    pub cause: Cause,
    pub detail: Option<String>,
    pub version: i64,
    pub attempts: i64,
    pub since: Timestamp,
    pub due_at: Option<Timestamp>,
    pub lease: Option<i64>,
    pub finished_at: Option<Timestamp>,
}

impl Delivery {
    /// Whether [`retry`] would take it.
    pub fn retriable(&self) -> Result<(), Refusal> {
        match self {
            Self { finished_at: Some(_), .. } => Err(Refusal::Finished),
            Self { lease: Some(_), .. } => Err(Refusal::CallInFlight),
            Self { cause: Cause::Behind, .. } => Err(Refusal::BehindEarlierMessage),
            _ => Ok(()),
        }
    }

    /// Whether [`write_off`] would take it.
    pub fn can_be_written_off(&self) -> Result<(), Refusal> {
        self.retriable()?;
        if self.state == State::Blocked { Ok(()) } else { Err(Refusal::NotBlocked) }
    }
}

/// The deliveries of these rows of the outbox.
pub async fn deliveries_of(tx: &mut Tx<'_>, outbox_ids: &[i64]) -> Result<Vec<Delivery>> {
    deliveries(tx, sql!("outbox_id IN").list(outbox_ids).then("ORDER BY outbox_id, lane")).await
}

/// The case of the delivery that this one's ordering key is waiting for.
pub async fn case_ahead_of(tx: &mut Tx<'_>, delivery_id: i64) -> Result<Option<String>> {
    let select = sql!(
        "SELECT head.subject FROM ek_deliveries d
         JOIN ek_streams s ON s.subscription = d.lane AND s.ordering_key = d.ordering_key
         JOIN ek_deliveries head [by ek_deliveries_stream]
            ON head.lane = d.lane AND head.ordering_key = d.ordering_key AND head.seq = s.acknowledged + 1
         WHERE d.id = ?",
        delivery_id
    );
    Ok(tx.optional(select).await?.map(|(case,)| case))
}

/// Makes a delivery due now, with a new recovery window, unless it has changed since `version`. Returns it as it was.
pub async fn retry(tx: &mut Tx<'_>, delivery_id: i64, version: i64) -> Result<Delivery> {
    let delivery = lock_unchanged(tx, delivery_id, version).await?;
    delivery.retriable()?;
    tx.execute(sql!(
        "UPDATE ek_deliveries SET state = ?, version = ?, due_at = ?, failing_since = NULL WHERE id = ?",
        State::Waiting,
        version + i64::from(delivery.state != State::Waiting),
        tx.now().max(delivery.since),
        delivery_id
    ))
    .await?;
    Ok(delivery)
}

/// Gives up a blocked delivery for good, which lets the next one of its ordering key go. Returns it as it was.
pub async fn write_off(tx: &mut Tx<'_>, delivery_id: i64, version: i64) -> Result<Delivery> {
    let seen = deliveries(tx, sql!("id = ?", delivery_id)).await?;
    acknowledge::lock_streams(tx, seen.iter().map(|it| &it.subscription).collect()).await?;
    let delivery = lock_unchanged(tx, delivery_id, version).await?;
    delivery.can_be_written_off()?;
    let update =
        "UPDATE ek_deliveries SET state = ?, finished_at = ?, version = version + 1, due_at = NULL WHERE id = ?";
    let whole = tx.begin_whole();
    tx.execute(sql!(update, State::WrittenOff, tx.now(), delivery_id)).await?;
    let head = delivery.ordering_key.as_ref().zip(delivery.seq).map(|(key, seq)| (&delivery.subscription, key, seq));
    acknowledge::release(tx, head.as_slice()).await?;
    tx.end_whole(whole);
    Ok(delivery)
}

async fn lock_unchanged(tx: &mut Tx<'_>, delivery_id: i64, version: i64) -> Result<Delivery> {
    let delivery = deliveries(tx, sql!("id = ? [lock]", delivery_id)).await?.pop().ok_or(Refusal::NoSuchRecord)?;
    if delivery.version == version { Ok(delivery) } else { Err(Refusal::Stale.into()) }
}

async fn deliveries(tx: &mut Tx<'_>, condition: Sql) -> Result<Vec<Delivery>> {
    let select = sql!(
        "SELECT id, outbox_id, lane AS subscription, topic, subject, ordering_key, seq, state, cause, detail, version,
                attempts, since, due_at, lease, finished_at
         FROM ek_deliveries WHERE"
    );
    tx.all(select.then(condition)).await
}
