//! Events from outside, and handlers whose effect happens once however often a message is delivered.
//!
//! An event is taken in by putting it in the outbox. From there it reaches handlers, and remote subscribers, with the
//! same ordering, retries and visibility as any other message.
//!
#![doc = include_str!("example_db.md")]
//! use evenkeel_core::inbox;
//! use evenkeel_core::outbox::Message;
//!
//! let event = &Message::new("parcel.delivered", serde_json::json!({"order_no": "A-1"}));
//! let receive = || db.transact(|tx| Box::pin(inbox::receive(tx, "courier", "E-17", event)));
//! assert_eq!([receive().await?, receive().await?], [true, false]);
//! # Ok(()) }
//! ```

use std::sync::Arc;

use async_trait::async_trait;
use evenkeel_domain::{Acceptance, Destination, Envelope, Fault, Refusal};

use crate::outbox::{self, Message, Subscription};
use crate::request::{self, Request};
use crate::{Db, Error, Result, Tx};

/// Takes in the event that `source` calls `id`, unless it has been taken in before. Returns whether it was new.
/// Acknowledge it only after the commit.
pub async fn receive(tx: &mut Tx<'_>, source: &str, id: &str, message: &Message) -> Result<bool> {
    let payload = crate::valid::parsed_json("data", message.payload.get())?;
    let request = Request::new(source, "receive", id, &(&message.topic, payload))?;
    if request::record(tx, &request, &()).await?.is_some() {
        return Ok(false);
    }
    let whole = tx.begin_whole();
    outbox::enqueue(tx, std::slice::from_ref(message)).await?;
    tx.end_whole(whole);
    Ok(true)
}

/// Reacts to messages inside a transaction on our own database. It makes no network call.
#[async_trait]
pub trait Handler: Send + Sync + 'static {
    /// [`Refusal::NoSuchRecord`] means "not yet", and is retried. Any other refusal blocks the message.
    async fn handle(&self, tx: &mut Tx<'_>, envelope: &Envelope) -> Result<()>;
}

/// A subscription whose messages go to `handler`, each exactly once.
pub fn subscription(db: &Db, name: &str, topics: &[impl AsRef<str>], handler: impl Handler) -> Subscription {
    Subscription::new(name, topics, Arc::new(Once { db: db.clone(), name: name.into(), handler }))
}

struct Once<H> {
    db: Db,
    name: String,
    handler: H,
}

impl<H: Handler> Once<H> {
    async fn handle(&self, tx: &mut Tx<'_>, envelope: &Envelope) -> Result<()> {
        let request = Request::new("(inbox)", &self.name, &envelope.id, &())?;
        match request::record(tx, &request, &()).await? {
            Some(()) => Ok(()),
            None => self.handler.handle(tx, envelope).await,
        }
    }
}

#[async_trait]
impl<H: Handler> Destination for Once<H> {
    async fn deliver(&self, envelope: &Envelope) -> Result<Acceptance, Fault> {
        match self.db.transact(|tx| Box::pin(self.handle(tx, envelope))).await {
            Ok(()) => Ok(Acceptance::Acknowledged),
            Err(Error::Refused(Refusal::NoSuchRecord)) => Err(Fault::BadReply("nothing that it names is known".into())),
            // Only the code, since an account's name can be a customer's.
            Err(Error::Refused(refusal)) => Ok(Acceptance::Rejected { reason: refusal.code().into() }),
            Err(error) if error.is_transient() => Err(Fault::BadReply(error.to_string())),
            Err(error) => Err(Fault::Broken(error.to_string())),
        }
    }
}
