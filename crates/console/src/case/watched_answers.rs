//! The three answers for a watched case. They claim no more than the table and the provider have said.

use evenkeel_core::finding::Finding;
use evenkeel_domain::{Cause, Refusal, State};
use evenkeel_protocol::{Advice, Answers, Deed, Offer, Safety, Situation};
use evenkeel_sources::Detail;

use super::Facts;
use super::answers::plain;
use super::views::Offers;
use super::watched::WatchedFacts;

/// They are about a broken rule, or else the row that is worst off. A mismatch has the verdict's.
pub(super) fn answers(facts: &Facts, watched: &WatchedFacts, offers: &Offers) -> Option<Answers> {
    let is_stuck = |detail: &&Detail| detail.row.is_stuck_at(offers.now);
    let row = watched.rows.iter().min_by_key(|detail| {
        let state = detail.row.state;
        (state != State::Blocked, !is_stuck(detail), state.is_finished(), state == State::Unmapped)
    });
    let is_written_off = facts.findings.iter().any(|finding| finding.written_off && finding.finished_at.is_none());
    let answers = match facts.open_findings().find(|finding| finding.content.cause == Cause::RuleBroken) {
        Some(finding) => about_rule(facts, watched, finding, offers),
        None if is_written_off && !row.as_ref().is_some_and(is_stuck) => {
            plain((Situation::WrittenOff, Safety::NothingToRetry, Advice::Nothing), State::WrittenOff, None)
        }
        None => about_row(facts, watched, row?, offers),
    };
    let is_a_repair = answers.advice == Advice::Repair;
    Some(match is_a_repair && facts.money.judged.verdict.repair.is_err() {
        true => Answers { advice: Advice::MendInShop, suggested: None, ..answers },
        false => Answers { working: answers.advice == Advice::AskFirst && facts.money.is_asking(offers), ..answers },
    })
}

fn about_rule(
    facts: &Facts,
    watched: &WatchedFacts,
    finding @ Finding { content, .. }: &Finding,
    offers: &Offers,
) -> Answers {
    let repair = watched.repairs_for(facts, &content.row, Some(finding), finding.version, offers).into_iter().next();
    let (safety, advice) =
        if repair.is_some() { (Safety::RepairOnce, Advice::Repair) } else { (Safety::NotFromHere, Advice::MendInShop) };
    let state = if content.stuck_at <= offers.now { State::Blocked } else { State::Waiting };
    Answers {
        suggested: repair,
        step: content.label.clone(),
        amount: content.amount.clone(),
        ..plain((Situation::RuleBroken, safety, advice), state, Some(finding.since))
    }
}

fn about_row(facts: &Facts, watched: &WatchedFacts, detail @ Detail { row, .. }: &Detail, offers: &Offers) -> Answers {
    let (asks, repairs): (Vec<Offer>, _) =
        watched.offers_on(facts, detail, offers).into_iter().partition(|offer| matches!(offer.deed, Deed::Ask { .. }));
    let has_answer = facts.money.checks.iter().any(|check| Some(check.row()) == row.id && check.happening.is_some());
    let ask =
        asks.into_iter().find(|ask| !has_answer && row.paid != Some(true) && ask.refusal != Some(Refusal::NoProvider));
    let (judgement, suggested) = match (row.state, repairs.into_iter().next(), ask) {
        (State::Done | State::Undone | State::WrittenOff, ..) => {
            ((Situation::RowFinished, Safety::NothingToRetry, Advice::Nothing), None)
        }
        (State::Unmapped, ..) => ((Situation::RowUnmapped, Safety::NotFromHere, Advice::MapIt), None),
        _ if !row.is_stuck_at(offers.now) => ((Situation::RowUnderWay, Safety::NotFromHere, Advice::LeaveToShop), None),
        (_, _, Some(ask)) => ((Situation::RowStuck, Safety::NotFromHere, Advice::AskFirst), Some(ask)),
        (_, Some(repair), _) => ((Situation::RowStuck, Safety::RepairOnce, Advice::Repair), Some(repair)),
        _ => ((Situation::RowStuck, Safety::NotFromHere, Advice::MendInShop), None),
    };
    Answers {
        suggested,
        step: row.label.clone(),
        remote: row.id.as_ref().map(|id| id.table.clone()).unwrap_or_default(),
        detail: detail.error.clone(),
        amount: row.amount.clone(),
        ..plain(judgement, row.state_at(offers.now), row.since)
    }
}
