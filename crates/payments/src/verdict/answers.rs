//! The three answers about a case's money, and the customer's sentence. They are codes, and the catalogue has the words.

use evenkeel_domain::{Advice, Amount, Cause, CustomerLine, ItemState, Refusal, Risk, Safety, Situation, Timestamp};

use super::findings::Found;
use super::{Assessed, Facts, Judged, Verdict};

/// What most needs a person comes first. An excess is refunded before its order is repaired.
const BY_URGENCY: [Cause; 10] = [
    Cause::Disputed,
    Cause::RefundFailed,
    Cause::PaidTwice,
    Cause::PaidThere,
    Cause::AmountDiffers,
    Cause::Orphaned,
    Cause::UnpaidThere,
    Cause::RefundedHere,
    Cause::RefundedThere,
    Cause::RefundMissing,
];

/// The action that the advice calls for. Each is about the summary's payment, and for its amount.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Remedy {
    Check,
    Refund,
    /// Has the checkout confirm its payment, and refund it.
    Reopen,
    BookRefund,
    RefundedAnotherWay,
    Correct,
    Link,
    WriteOff,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Summary {
    pub situation: Situation,
    pub safety: Safety,
    pub advice: Advice,
    pub remedy: Option<Remedy>,
    /// The finding that it is about.
    pub finding: Judged,
    /// The place of that finding's payment.
    pub payment: Option<usize>,
    /// By when a dispute must be answered.
    pub deadline: Option<Timestamp>,
}

fn most_urgent(verdict: &Verdict) -> Option<&Judged> {
    let urgency = |judged: &Judged| BY_URGENCY.iter().position(|cause| *cause == judged.content.cause);
    verdict
        .open()
        .filter(|judged| urgency(judged).is_some())
        .min_by_key(|judged| (judged.content.at_risk == 0, urgency(judged)))
}

/// Whether files say something of it that its provider has not.
fn rests_on_a_file(Assessed { balance, confirmed, .. }: &Assessed) -> bool {
    (balance.captured, balance.refunded, balance.disputed())
        != (confirmed.captured, confirmed.refunded, confirmed.disputed())
}

pub(super) fn summary(facts: &Facts, verdict: &Verdict, found: &[Found]) -> Option<Summary> {
    let finding = most_urgent(verdict)?;
    let (cause, risk) = (finding.content.cause, finding.content.risk);
    let payment = facts.payments.iter().position(|payment| finding.content.payment.as_ref() == Some(&payment.id));
    let assessed = payment.map(|at| &verdict.payments[at]);
    let has_dispute = |states: &[ItemState]| assessed.is_some_and(|payment| payment.balance.has_dispute(states));
    let is_ours = facts.order.as_ref().is_some_and(|order| order.is_ours());
    let is_unlisted = found.iter().any(|found| found.cause == cause && found.is_unlisted);
    let is_hearsay = is_unlisted || verdict.certain().any(rests_on_a_file);
    let since = facts.findings.iter().find(|stored| Some(stored.id) == finding.id).map(|stored| stored.since);
    let asked_at = facts
        .payments
        .iter()
        .map(|payment| payment.check.asked_at)
        .chain(facts.order.iter().map(|order| order.asked_at));
    let was_asked = since.is_some() && asked_at.max().flatten() >= since;
    let refusal = assessed.and_then(|payment| payment.refund.as_ref().err());

    let situation = match cause {
        Cause::Disputed if has_dispute(&[ItemState::Open, ItemState::Taken]) => Situation::Disputed,
        Cause::Disputed if risk.is_none() => Situation::Inquiry,
        Cause::Disputed => Situation::DisputeLost,
        Cause::RefundFailed => Situation::RefundFailed,
        Cause::PaidTwice => Situation::PaidTwice,
        Cause::PaidThere => Situation::PaidThere,
        Cause::AmountDiffers => Situation::OtherAmount,
        Cause::Orphaned => Situation::Orphaned,
        Cause::UnpaidThere if is_unlisted => Situation::Unlisted,
        Cause::UnpaidThere => Situation::UnpaidThere,
        Cause::RefundedHere => Situation::RefundedHere,
        Cause::RefundedThere => Situation::RefundedThere,
        _ => Situation::RefundMissing,
    };
    let safety = match cause {
        Cause::PaidThere | Cause::PaidTwice | Cause::Orphaned => Safety::DoNotChargeAgain,
        Cause::Disputed => Safety::DoNotRefund,
        Cause::RefundFailed => Safety::RefundAgain,
        _ => Safety::WouldNotHelp,
    };
    let (advice, remedy) = match (situation, refusal) {
        _ if finding.content.at_risk == 0
            && verdict.certain().any(|payment| payment.balance.ours(&[ItemState::Pending]) > 0) =>
        {
            (Advice::AwaitRefund, None)
        }
        (_, Some(Refusal::NotBooked)) => (Advice::ConfirmAndRefund, Some(Remedy::Reopen)),
        _ if is_hearsay && !was_asked => (Advice::AskProvider, Some(Remedy::Check)),
        (_, Some(Refusal::UncertainMatch)) => (Advice::LinkIfOurs, Some(Remedy::Link)),
        (Situation::Disputed | Situation::Inquiry, _) => (Advice::AnswerDispute, None),
        (Situation::DisputeLost, _) => (Advice::WriteOff, Some(Remedy::WriteOff)),
        (Situation::RefundedThere, _) if is_ours => (Advice::BookRefund, Some(Remedy::BookRefund)),
        (Situation::Unlisted | Situation::OtherAmount, _) if is_ours && risk == Some(Risk::Unconfirmed) => {
            (Advice::ConfirmThenCorrect, Some(Remedy::Correct))
        }
        (_, Some(Refusal::OnlyInFile)) | (Situation::Unlisted, _) => (Advice::SettleAtProvider, None),
        (Situation::RefundMissing, _) if is_ours => (Advice::SettleAtProvider, None),
        (Situation::RefundMissing, _) => (Advice::RefundOrRecord, Some(Remedy::RefundedAnotherWay)),
        (Situation::RefundFailed, _) => (Advice::RefundAgain, Some(Remedy::Refund)),
        (Situation::Orphaned, _) => (Advice::LinkOrRefund, Some(Remedy::Link)),
        (Situation::PaidThere, _) if verdict.repair.is_ok() && !is_ours => (Advice::MendOrRefund, Some(Remedy::Refund)),
        (Situation::PaidTwice, _) => (Advice::RefundExcess, Some(Remedy::Refund)),
        (Situation::OtherAmount, _)
            if risk == Some(Risk::Owed) && verdict.due.as_ref().is_some_and(|due| due.value > 0) =>
        {
            (Advice::RefundExcess, Some(Remedy::Refund))
        }
        (Situation::PaidThere, _) => (Advice::RefundRest, Some(Remedy::Refund)),
        (Situation::OtherAmount, _) if risk == Some(Risk::Owed) => (Advice::RefundRest, Some(Remedy::Refund)),
        _ => (Advice::MendInShop, None),
    };
    let disputes = assessed.into_iter().flat_map(|payment| &payment.balance.disputes);
    let open = disputes.filter(|dispute| [ItemState::Inquiry, ItemState::Open].contains(&dispute.item.state));
    let deadline = open.filter_map(|dispute| dispute.deadline).min();
    Some(Summary { situation, safety, advice, remedy, finding: finding.clone(), payment, deadline })
}

/// Only what the provider has confirmed is promised.
pub(super) fn customer(verdict: &Verdict) -> Option<(CustomerLine, Option<Amount>)> {
    let confirmed = |of: fn(&crate::Balance) -> i64| {
        let known = verdict.certain().map(|payment| &payment.confirmed).filter(|balance| balance.captured.is_some());
        let totals = Amount::totals(&Vec::from_iter(known.map(|balance| balance.money(of(balance)))));
        totals.into_iter().find(|total| total.value > 0)
    };
    let finding = most_urgent(verdict).map(|judged| &judged.content);
    let Some(paid) = confirmed(|balance| balance.captured.unwrap_or(0)) else {
        return finding.map(|_| (CustomerLine::LookingIntoIt, None));
    };
    let refunding = confirmed(|balance| balance.refunding);
    let refunded = confirmed(|balance| balance.refunded);
    let is_in_doubt = verdict.certain().any(|payment| rests_on_a_file(payment) || payment.balance.has_unknown_refund);
    let is_charged_back = verdict.certain().any(|payment| payment.confirmed.disputed() > 0);
    let (line, amount) = match finding.map(|content| (content.cause, content.amount.clone())) {
        _ if refunding.is_some() => (CustomerLine::RefundAskedFor, refunding),
        _ if is_charged_back => (CustomerLine::WithTheBank, Some(paid)),
        Some(_) if is_in_doubt => (CustomerLine::LookingIntoIt, None),
        Some((Cause::RefundFailed, amount)) => (CustomerLine::RefundFailed, amount),
        Some((Cause::PaidTwice, amount)) => (CustomerLine::PaidTwice, amount),
        Some((Cause::PaidThere | Cause::Orphaned, _)) => (CustomerLine::PaidAndDelayed, Some(paid)),
        Some((Cause::AmountDiffers, _)) => (CustomerLine::WrongAmount, Some(paid)),
        Some((Cause::UnpaidThere | Cause::RefundMissing | Cause::Disputed, _)) => (CustomerLine::LookingIntoIt, None),
        _ if refunded.is_some() => (CustomerLine::MoneyReturned, refunded),
        _ => (CustomerLine::PaymentConfirmed, Some(paid)),
    };
    Some((line, amount))
}
