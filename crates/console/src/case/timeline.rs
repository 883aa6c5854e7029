//! Saga, outbox, remote answers, ledger and people, in one order of time.

use evenkeel_core::finding::Finding;
use evenkeel_core::saga::LogLine;
use evenkeel_domain::{Amount, Cause, State};
use evenkeel_protocol::{Incident, Moment};

use super::{Facts, Message};
use crate::mask;

pub(super) fn timeline(facts: &Facts) -> Vec<Moment> {
    let people = facts.people.iter().filter_map(|entry| {
        Some(Moment {
            at: entry.at,
            incident: Incident::Person { actor: entry.actor.clone(), event: entry.event.clone()?.into() },
        })
    });
    let steps =
        facts.runs.iter().flat_map(|(run, log)| log.iter().map(|line| step(&run.definition.name, line.clone())));
    // What a step holds is told by the step's own line.
    let entries =
        facts.entries.iter().filter(|entry| entry.money || entry.original_id.is_some() || entry.saga_id.is_none());
    let entries = entries.map(|entry| Moment {
        at: entry.created_at,
        incident: Incident::Entry {
            id: entry.id,
            account: mask::account(&entry.account),
            change: Amount::new(entry.amount, &entry.unit),
            original: entry.original_id,
        },
    });
    let messages = facts.messages.iter().flat_map(|message| deliveries(facts, message));

    // The sort is stable, so within one transaction a cause comes before its effects.
    let watched = facts.watched.iter().flat_map(|watched| watched.moments());
    let mut moments: Vec<_> = watched.chain(people).chain(steps).chain(entries).chain(messages).collect();
    moments.extend(facts.money.checks.iter().filter_map(|check| {
        Some(Moment {
            at: check.answered_at?,
            incident: Incident::Answered { remote: check.lane.clone(), happening: check.happening? },
        })
    }));
    moments.extend(facts.findings.iter().filter(|found| found.content.cause != Cause::Contradicted).flat_map(finding));
    moments.sort_by_key(|moment| moment.at);
    moments
}

fn finding(Finding { content, since, finished_at, abandoned, .. }: &Finding) -> impl Iterator<Item = Moment> {
    let (cause, label) = (content.cause, content.label.clone());
    let closed = finished_at
        .map(|at| Moment { at, incident: Incident::Closed { cause, label: label.clone(), abandoned: *abandoned } });
    [Moment { at: *since, incident: Incident::Found { cause, label } }].into_iter().chain(closed)
}

fn step(saga: &str, line: LogLine) -> Moment {
    let LogLine { step, action, happening, reference, remote_id, detail, repeats, first_at, last_at, .. } = line;
    Moment {
        at: first_at,
        incident: Incident::Step {
            saga: saga.into(),
            step,
            action,
            happening,
            repeats,
            until: last_at,
            reference,
            remote_id,
            detail,
        },
    }
}

fn deliveries(facts: &Facts, message: &Message) -> Vec<Moment> {
    let moment = |at, subscription, state, attempts| Moment {
        at,
        incident: Incident::Message {
            id: message.message_id.clone(),
            topic: message.topic.clone(),
            subscription,
            state,
            attempts,
        },
    };
    let mut moments: Vec<_> = (facts.deliveries.iter().filter(|delivery| delivery.outbox_id == message.id))
        .map(|it| {
            moment(it.finished_at.unwrap_or(message.created_at), Some(it.subscription.clone()), it.state, it.attempts)
        })
        .collect();
    // That nobody subscribes to one of a saga's topics is not news.
    if moments.is_empty() && (message.routed_at.is_none() || facts.runs.is_empty()) {
        let state = if message.routed_at.is_some() { State::Done } else { State::Waiting };
        moments.push(moment(message.created_at, None, state, 0));
    }
    moments
}
