use evenkeel_domain::Direction;
use serde_json::Value;

use super::Run;
use crate::Trace;
use crate::ledger::{Posting, Reservation, Reserving};
use crate::outbox::Message;

/// What one step writes to our own database. Everything in it carries the run's subject and trace.
pub struct Books<'r> {
    run: &'r Run,
    pub(super) postings: Vec<Posting>,
    pub(super) messages: Vec<Message>,
    pub(super) reservations: Vec<Reserving>,
    pub(super) disputed: bool,
}

impl<'r> Books<'r> {
    pub(super) fn new(run: &'r Run) -> Self {
        Self { run, postings: Vec::new(), messages: Vec::new(), reservations: Vec::new(), disputed: false }
    }

    /// The entry is held by the saga while it runs, and compensated if this step is undone.
    pub fn post(&mut self, posting: Posting) {
        let Run { id, subject, .. } = self.run;
        let reference = self.run.reference(self.run.position());
        self.postings.push(posting.because(&self.run.step().name, reference.0).about(subject).held_by(id));
    }

    /// Sets part of an entry aside for a compensation that takes a remote call, and later releases or fulfils that.
    pub fn reservation(&mut self, how: Reservation, entry: i64, amount: i64) {
        let (saga_id, reference) = (self.run.id.clone(), self.run.reference(self.run.position()).0);
        self.reservations.push(Reserving { how, entry, amount, saga_id, reference });
    }

    /// The run's subject is the message's ordering key.
    pub fn publish(&mut self, topic: &str, payload: Value) {
        let Run { subject, correlation_id, traceparent, .. } = self.run;
        let trace = Trace { correlation_id: Some(correlation_id.clone()), traceparent: traceparent.clone() };
        self.messages.push(Message { trace, ..Message::new(topic, payload).about(subject) });
    }

    /// The step took effect, but not as ordered. It is booked as it was, and from here the saga can only be undone.
    pub fn dispute(&mut self) {
        self.disputed = true;
    }

    /// Whether the step calls no remote, in the definition that this run began with.
    pub fn is_local(&self) -> bool {
        self.run.step().remote.is_none()
    }

    /// Whether the saga has turned back. A step that is booked now took effect too late, and is about to be undone.
    pub fn is_undoing(&self) -> bool {
        self.run.direction == Direction::Backward
    }
}
