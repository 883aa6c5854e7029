//! The ledger's mirror of a payment. It caps Evenkeel's refunds, and follows whatever else the provider has confirmed.

use evenkeel_core::ledger::{self, Compensation, Entry, Posting};
use evenkeel_core::outbox::{self, Message};
use evenkeel_core::saga::attestation::{self, About, Attestation};
use evenkeel_core::saga::{self, Run, Steer, Steered};
use evenkeel_core::{Error, Result, Tx, id};
use evenkeel_domain::{Amount, Direction, ItemState, Refusal, State};

use crate::cases::Money;
use crate::refund::{self, Ending};
use crate::{Balance, Link, Payment, RefundState, store};

/// The kinds of a payment's entries.
pub mod kind {
    pub const PAYMENT: &str = "payment";
    /// One of Evenkeel's own. The core writes these.
    pub const REFUND: &str = "refund";
    pub const REFUND_FAILED: &str = "refund_failed";
    pub const REFUND_ELSEWHERE: &str = "refund_elsewhere";
    pub const REFUND_ELSEWHERE_FAILED: &str = "refund_elsewhere_failed";
    pub const CHARGEBACK: &str = "chargeback";
    pub const CHARGEBACK_REVERSED: &str = "chargeback_reversed";
    /// Takes off the books what the provider never had.
    pub const CORRECTION: &str = "correction";

    /// Together these are what has been refunded.
    pub const REFUNDS: [&str; 4] = [REFUND, REFUND_FAILED, REFUND_ELSEWHERE, REFUND_ELSEWHERE_FAILED];

    /// How much the entries of some kinds have taken from a payment's entry.
    pub fn total(entries: &[super::Entry], payment: i64, kinds: &[&str]) -> i64 {
        let is_one = |entry: &&super::Entry| entry.original_id == Some(payment) && kinds.contains(&entry.kind.as_str());
        -entries.iter().filter(is_one).map(|entry| entry.amount).sum::<i64>()
    }
}

/// `None` until it has been booked.
pub async fn entry_of(tx: &mut Tx<'_>, payment: &Payment) -> Result<Option<Entry>> {
    Ok(entries_of(tx, payment).await?.map(|(entry, _)| entry))
}

/// Its own entry, and all of its account's.
async fn entries_of(tx: &mut Tx<'_>, payment: &Payment) -> Result<Option<(Entry, Vec<Entry>)>> {
    let Some(account) = &payment.account else { return Ok(None) };
    let entries = ledger::entries_of(tx, account).await?;
    let own = entries.iter().find(|entry| entry.money && entry.original_id.is_none() && entry.kind == kind::PAYMENT);
    Ok(own.cloned().map(|own| (own, entries)))
}

/// Books a payment that the checkout did not take, with what has become of it so far, unless it has been booked.
pub(crate) async fn book(tx: &mut Tx<'_>, money: &Money, at: usize) -> Result<Entry> {
    let mut payment = money.facts.payments[at].clone();
    let confirmed = &money.verdict.payments[at].confirmed;
    if payment.account.is_none() {
        let account = payment.account.insert(format!("taken:{}", payment.id));
        store::set_account(tx, &payment.id, account).await?;
        let posting = Posting::credit(&*account, confirmed.money(confirmed.captured.ok_or(Refusal::NotPaid)?));
        ledger::post(tx, &posting.money().about(&money.facts.case).because(kind::PAYMENT, &payment.id)).await?;
        follow(tx, &payment, confirmed, None, true).await?;
    }
    entry_of(tx, &payment).await?.ok_or_else(|| Error::Broken("a payment's entry is missing".into()))
}

/// Books what providers have confirmed of a case's booked payments, and returns whether there was anything.
///
/// A checkout that is being undone books all that is left of its payment as refunded. So money that has come back is
/// booked before it fixes its amount, when `is_before_its_refund`, or else after it has finished.
pub(crate) async fn catch_up(tx: &mut Tx<'_>, money: &Money, is_before_its_refund: bool) -> Result<bool> {
    let mut has_booked = false;
    for (payment, assessed) in money.facts.payments.iter().zip(&money.verdict.payments) {
        let checkout = money.checkout.as_ref().filter(|_| payment.link == Link::Checkout);
        let is_undoing = checkout.is_some_and(|run| run.direction == Direction::Backward && !run.state.is_finished());
        let is_untouched = payment.events.iter().all(|event| event.is(evenkeel_domain::EventKind::Captured));
        if !is_untouched {
            has_booked |=
                follow(tx, payment, &assessed.confirmed, checkout, is_before_its_refund || !is_undoing).await?;
        }
    }
    Ok(has_booked)
}

async fn follow(
    tx: &mut Tx<'_>,
    payment: &Payment,
    confirmed: &Balance,
    checkout: Option<&Run>,
    may_reinstate: bool,
) -> Result<bool> {
    let Some((entry, entries)) = entries_of(tx, payment).await? else { return Ok(false) };
    let case = payment.case.as_deref().unwrap_or_default();
    let (mut left, mut messages) = (entry.left(), Vec::new());
    let mut has_booked = false;
    let failed = confirmed.refunds.iter().filter(|refund| may_reinstate && refund.state == ItemState::Failed);
    for record in
        failed.filter_map(|refund| refund.record.as_ref()).filter(|record| record.state == RefundState::Succeeded)
    {
        ledger::reinstate(tx, entry.id, kind::REFUND_FAILED, &record.id, record.amount).await?;
        refund::mark_returned(tx, record).await?;
        let refund_id = saga::key_of(tx, &record.saga_id).await?.filter(|key| key != case).unwrap_or(record.id.clone());
        messages.push(refund::message(Ending::Failed, payment, &refund_id, &confirmed.money(record.amount)));
        left += record.amount;
        has_booked = true;
    }

    let outside = confirmed.refunded - confirmed.ours(&[ItemState::Succeeded]);
    let charged_back = confirmed.disputed_as(&[ItemState::Taken, ItemState::Lost]);
    let mut refunded = 0;
    for (target, taking, giving_back) in [
        (outside, kind::REFUND_ELSEWHERE, kind::REFUND_ELSEWHERE_FAILED),
        (charged_back, kind::CHARGEBACK, kind::CHARGEBACK_REVERSED),
    ] {
        // What is reserved stays so. The rest is booked when that refund has been stopped.
        let change = (target - kind::total(&entries, entry.id, &[taking, giving_back])).min(left);
        let request = &id::new(tx.now());
        let ending = match change {
            1.. => {
                ledger::correct(tx, &Compensation { entry: entry.id, kind: taking, request, amount: Some(change) })
                    .await?;
                Ending::Refunded
            }
            ..=-1 if may_reinstate => {
                ledger::reinstate(tx, entry.id, giving_back, request, -change).await?;
                Ending::Failed
            }
            _ => continue,
        };
        left -= change;
        has_booked = true;
        // Only our own orders' subscribers depend on us for this news. A watched shop has it from its provider.
        if taking == kind::REFUND_ELSEWHERE && checkout.is_some() {
            messages.push(refund::message(ending, payment, request, &confirmed.money(change.abs())));
            refunded = change;
        }
    }
    outbox::enqueue(tx, &messages).await?;
    if refunded > 0 {
        settle_contradiction(tx, case, false, &confirmed.money(refunded)).await?;
    }
    if let Some(run) =
        checkout.filter(|_| has_booked && left == 0 && entry.reserved == 0 && (refunded > 0 || charged_back > 0))
    {
        // A chargeback may yet be won, so a person decides whether that order ships.
        if refunded > 0 || run.direction == Direction::Backward {
            end_checkout(tx, run).await?;
        }
    }
    Ok(has_booked)
}

/// The correction that would take back what a person has recorded: whether it is of a payment, and its amount.
pub fn correction_for(attestation: &Attestation) -> Option<(bool, Amount)> {
    let difference = attestation.difference().filter(|_| !attestation.state.is_finished());
    difference.map(|amount| (attestation.claim.about == About::Payment, amount))
}

/// Closes the recorded outcome that such a correction answers.
pub(crate) async fn settle_contradiction(
    tx: &mut Tx<'_>,
    case: &str,
    is_of_a_payment: bool,
    amount: &Amount,
) -> Result<()> {
    let mut open = attestation::about(tx, case).await?;
    open.sort_by_key(|attestation| attestation.state != State::Blocked);
    match open.iter().find(|attestation| correction_for(attestation) == Some((is_of_a_payment, amount.clone()))) {
        Some(answered) => attestation::close(tx, answered.id, State::Undone).await,
        None => Ok(()),
    }
}

/// An order that has not shipped, and has nothing left of its payment, is cancelled. One that was waiting for its
/// refund goes on being undone.
pub(crate) async fn end_checkout(tx: &mut Tx<'_>, run: &Run) -> Result<Option<Steered>> {
    let how = if run.direction == Direction::Forward { Steer::Undo } else { Steer::Retry };
    let run = saga::lock(tx, &run.id).await?;
    let is_possible = (how == Steer::Undo || run.is_refunding()) && run.steered(how, tx.now()).is_ok();
    if !is_possible || attestation::is_contradicted(tx, &run.subject).await? {
        return Ok(None);
    }
    saga::steer(tx, &run.id, run.version, how).await.map(Some)
}

pub(crate) async fn publish(tx: &mut Tx<'_>, message: Message) -> Result<()> {
    outbox::enqueue(tx, &[message]).await.map(drop)
}
