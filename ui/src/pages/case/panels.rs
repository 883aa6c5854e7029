//! The case's side column.

use crate::action::{About, Actions};
use crate::clock;
use crate::widgets::Heading::{Number, Text};
use crate::widgets::{Tone, badge, card, copy_button, facts, table};
use evenkeel_domain::{Amount, Refusal};
use evenkeel_protocol::{Case, CustomerLine, EntryView, LineView};
use evenkeel_words::{amount, count, phrases, plain_amount, t};
use leptos::prelude::*;

pub fn customer(line: &(CustomerLine, Option<Amount>)) -> AnyView {
    let sentence = phrases::customer(line);
    card(t!("tell-customer"), copy_button(sentence.clone()), view! { <p>{sentence}</p> })
}

pub fn ledger(entries: &[EntryView], actions: Actions) -> Option<AnyView> {
    let headings = [
        Text(t!("column-entry")),
        Text(t!("column-account")),
        Number(t!("column-change")),
        Number(t!("column-returned")),
        Text(String::new()),
    ];
    (!entries.is_empty())
        .then(|| card(t!("ledger"), t!("append-only"), table(headings, entries.iter().map(|it| entry(it, actions)))))
}

fn entry(entry: &EntryView, actions: Actions) -> AnyView {
    let explained =
        |text, refusal| view! { <span title=phrases::refusal(refusal)>{badge(Tone::Plain, text)}</span> }.into_any();
    let status = match (entry.original, &entry.compensate.refusal) {
        (Some(original), _) => badge(Tone::Info, t!("entry-undoes", id = original.to_string())),
        _ if entry.left().value == 0 => badge(Tone::Plain, t!("entry-returned")),
        (_, Some(refusal @ Refusal::HeldBySaga)) => explained(t!("entry-held"), refusal),
        (_, Some(refusal @ Refusal::MoneyEntry)) => explained(t!("entry-money"), refusal),
        (_, Some(refusal @ Refusal::Forbidden)) => explained(t!("entry-forbidden"), refusal),
        _ => actions.button("button small", &entry.compensate, About::Entry(entry.clone().into())),
    };
    let returned = entry.original.is_none().then(|| plain_amount(&Amount::new(entry.returned, &entry.change.unit)));
    view! {
        <tr>
            <td class="muted">{t!("entry-number", id = entry.id.to_string())}</td>
            <td class="account">{entry.account.clone()}</td>
            <td class="number">{(entry.change.value > 0).then_some("+")}{plain_amount(&entry.change)}</td>
            <td class="number">{returned}</td>
            <td class="number">{status}</td>
        </tr>
    }
    .into_any()
}

pub fn details(case: &Case) -> AnyView {
    let line = |line: &LineView| {
        view! { <tr><td>{line.sku.clone()}</td><td class="number">{count(line.quantity)}</td><td class="number">{amount(&line.unit_price)}</td></tr> }.into_any()
    };
    let mut known = Vec::new();
    if let Some(order) = &case.order {
        known.push((t!("fact-placed"), Some(clock::day_and_time(order.placed_at))));
        known.push((t!("fact-customer"), Some(order.customer.clone())));
        known.push((t!("fact-request"), Some(order.request.clone())));
    }
    for saga in &case.sagas {
        known.push((t!("fact-correlation"), Some(saga.correlation_id.clone())));
        known.push((t!("fact-trace"), saga.traceparent.clone()));
    }
    let failing = case.deliveries.iter().filter(|delivery| !delivery.state.is_finished());
    known.extend(failing.map(|it| (t!("fact-delivery", topic = &it.topic, to = &it.subscription), it.detail.clone())));
    if known.iter().all(|(_, value)| value.is_none()) {
        return ().into_any();
    }
    let headings = [Text(t!("column-item")), Number(t!("column-quantity")), Number(t!("column-price"))];
    let lines = case.order.as_ref().map(|order| table(headings, order.lines.iter().map(line)));
    card(t!("details"), (), (lines, facts(known)))
}
