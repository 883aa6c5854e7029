//! Messages for Evenkeel itself: a saga that a plain `INSERT` starts, and a callback that matched nothing yet.

use std::sync::Arc;

use async_trait::async_trait;
use evenkeel_core::inbox::Handler;
use evenkeel_core::saga::Heard;
use evenkeel_core::{Result, Trace, Tx};
use evenkeel_domain::{Callback, Envelope, Refusal};
use serde::{Deserialize, Serialize};

use crate::Flows;

pub(crate) const CALLBACK_TOPIC: &str = "evenkeel.callback";
const START_TOPIC: &str = "evenkeel.start.";

#[derive(Serialize, Deserialize)]
pub(crate) struct Kept {
    pub remote: String,
    pub callback: Callback,
}

pub(crate) struct OwnMessages(pub Arc<Flows>);

#[async_trait]
impl Handler for OwnMessages {
    /// What this worker does not know is retried, since another may have a newer configuration.
    async fn handle(&self, tx: &mut Tx<'_>, message: &Envelope) -> Result<()> {
        if message.topic == CALLBACK_TOPIC {
            let Kept { remote, callback } = serde_json::from_str(message.payload.get())?;
            let heard = self.0.hear(tx, &remote, &callback.into()).await?;
            return if heard == Heard::Understood { Ok(()) } else { Err(Refusal::NoSuchRecord.into()) };
        }
        let name = message.topic.strip_prefix(START_TOPIC).ok_or(Refusal::NoSuchRecord)?;
        let trace = Trace::leniently(message.correlation_id.as_deref(), message.traceparent.as_deref());
        let case = message.subject.as_ref().unwrap_or(&message.id);
        self.0.start(tx, name, &message.payload, Some(case), trace, false).await.map(drop)
    }
}
