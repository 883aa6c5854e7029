//! A case's rows in watched tables.

use evenkeel_protocol::{Failure, Offer, RowStep, RowView, Watched};
use evenkeel_words::{phrases, t};
use leptos::prelude::*;

use super::offers::buttons;
use crate::action::Actions;
use crate::clock;
use crate::widgets::Heading::Text;
use crate::widgets::{Tone, badge, card, facts, notice, state_badge, table, ticking_age};

/// Says which rows are not as the source has them now.
pub fn unread(watched: &Watched) -> impl IntoView + use<> {
    let line = |(source, trouble): &(String, Option<_>)| match trouble.clone() {
        Some(trouble) => notice(
            Tone::Bad,
            t!("case-source-failed", source = source, why = phrases::failure(&Failure::Source(trouble))),
        ),
        None => notice(Tone::Plain, t!("case-source-unread", source = source)),
    };
    watched.unread.iter().map(line).collect_view()
}

/// `shown` is an offer that the Money panel has.
pub fn rows(watched: &Watched, shown: Option<&Offer>, actions: Actions) -> impl IntoView + use<> {
    watched.rows.iter().map(|view| row(view, shown, actions)).collect_view()
}

fn row(row: &RowView, shown: Option<&Offer>, actions: Actions) -> AnyView {
    let title =
        row.id.as_ref().map_or_else(|| t!("row-without-key"), |id| t!("row-title", table = &id.table, key = &id.key));
    let age = row.since.filter(|_| row.state.is_under_way()).map(|since| ticking_age(Some(since)));
    let state = view! {
        <span class="row">
            {age.map(|age| move || t!("row-age", age = age()))}
            {phrases::own_label(&row.label).map(|label| view! { <strong class="ink">{label}</strong> })}
            {state_badge(row.state)}
            {(row.stuck && row.state != evenkeel_domain::State::Blocked).then(|| badge(Tone::Bad, t!("stuck")))}
        </span>
    };
    let known = [(t!("fact-attempts"), row.attempts.map(|n| n.to_string())), (t!("fact-detail"), row.error.clone())];
    let step = |RowStep { name, status, at, error }: &RowStep| {
        view! {
            <tr><td>{name.clone()}</td><td>{status.clone()}<div class="fine">{error.clone()}</div></td><td class="nowrap muted">{at.map(clock::day_and_time)}</td></tr>
        }
        .into_any()
    };
    let headings = [Text(t!("column-step")), Text(t!("column-state")), Text(t!("column-when"))];
    let steps = (!row.steps.is_empty()).then(|| table(headings, row.steps.iter().map(step)));
    let offers =
        Vec::from_iter(row.offers.iter().filter(|offer| Some(&offer.deed) != shown.map(|shown| &shown.deed)).cloned());
    let body =
        view! { <div class="stack">{facts(columns(&row.shown).chain(known))}{steps}{buttons(&offers, actions)}</div> };
    card(title, state, body)
}

/// NULL is shown too, since it may be what is wrong.
pub fn columns(columns: &[(String, Option<String>)]) -> impl Iterator<Item = (String, Option<String>)> {
    columns.iter().map(|(name, value)| (name.clone(), value.clone().or_else(|| Some(t!("none")))))
}
