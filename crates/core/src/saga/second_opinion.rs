//! Asks the remote about an outcome that a person has recorded, and reopens the case if it says otherwise.

use std::time::Duration;

use evenkeel_domain::{Action, Answer, Call, Cause, Direction, Fault, Receipt, State, Step, Timestamp};
use serde::de::DeserializeOwned;

use super::attestation::{self, About, Attestation, Claim};
use super::{Knowledge, Mark, Run, store};
use crate::worker::{self, Lane, Settled, lease};
use crate::{Db, Result, Tx, sql, valid};

pub(super) const TABLE: &str = "ek_attestations";
const ASKED_FOR: Duration = Duration::from_hours(30 * 24);

pub struct Question {
    attestation: Attestation,
    input: String,
    call: Call,
}

pub struct Opinion {
    attestation: Attestation,
    answer: Result<Answer, Fault>,
}

pub(super) async fn questions(tx: &mut Tx<'_>, lanes: &[Lane]) -> Result<Vec<Question>> {
    let (claim, mut questions) = (lease::claim::<i64>(tx, TABLE, lanes).await?, Vec::new());
    for attestation in attestation::select(tx, sql!("id IN").list(claim.ids)).await? {
        let select = sql!("SELECT input, correlation_id, traceparent FROM ek_sagas WHERE id = ?", attestation.saga_id);
        let (input, correlation_id, traceparent) = tx.one(select).await?;
        let Claim { reference, undo_reference, remote_id, .. } = attestation.claim.clone();
        let call = Call { undo_reference, remote_id, traceparent, ..Call::about(reference, correlation_id) };
        questions.push(Question { attestation, input, call });
    }
    Ok(questions)
}

impl Question {
    pub(super) fn lane(&self) -> &str {
        &self.attestation.lane
    }

    pub(super) async fn ask<Input: DeserializeOwned + Sync + 'static>(
        self,
        step: Option<&dyn Step<Input>>,
        limit: Duration,
    ) -> Opinion {
        let answer = match (step, serde_json::from_str(&self.input), self.attestation.claim.about) {
            (Some(step), Ok(input), About::Reversal) => {
                worker::guarded(limit, step.check_refund(&input, &self.call)).await
            }
            (Some(step), Ok(input), _) => worker::guarded(limit, step.check(&input, &self.call)).await,
            _ => Err(Fault::Broken("its input cannot be read".into())),
        };
        Opinion { attestation: self.attestation, answer }
    }
}

/// Whether the answer bears the claim out. `None` if it tells nothing yet.
fn agrees(claim: &Claim, answer: &Answer) -> Option<bool> {
    match answer {
        Answer::Succeeded(receipt) => {
            let is_as_much = claim.about == About::Step || receipt.amount.is_none() || receipt.amount == claim.amount;
            Some(claim.took_effect && is_as_much)
        }
        Answer::Failed { .. } | Answer::Cancelled => Some(!claim.took_effect),
        // It may yet arrive. But what has taken effect is on record.
        Answer::NotFound => claim.took_effect.then_some(false),
        // A payment that is pending is not paid. Any other request is being carried out.
        Answer::Pending { .. } => {
            (claim.took_effect == matches!(claim.about, About::Payment | About::Correction)).then_some(false)
        }
    }
}

/// Without what a storefront would need, and without any text of the remote's but a number that can be searched for.
fn storable(answer: &Answer) -> Answer {
    match answer.clone() {
        Answer::Succeeded(Receipt { id, amount }) => {
            Answer::Succeeded(Receipt { id: id.filter(|id| valid::key("id", id).is_ok()), amount })
        }
        Answer::Pending { .. } => Answer::PENDING,
        Answer::Failed { .. } => Answer::Failed { reason: None },
        answer => answer,
    }
}

impl Opinion {
    /// One that cannot be recorded is asked for again when its lease ends, and does not hold up the runs.
    pub(super) async fn settle(&self, db: &Db) -> Result<Settled> {
        match db.transact(|tx| Box::pin(self.record(tx))).await {
            Err(error) if !error.is_transient() => {
                tracing::error!(saga = self.attestation.saga_id, %error, "a remote's answer could not be recorded");
                Ok(Settled::default())
            }
            result => result,
        }
    }

    async fn record(&self, tx: &mut Tx<'_>) -> Result<Settled> {
        let Attestation { id, saga_id, claim, state: before, created_at, since, lease, .. } = &self.attestation;
        let (mut run, now, answer) = (store::lock(tx, saga_id).await?, tx.now(), self.answer.as_ref().ok());
        if !lease::holders(tx, TABLE, vec![*id]).await?.contains(&(*id, *lease)) {
            return Ok(Settled { recorded: 0, lease_lost: 1 });
        }
        let (age, version) = (now.since(*created_at), run.version);
        let state = match answer.and_then(|answer| agrees(claim, answer)) {
            Some(true) => State::Done,
            _ if *before == State::Blocked => State::Blocked,
            Some(false) => run.overrule(claim, now),
            None if age > ASKED_FOR => State::Undone,
            None => State::Waiting,
        };
        match (*before == State::Blocked, state == State::Blocked) {
            (false, true) => attestation::open_finding(tx, &self.attestation, &run).await?,
            (true, false) => attestation::close_finding(tx, &self.attestation).await?,
            _ => {}
        }
        if run.version != version {
            store::update(tx, &[run]).await?;
        }
        let answer = answer.map(storable);
        let remote_id = match &answer {
            Some(Answer::Succeeded(receipt)) => receipt.id.as_deref(),
            _ => None,
        };
        let pause = (age / 4).clamp(Duration::from_secs(5), Duration::from_hours(1));
        tx.execute(sql!(
            "UPDATE ek_attestations SET state = ?, answer = COALESCE(?, answer), remote_id = COALESCE(?, remote_id), version = version + ?,
                since = ?, due_at = ?, finished_at = ?, lease = NULL WHERE id = ?",
            state,
            answer.as_ref().map(serde_json::to_string).transpose()?,
            remote_id,
            state != *before,
            if state == *before { *since } else { now },
            (!state.is_finished()).then_some(now + pause),
            state.is_finished().then_some(now),
            id
        ))
        .await?;
        Ok(Settled { recorded: 1, lease_lost: 0 })
    }
}

impl Run {
    /// Acts on a claim that the remote contradicts, and returns the state that this leaves its attestation in.
    fn overrule(&mut self, claim: &Claim, now: Timestamp) -> State {
        let step = claim.position;
        let is_same_request = self.reference(step) == claim.reference;
        let is_still_there = self.position() == step && is_same_request && !self.state.is_finished();
        match (claim.about, claim.took_effect) {
            // The run's own undoing books a payment that it had not known of, and refunds it.
            (About::Payment, false) if self.state != State::WrittenOff => {
                if self.receipt(step).is_none() {
                    self.reopen(step, now);
                }
                return State::Undone;
            }
            // The run has had it cancelled since, or may just have.
            (About::Step, true) if self.mark(step) == Mark::Undone || !is_same_request => return State::Undone,
            (About::Step, true) if is_still_there && self.state == State::Compensating => return State::Waiting,
            // The remote can tell the run itself. An undoing finds out on its own.
            (About::Step, false) if is_still_there => {
                if self.direction == Direction::Forward {
                    (self.progress.next, self.progress.knowledge) = (Action::Check, Knowledge::InDoubt);
                    (self.cause, self.progress.failing_since) = (Cause::OutcomeUnknown, None);
                    (self.state, self.due_at, self.version) = (State::Unknown, Some(now), self.version + 1);
                }
                return State::Undone;
            }
            _ if self.state.is_finished() => {}
            _ => self.halt(),
        }
        tracing::warn!(case = self.subject, "a remote contradicts an outcome that was recorded by hand");
        State::Blocked
    }

    /// Nothing more is shipped or given back on a word that is in doubt. A worker that is calling loses its lease.
    fn halt(&mut self) {
        if self.lease.take().is_some() && self.step().remote.is_some() {
            self.progress.next = if self.direction == Direction::Forward { Action::Check } else { Action::Compensate };
            self.progress.knowledge = Knowledge::InDoubt;
        }
        // The cause is about to be lost, and with it that a retry needs a new reference.
        if self.cause == Cause::Refused {
            self.current_mut().renew();
        }
        (self.cause, self.progress.word) = (Cause::Contradicted, None);
        (self.state, self.due_at, self.version) = (State::Blocked, None, self.version + 1);
    }
}
