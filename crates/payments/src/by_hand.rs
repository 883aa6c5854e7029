//! What a person knows of a payment that its provider has not said. The caller answers for the evidence.

use evenkeel_core::ledger::{self, Compensation, Entry};
use evenkeel_core::saga::{Knowledge, Run, Steered, attestation};
use evenkeel_core::{Result, Tx, valid};
use evenkeel_domain::{Amount, Channel, EventKind, PaymentEvent, Refusal, RowId, State};

use crate::cases::{self, Money};
use crate::refund::{self, Ending};
use crate::{Event, Link, Match, Payment, booking, kind, record, review, store};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Correction {
    /// In the provider's own portal. Subscribers hear of it as of any refund.
    RefundedElsewhere,
    /// In cash, as store credit or the like.
    RefundedAnotherWay,
    /// The provider never had the money.
    NeverTaken,
}

#[derive(Debug)]
pub struct Corrected {
    pub case: String,
    /// As it was before.
    pub entry: Entry,
    pub amount: Amount,
    /// The checkout, if it was waiting for this money and now goes on being undone.
    pub steered: Option<Steered>,
}

impl Money {
    /// Reviews a payment's case and locks it, unless it has changed since `version`. Also gives the payment's place.
    pub async fn lock_for(tx: &mut Tx<'_>, payment: &str, version: Option<i64>) -> Result<(Self, usize)> {
        let case = store::find(tx, payment).await?.case.ok_or(Refusal::NoSuchRecord)?;
        let money = review::one(tx, &case).await?;
        let at = money.facts.payments.iter().position(|other| other.id == payment).ok_or(Refusal::Stale)?;
        if version.is_some_and(|version| version != money.verdict.version) {
            return Err(Refusal::Stale.into());
        }
        Ok((money, at))
    }

    /// How much of a payment a correction could be of. A checkout that is still at work may be about to refund the
    /// same money, so it must have stopped, with no refund in doubt.
    pub fn correctable(&self, at: usize) -> Result<Amount, Refusal> {
        let (payment, assessed) = (&self.facts.payments[at], &self.verdict.payments[at]);
        match self.checkout_of(payment).filter(|run| !run.state.is_finished()) {
            _ if !assessed.matched.counts() => Err(Refusal::UncertainMatch),
            _ if assessed.refund == Err(Refusal::NotBooked) => Err(Refusal::NotBooked),
            _ if !payment.is_confirmed() => Err(Refusal::OnlyInFile),
            Some(run) if run.is_refunding() && run.knowledge() != Knowledge::Nothing && run.state == State::Blocked => {
                Err(Refusal::RefundUnderWay)
            }
            Some(run) if run.state != State::Blocked => Err(Refusal::HeldBySaga),
            Some(run) if run.is_leased() => Err(Refusal::CallInFlight),
            _ if assessed.confirmed.free() == 0 => Err(Refusal::NothingLeft),
            _ => Ok(assessed.confirmed.money(assessed.confirmed.free())),
        }
    }

    /// Whether a person may say whose a payment is.
    pub fn linkable(&self, at: usize) -> Result<(), Refusal> {
        match self.verdict.payments[at].matched {
            Match::Certain => Err(Refusal::Stale),
            _ if self.facts.payments[at].refunds.iter().any(|refund| refund.state.is_in_flight()) => {
                Err(Refusal::RefundUnderWay)
            }
            _ => Ok(()),
        }
    }

    /// The checkout, if it took this payment.
    pub fn checkout_of(&self, payment: &Payment) -> Option<&Run> {
        self.checkout.as_ref().filter(|_| payment.link == Link::Checkout)
    }
}

/// Books `amount`, or the rest.
pub async fn correct(
    tx: &mut Tx<'_>,
    how: Correction,
    (money, at): &(Money, usize),
    amount: Option<i64>,
    request: &str,
) -> Result<Corrected> {
    amount.map_or(Ok(()), |amount| valid::number("amount", amount, 1))?;
    let left = money.correctable(*at)?;
    let amount = Amount::new(amount.unwrap_or(left.value), &left.unit);
    if amount.value > left.value {
        return Err(Refusal::ExceedsEntry { left: left.value }.into());
    }
    let (payment, confirmed) = (&money.facts.payments[*at], &money.verdict.payments[*at].confirmed);
    let case = &money.facts.case;
    let whole = tx.begin_whole();
    let entry = booking::book(tx, money, *at).await?;
    let (event_kind, entry_kind, value) = match how {
        // The provider may tell of the same refund later, so what is kept is how much has been refunded at least.
        Correction::RefundedElsewhere => {
            (EventKind::RefundedElsewhere, kind::REFUND_ELSEWHERE, confirmed.refunded_outside() + amount.value)
        }
        Correction::RefundedAnotherWay => (EventKind::RefundedAnotherWay, kind::REFUND_ELSEWHERE, amount.value),
        Correction::NeverTaken => (EventKind::NeverTaken, kind::CORRECTION, amount.value),
    };
    let fact = PaymentEvent::new(event_kind, Some(confirmed.money(value)));
    let key = format!("{}{}", record::key(Channel::Person, &fact), evenkeel_core::id::new(tx.now()));
    let event = Event { fact, channel: Channel::Person, key, file: None, learnt_at: tx.now() };
    tx.insert(store::event_rows([(payment.id.as_str(), &event)])).await?;
    ledger::correct(tx, &Compensation { entry: entry.id, kind: entry_kind, request, amount: Some(amount.value) })
        .await?;
    booking::settle_contradiction(tx, case, how == Correction::NeverTaken, &amount).await?;

    let checkout = money.checkout_of(payment);
    if let Some(run) = checkout.filter(|_| how == Correction::NeverTaken && confirmed.captured == Some(amount.value)) {
        attestation::deny_payment(tx, &run.id, &Amount::new(entry.amount, &entry.unit)).await?;
    }
    // A shop that has refunded in another way knows of it.
    if how == Correction::RefundedElsewhere || (how == Correction::RefundedAnotherWay && checkout.is_some()) {
        booking::publish(tx, refund::message(Ending::Refunded, payment, request, &amount)).await?;
    }
    let steered = match checkout.filter(|_| amount == left) {
        Some(run) => booking::end_checkout(tx, run).await?,
        None => None,
    };
    review::one(tx, case).await?;
    tx.end_whole(whole);
    Ok(Corrected { case: case.clone(), entry, amount, steered })
}

/// Says that a payment is that of the order with the key `case`. The caller has a watched order's row read.
pub async fn link(tx: &mut Tx<'_>, (money, at): &(Money, usize), case: &str) -> Result<()> {
    money.linkable(*at)?;
    valid::key("order", case)?;
    if RowId::of_case(case).is_none() && cases::read_one(tx, case).await?.checkout.is_none() {
        return Err(Refusal::NoSuchRecord.into());
    }
    cases::lock(tx, &[case]).await?;
    let payment = Payment { case: Some(case.into()), link: Link::Person, ..money.facts.payments[*at].clone() };
    store::update_links(tx, &[&payment]).await?;
    review::all(tx, &[&money.facts.case, case], None).await.map(drop)
}
