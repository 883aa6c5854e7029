//! A refund's way to its provider: the question before it, the call, and the calls that find out what became of it.

use std::sync::Arc;

use evenkeel_core::db::Work;
use evenkeel_core::ledger::{self, Reservation};
use evenkeel_core::saga::{StepSpec, attestation};
use evenkeel_core::{Db, Error, Result, Tx, id, sql};
use evenkeel_domain::{Amount, Answer, Call, Fault, ItemState, Receipt, Refusal, Remote, Undo};

use crate::cases::{self, Money};
use crate::checks::{self, Asked, Providers};
use crate::{Link, RefundRecord, RefundState, Requester, booking, review, store};

/// Sends refunds to one provider.
pub struct Refunder {
    db: Db,
    remote: Arc<dyn Remote>,
    /// Any of them may have another payment of the same case.
    providers: Providers,
}

enum Decision {
    Send(RefundRecord),
    /// With why.
    Stop(String),
    Wait,
    NothingLeft,
}

/// Each of a refund's references begins with its saga's id.
fn saga_of(call: &Call) -> &str {
    &call.undo_reference.0[..id::LENGTH]
}

impl Refunder {
    /// `None` unless the step's remote is among the providers.
    pub fn new(db: &Db, step: &StepSpec, providers: &Providers) -> Option<Self> {
        let (remote, _) = providers.get(step.remote.as_ref()?)?;
        Some(Self { db: db.clone(), remote: remote.clone(), providers: providers.clone() })
    }

    /// Nothing has left if our own database fails.
    async fn read<'a, T>(&'a self, work: impl for<'t> FnOnce(&'t mut Tx<'a>) -> Work<'t, T>) -> Result<T, Fault> {
        self.db.snapshot(work).await.map_err(|error| Fault::NotSent(error.to_string()))
    }

    /// A commit that is not confirmed may have reserved an amount, which only a later call can find out.
    async fn write<'a, T>(&'a self, work: impl for<'t> Fn(&'t mut Tx<'a>) -> Work<'t, T>) -> Result<T, Fault> {
        self.db.transact(work).await.map_err(|error| match error {
            Error::CommitUnknown(_) => Fault::BadReply(error.to_string()),
            _ => Fault::NotSent(error.to_string()),
        })
    }

    /// For a refund that has a saga of its own, and so is reserved already.
    pub(super) async fn send_reserved(&self, call: &Call, amount: &Amount) -> Result<Answer, Fault> {
        let (record, money, now) = self.read(|tx| Box::pin(reserved(tx, call))).await?;
        let is_first = record.state == RefundState::Reserved || !call.repeated;
        let answers = if is_first {
            Some(checks::ask_again(&self.providers, &money, now, call.traceparent.as_deref()).await?)
        } else {
            None
        };
        match self.write(|tx| Box::pin(decide(tx, call, answers.as_deref()))).await? {
            Decision::Send(record) => self.send(&record, call, amount).await,
            Decision::Stop(reason) => Ok(Answer::Failed { reason: Some(reason) }),
            Decision::Wait | Decision::NothingLeft => Ok(Answer::Failed { reason: None }),
        }
    }

    pub(super) async fn status_of_reserved(&self, call: &Call, amount: &Amount) -> Result<Answer, Fault> {
        match self.read(|tx| Box::pin(super::of_saga(tx, saga_of(call)))).await? {
            Some(RefundRecord { state: RefundState::Stopped, detail, .. }) => Ok(Answer::Failed { reason: detail }),
            _ => of_amount(self.remote.refund_status(call).await?, amount),
        }
    }

    /// Refunds what is left of a checkout's payment. It waits for other refunds, and while a chargeback is open.
    pub async fn send_the_rest(&self, order_no: &str, call: &Call) -> Result<Undo, Fault> {
        let stored = self.read(|tx| {
            Box::pin(async move {
                let record = super::of_saga(tx, saga_of(call)).await?.filter(|record| record.state.is_in_flight());
                let money = cases::read_one(tx, order_no).await?;
                let is_contradicted = attestation::is_contradicted(tx, order_no).await?;
                Ok((record, money, is_contradicted, tx.now()))
            })
        });
        let (record, money, is_contradicted, now) = stored.await?;
        let at = taken(&money).map_err(|refusal| Fault::Broken(refusal.to_string()))?;
        let unit = &money.verdict.payments[at].confirmed.unit;
        let (answer, rest) = match record {
            Some(record) => {
                let rest = Amount::new(record.amount, unit);
                let step =
                    money.checkout.as_ref().and_then(|run| run.definition.steps.get(run.definition.payment_step()?));
                let may_resend =
                    step.and_then(|step| step.resend_within).is_none_or(|limit| now.since(record.asked_at) < limit);
                (self.resume(call, &rest, may_resend).await?, rest)
            }
            // The provider is asked about a payment that is waited for from time to time, and not at every look.
            None if must_wait(&money, at, is_contradicted) => return Ok(Undo::Deferred),
            None => {
                let is_spent = money.verdict.payments[at].confirmed.free() == 0;
                let answers = if is_spent {
                    Vec::new()
                } else {
                    checks::ask_again(&self.providers, &money, now, call.traceparent.as_deref()).await?
                };
                match self.write(|tx| Box::pin(reserve_the_rest(tx, order_no, call, &answers))).await? {
                    Decision::Send(record) => {
                        let rest = Amount::new(record.amount, unit);
                        (self.send(&record, call, &rest).await?, rest)
                    }
                    Decision::NothingLeft => return Ok(Undo::Undone),
                    Decision::Wait | Decision::Stop(_) => return Ok(Undo::Deferred),
                }
            }
        };
        match answer {
            Answer::Succeeded(Receipt { id, .. }) => Ok(Undo::Reversed(Receipt { id, amount: Some(rest) })),
            Answer::Pending { .. } => Ok(Undo::Pending),
            Answer::Failed { reason } => Ok(Undo::Refused { reason }),
            Answer::Cancelled => Ok(Undo::Refused { reason: None }),
            Answer::NotFound => Err(Fault::BadReply("the provider has no record of the refund".into())),
        }
    }

    /// A refund that may have been sent before is asked about first. Its refusal would free the amount for a refund
    /// under a new reference, so a refused repeat is not believed until the provider's own record agrees.
    async fn resume(&self, call: &Call, rest: &Amount, may_resend: bool) -> Result<Answer, Fault> {
        let answer = of_amount(self.remote.refund_status(call).await?, rest)?;
        if answer != Answer::NotFound || !may_resend {
            return Ok(answer);
        }
        let Decision::Send(record) = self.write(|tx| Box::pin(decide(tx, call, None))).await? else {
            return Ok(answer);
        };
        let answer = self.send(&record, call, rest).await?;
        if !matches!(answer, Answer::Failed { .. } | Answer::Cancelled) {
            return Ok(answer);
        }
        match (answer, self.remote.refund_status(call).await?) {
            (Answer::Failed { reason: Some(why) }, Answer::NotFound) => {
                Err(Fault::BadReply(format!("a repeat was refused, and there is no record of it: {why}")))
            }
            (_, recorded) => of_amount(recorded, rest),
        }
    }

    async fn send(&self, record: &RefundRecord, call: &Call, amount: &Amount) -> Result<Answer, Fault> {
        let outcome = self.remote.refund(call, amount).await;
        if matches!(outcome, Err(Fault::NotSent(_))) && record.sends == 1 {
            let taken_back = self.db.transact(|tx| Box::pin(take_back(tx, record))).await;
            taken_back.map_err(|error| {
                Fault::BadReply(format!("it was not sent, and that could not be recorded: {error}"))
            })?;
        }
        of_amount(outcome?, amount)
    }
}

/// A refund of another amount than was asked for settles nothing.
fn of_amount(answer: Answer, asked: &Amount) -> Result<Answer, Fault> {
    match answer {
        Answer::Succeeded(Receipt { amount: Some(refunded), .. }) if refunded != *asked => {
            Err(Fault::BadReply("the provider refunded another amount than was asked for".into()))
        }
        answer => Ok(answer),
    }
}

/// The place of the checkout's own payment.
fn taken(money: &Money) -> Result<usize, Refusal> {
    money.facts.payments.iter().position(|payment| payment.link == Link::Checkout).ok_or(Refusal::NotPaid)
}

fn must_wait(money: &Money, at: usize, is_contradicted: bool) -> bool {
    let balance = &money.verdict.payments[at].confirmed;
    balance.refunding > 0
        || balance.has_dispute(&[ItemState::Open])
        || (balance.held() > 0 && (is_contradicted || balance.is_frozen()))
}

async fn record_and_case(tx: &mut Tx<'_>, saga_id: &str) -> Result<(RefundRecord, String)> {
    let record = super::of_saga(tx, saga_id).await?.ok_or(Refusal::NoSuchRecord)?;
    let payment = store::with_ids(tx, &[&record.payment]).await?.pop();
    Ok((record, payment.and_then(|payment| payment.case).ok_or(Refusal::NoSuchRecord)?))
}

async fn reserved(tx: &mut Tx<'_>, call: &Call) -> Result<(RefundRecord, Money, evenkeel_domain::Timestamp)> {
    let (record, case) = record_and_case(tx, saga_of(call)).await?;
    Ok((record, cases::read_one(tx, &case).await?, tx.now()))
}

/// Whether a reserved refund leaves. Only its first leaving has `answers`: after that it may have arrived already.
async fn decide(tx: &mut Tx<'_>, call: &Call, answers: Option<&[Asked]>) -> Result<Decision> {
    let (_, case) = record_and_case(tx, saga_of(call)).await?;
    cases::lock(tx, &[&case]).await?;
    checks::record(tx, answers.unwrap_or_default()).await?;
    let (mut record, _) = record_and_case(tx, saga_of(call)).await?;
    if !record.state.is_in_flight() {
        return Ok(Decision::Stop(record.detail.unwrap_or_default()));
    }
    // Another worker may have sent it since, if this one's lease has run out.
    let has_not_left = record.state == RefundState::Reserved || record.reference != call.undo_reference.0;
    if answers.is_some() && has_not_left {
        let money = review::one(tx, &case).await?;
        if let Some(reason) = reason_to_stop(&money, &record) {
            let detail = Some(reason.to_owned());
            RefundRecord { state: RefundState::Stopped, detail, settled_at: Some(tx.now()), ..record }.save(tx).await?;
            return Ok(Decision::Stop(reason.into()));
        }
    }
    record.reference.clone_from(&call.undo_reference.0);
    (record.state, record.sends) = (RefundState::Sent, record.sends + 1);
    record.save(tx).await?;
    Ok(Decision::Send(record))
}

fn reason_to_stop(money: &Money, record: &RefundRecord) -> Option<&'static str> {
    let at = money.facts.payments.iter().position(|payment| payment.id == record.payment)?;
    let balance = &money.verdict.payments[at].confirmed;
    // Those that were asked for after it, and have not left, give way to it.
    let is_behind = |other: &&RefundRecord| {
        other.state == RefundState::Reserved && (other.asked_at, &other.id) > (record.asked_at, &record.id)
    };
    let behind: i64 = money.facts.payments[at].refunds.iter().filter(is_behind).map(|other| other.amount).sum();
    if balance.is_frozen() {
        Some("the payment is disputed")
    } else if balance.refunding - behind > balance.held() {
        Some("the provider has less left of the payment")
    } else if record.basis.is_some_and(|basis| basis != money.verdict.basis) {
        Some("the payment or its order has changed since the preview")
    } else {
        None
    }
}

async fn reserve_the_rest(tx: &mut Tx<'_>, order_no: &str, call: &Call, answers: &[Asked]) -> Result<Decision> {
    cases::lock(tx, &[order_no]).await?;
    checks::record(tx, answers).await?;
    let mut money = cases::read_one(tx, order_no).await?;
    // A worker whose lease has run out must not reserve for a checkout that has moved on.
    let is_current = |run: &evenkeel_core::saga::Run| {
        run.is_refunding() && run.is_leased() && run.reference_in_use() == call.undo_reference
    };
    let is_reserved = super::of_saga(tx, saga_of(call)).await?.is_some_and(|record| record.id == call.undo_reference.0);
    if is_reserved || !money.checkout.as_ref().is_some_and(is_current) {
        return Ok(Decision::Wait);
    }
    while booking::catch_up(tx, &money, true).await? {
        money = cases::read_one(tx, order_no).await?;
    }
    let at = taken(&money)?;
    let payment = &money.facts.payments[at];
    let entry = booking::entry_of(tx, payment).await?.ok_or(Refusal::NotPaid)?;
    if entry.reserved > 0 || must_wait(&money, at, attestation::is_contradicted(tx, order_no).await?) {
        return Ok(Decision::Wait);
    } else if entry.left() == 0 {
        return Ok(Decision::NothingLeft);
    }
    ledger::reserve_now(tx, Reservation::Make, entry.id, entry.left()).await?;
    let record =
        RefundRecord::new(tx, &payment.id, saga_of(call), &call.undo_reference.0, entry.left(), Requester::Checkout);
    let record = RefundRecord { state: RefundState::Sent, sends: 1, ..record };
    record.save(tx).await?;
    Ok(Decision::Send(record))
}

/// Its only call never left, so the provider is asked again before the next. A checkout's amount is not fixed until then.
async fn take_back(tx: &mut Tx<'_>, sent: &RefundRecord) -> Result<()> {
    let (_, case) = record_and_case(tx, &sent.saga_id).await?;
    cases::lock(tx, &[&case]).await?;
    if super::of_saga(tx, &sent.saga_id).await?.as_ref() != Some(sent) {
        return Ok(());
    } else if sent.requester != Requester::Checkout {
        return RefundRecord { state: RefundState::Reserved, sends: 0, ..sent.clone() }.save(tx).await;
    }
    super::settle::release(tx, sent).await?;
    tx.execute(sql!("DELETE FROM ek_refunds WHERE id = ?", sent.id)).await.map(drop)
}
