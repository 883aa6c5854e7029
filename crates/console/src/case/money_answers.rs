//! The verdict's three answers, with the offer that its advice calls for.

use evenkeel_domain::{Amount, Cause, State};
use evenkeel_payments::{Money, Remedy, Summary};
use evenkeel_protocol::{Advice, Answers, Deed, Difference, Offer, Safety, Situation};

use super::Facts;
use super::answers::plain;
use super::views::Offers;

/// `None` unless a mismatch is open.
pub(super) fn answers(facts: &Facts, offers: &Offers) -> Option<Answers> {
    let Money { facts: known, verdict, .. } = &facts.money.judged;
    let summary @ Summary { situation, safety, finding, payment, deadline, .. } = verdict.summary.as_ref()?;
    let stored = facts.open_findings().find(|stored| Some(stored.id) == finding.id);
    let repairs = stored
        .zip(facts.watched.as_ref())
        .map(|(stored, watched)| watched.repairs_for(facts, &stored.content.row, Some(stored), stored.version, offers));
    let is_allowed = verdict.allows_repair(Some(finding.content.cause)).is_ok();
    let goes_first =
        matches!(summary.advice, Advice::AskProvider | Advice::AwaitRefund | Advice::LinkIfOurs | Advice::RefundExcess);
    let (advice, suggested) = match repairs.into_iter().flatten().next().filter(|_| is_allowed && !goes_first) {
        Some(repair) if finding.content.cause == Cause::PaidThere => (Advice::RepairOrRefund, Some(repair)),
        Some(repair) => (Advice::Repair, Some(repair)),
        None => (summary.advice, remedy(facts, summary, offers)),
    };
    let paid = verdict.total(|payment| payment.balance.captured.unwrap_or(0)).into_iter().next();
    let of_payment =
        payment.map(|at| &verdict.payments[at].balance).and_then(|balance| Some(balance.money(balance.captured?)));
    let amount = match situation {
        Situation::PaidThere => paid,
        Situation::OtherAmount | Situation::Orphaned => of_payment,
        _ => None,
    };
    let remote = payment.map(|at| &known.payments[at].remote).or(known.order.as_ref().map(|order| &order.remote));
    let state = if finding.content.stuck_at <= offers.now { State::Blocked } else { State::Waiting };
    Some(Answers {
        suggested,
        saga: facts.checkout().map(|run| run.definition.name.clone()).unwrap_or_default(),
        step: known.order.as_ref().map(|order| order.label.clone()).unwrap_or_default(),
        remote: remote.cloned().unwrap_or_default(),
        amount: amount.or(finding.content.amount.clone()),
        deadline: *deadline,
        working: advice == Advice::AskProvider && facts.money.is_asking(offers),
        ..plain((*situation, *safety, advice), state, stored.map(|stored| stored.since))
    })
}

fn remedy(facts: &Facts, Summary { remedy, finding, payment, .. }: &Summary, offers: &Offers) -> Option<Offer> {
    let on_payment = |is_it: fn(&Deed) -> bool| {
        let taken = || facts.money.judged.facts.payments.iter().position(|payment| payment.account.is_some());
        let offer =
            facts.money.offers_on(payment.or_else(taken)?, offers).into_iter().find(|offer| is_it(&offer.deed))?;
        let of_the_finding = |left: &Amount| {
            let found = finding.content.amount.as_ref().filter(|amount| amount.unit == left.unit);
            Amount::new(found.map_or(left.value, |amount| amount.value.min(left.value)), &left.unit)
        };
        Some(Offer { left: offer.left.as_ref().map(of_the_finding), ..offer })
    };
    match (*remedy)? {
        Remedy::Check => facts.money.check(offers),
        Remedy::Reopen => offers.to_reopen(facts.checkout()?),
        Remedy::Refund => on_payment(|deed| matches!(deed, Deed::Refund { .. })),
        Remedy::BookRefund => on_payment(|deed| matches!(deed, Deed::RefundedElsewhere { .. })),
        Remedy::RefundedAnotherWay => on_payment(|deed| matches!(deed, Deed::RefundedAnotherWay { .. })),
        Remedy::Correct => on_payment(|deed| matches!(deed, Deed::Correct { .. })),
        Remedy::Link => on_payment(|deed| matches!(deed, Deed::Link { .. })),
        Remedy::WriteOff => {
            let stored = facts.open_findings().find(|stored| Some(stored.id) == finding.id)?;
            Some(offers.write_off(Difference::Finding(stored.id), stored.version, None))
        }
    }
}

/// For a case that has nothing else: its last finding, or a payment about which nothing is wrong.
pub(super) fn about_the_rest(facts: &Facts) -> Option<Answers> {
    let nothing = |situation, state, at| plain((situation, Safety::NothingToRetry, Advice::Nothing), state, at);
    match (facts.findings.last(), facts.money.judged.facts.payments.first()) {
        (Some(last), _) if last.written_off && last.finished_at.is_none() => {
            Some(nothing(Situation::WrittenOff, State::WrittenOff, None))
        }
        (Some(last), _) if last.abandoned => {
            let answers = plain(
                (Situation::NoLongerWatched, Safety::NotFromHere, Advice::LeaveToShop),
                State::Done,
                last.finished_at,
            );
            Some(Answers { step: last.content.label.clone(), ..answers })
        }
        (Some(last), payment) if payment.is_none() => {
            let step = if last.content.cause == Cause::RuleBroken { last.content.label.clone() } else { String::new() };
            Some(Answers { step, ..nothing(Situation::FindingClosed, State::Done, last.finished_at) })
        }
        (_, payment) => {
            Some(Answers { remote: payment?.remote.clone(), ..nothing(Situation::PaymentOnly, State::Done, None) })
        }
    }
}
