//! Orders that are submitted at the same moment share one transaction, and so its round trips, its wait for the disk
//! and its lock on a much-wanted SKU.
//!
//! A group is written only if every member is new and is accepted. Otherwise it leaves nothing, and each member goes
//! on alone, so repeats and refusals are decided in one place.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use evenkeel_core::{Error, Result, Trace, Tx, request};
use tokio::sync::{Semaphore, SemaphorePermit, mpsc, oneshot};

use crate::{NewOrder, Orders, Submission, Submitted};

/// Orders gather only while this many transactions are writing others.
const TURNS: usize = 2;
/// A group then begins without a turn, so a slow transaction holds up no other.
const LONGEST_WAIT: Duration = Duration::from_millis(10);
const MOST_MEMBERS: usize = 64;

pub(crate) struct Groups {
    turns: Semaphore,
    /// The way into the latest group, which is closed when that begins.
    gathering: Mutex<mpsc::Sender<Member>>,
}

struct Member {
    source: String,
    request: String,
    order: NewOrder,
    trace: Trace,
    /// Dropped if it must go on alone.
    answer: oneshot::Sender<Result<Submitted>>,
}

impl Default for Groups {
    fn default() -> Self {
        Self { turns: Semaphore::new(TURNS), gathering: Mutex::new(mpsc::channel(1).0) }
    }
}

impl Groups {
    pub fn free_turn(&self) -> Option<SemaphorePermit<'_>> {
        self.turns.try_acquire().ok()
    }
}

impl Orders {
    /// `None` if nothing was written, and the submission must be tried alone.
    pub(crate) async fn submit_in_group(&self, submission: &Submission<'_>) -> Option<Result<Submitted>> {
        let (Submission { source, request, order, trace }, (answer, answered)) =
            (submission.clone(), oneshot::channel());
        self.join(Member { source: source.into(), request: request.into(), order: order.clone(), trace, answer });
        answered.await.ok()
    }

    /// A group is written by a task of its own, since any of its callers may go away.
    fn join(&self, member: Member) {
        let mut gathering = self.groups.gathering.lock().unwrap_or_else(PoisonError::into_inner);
        if let Err(left_out) = gathering.try_send(member) {
            let (way_in, others) = mpsc::channel(MOST_MEMBERS - 1);
            *gathering = way_in;
            tokio::spawn(self.clone().lead(left_out.into_inner(), others));
        }
    }

    async fn lead(self, first: Member, mut others: mpsc::Receiver<Member>) {
        let _turn = tokio::time::timeout(LONGEST_WAIT, self.groups.turns.acquire()).await;
        let mut members = vec![first];
        others.close();
        while let Some(member) = others.recv().await {
            members.push(member);
        }
        members.retain(|member| !member.answer.is_closed());
        if members.is_empty() {
            return;
        }
        let submissions = Vec::from_iter(members.iter().map(|Member { source, request, order, trace, .. }| {
            Submission { source, request, order, trace: trace.clone() }
        }));
        let written = self.db.transact_once(|tx| Box::pin(self.submit_all(tx, &submissions))).await;
        for (index, member) in members.into_iter().enumerate() {
            let answer = match &written {
                Ok(results) => Ok(results[index].clone()),
                Err(Error::CommitUnknown(why)) => Err(Error::CommitUnknown(why.clone())),
                Err(Error::Unreachable(why)) => Err(Error::Unreachable(why.clone())),
                Err(_) => continue,
            };
            // Its caller may have gone away since.
            let _ = member.answer.send(answer);
        }
    }

    async fn submit_all(&self, tx: &mut Tx<'_>, submissions: &[Submission<'_>]) -> Result<Vec<Submitted>> {
        let priced = submissions.iter().map(|submission| submission.priced(tx.now()));
        let (orders, requests): (Vec<_>, Vec<_>) = priced.collect::<Result<_>>()?;
        request::record_new(tx, &requests).await?;
        self.place(tx, &orders, submissions).await?;
        Ok(requests.into_iter().map(|(_, result)| result).collect())
    }
}
