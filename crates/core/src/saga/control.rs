//! What a person or the shop can ask of a run. None of it sets an outcome or makes a call: it tells the workers what to do next.

use evenkeel_domain::{Action, Cause, Direction, Happening, Refusal, State, Timestamp};

use super::log::{Log, Note};
use super::run::{MOST_ROUNDS, MOST_UNDO_ROUNDS, StepProgress};
use super::{Knowledge, Mark, Run, store};
use crate::{Result, Tx};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Steer {
    /// Ask the remote now. A blocked run is asked once, and stays blocked unless the answer moves it.
    Check,
    /// Go on now in the same direction, with a new recovery window.
    Retry,
    /// Turn a blocked run back.
    Undo,
    /// Turn a run forward again whose undoing is blocked.
    GoOn,
}

#[derive(Debug, Clone)]
pub struct Steered {
    pub before: Run,
    pub after: Run,
}

/// Steers a run, unless it has changed since `version`.
pub async fn steer(tx: &mut Tx<'_>, saga_id: &str, version: i64, how: Steer) -> Result<Steered> {
    let before = store::lock(tx, saga_id).await?;
    if before.version != version {
        return Err(Refusal::Stale.into());
    }
    let after = before.steered(how, tx.now())?;
    store::update(tx, std::slice::from_ref(&after)).await?;
    Ok(Steered { before, after })
}

/// Turns a run back from wherever it is, unless it is done. A worker that is calling meanwhile loses its lease, and
/// the compensation finds out what its call did. Cancelling twice is harmless.
pub async fn cancel(tx: &mut Tx<'_>, saga_id: &str) -> Result<()> {
    let mut run = store::lock(tx, saga_id).await?;
    if run.direction == Direction::Backward {
        return Ok(());
    }
    run.check_steerable()?;
    let mut log = Log::default();
    log.note(&mut run, Note::bare(Action::Execute, Happening::Withdrawn), tx.now());
    run.undo(tx.now())?;
    run.lease = None;
    store::update(tx, &[run]).await?;
    log.write(tx).await
}

impl Run {
    /// The run as steering would leave it, or the reason why it cannot be steered so.
    pub fn steered(&self, how: Steer, now: Timestamp) -> Result<Run, Refusal> {
        self.check_steerable()?;
        let mut run = self.clone();
        run.progress.log.close_line();
        match (how, run.direction) {
            (Steer::Check, _) => run.check(now)?,
            (Steer::Retry, _) => run.retry(now)?,
            _ if run.state != State::Blocked => return Err(Refusal::NotBlocked),
            (Steer::Undo, Direction::Forward) => run.undo(now)?,
            (Steer::GoOn, Direction::Backward) => run.go_on(now)?,
            (Steer::Undo | Steer::GoOn, _) => return Err(Refusal::Stale),
        }
        if run.progress.steps.iter().any(|step| step.round >= MOST_ROUNDS || step.undo_round >= MOST_UNDO_ROUNDS) {
            return Err(Refusal::OutOfReferences);
        }
        if self.is_leased() { Err(Refusal::CallInFlight) } else { Ok(run) }
    }

    fn check_steerable(&self) -> Result<(), Refusal> {
        match &self.step().signals {
            _ if self.state.is_finished() => Err(Refusal::Finished),
            Some(_) => Err(Refusal::Choreographed),
            None => Ok(()),
        }
    }

    fn undo(&mut self, now: Timestamp) -> Result<(), Refusal> {
        if self.step().returns_money && (self.knowledge() != Knowledge::Nothing || self.is_leased()) {
            return Err(Refusal::RefundInDoubt);
        }
        self.progress.chained = false;
        self.turn_back("cancelled", now);
        Ok(())
    }

    fn check(&mut self, now: Timestamp) -> Result<(), Refusal> {
        if self.direction == Direction::Backward
            || self.knowledge() == Knowledge::Nothing
            || self.step().remote.is_none()
        {
            return Err(Refusal::NothingToCheck);
        }
        (self.progress.next, self.due_at) = (Action::Check, Some(now));
        Ok(())
    }

    fn retry(&mut self, now: Timestamp) -> Result<(), Refusal> {
        if self.direction == Direction::Forward && self.current().mark == Mark::Disputed {
            return Err(Refusal::CannotContinue);
        }
        // A remote would only repeat its refusal of the old reference.
        self.current_mut().round += u16::from(self.cause == Cause::Refused);
        if self.knowledge() == Knowledge::Nothing {
            self.cause = Cause::Queued;
        }
        (self.progress.tries, self.progress.failing_since) = (0, None);
        self.set_state(self.working_state(), Some(now));
        Ok(())
    }

    /// Goes forward again from a step that is known to stand. The later steps were cancelled under their old
    /// references, so they get new ones. A customer is never charged anew for an order that was closed or refunded.
    fn go_on(&mut self, now: Timestamp) -> Result<(), Refusal> {
        let next = self.position() + 1;
        let would_charge_anew = (next..self.progress.steps.len())
            .any(|step| self.definition.steps[step].takes_money && self.mark(step) == Mark::Undone);
        if self.current().mark != Mark::Done || self.knowledge() != Knowledge::Nothing || would_charge_anew {
            return Err(Refusal::CannotContinue);
        }
        for step in self.progress.steps[next..].iter_mut().filter(|step| step.mark == Mark::Undone) {
            *step = StepProgress { round: step.round + 1, ..StepProgress::default() };
        }
        self.go_to(Some(next), Direction::Forward, now);
        Ok(())
    }
}
