//! A report's figures.

use evenkeel_protocol::{Breakdown, Grain, Report, Resolution, Slice};
use evenkeel_words::{amount, count, phrases, t, took};
use leptos::prelude::*;

use super::Chosen;
use super::tiles::{money, percentile, share};
use crate::widgets::Heading::{Number, Text};
use crate::widgets::{card, empty, table};

fn figures(cells: impl IntoIterator<Item = String>) -> AnyView {
    cells.into_iter().map(|cell| view! { <td class="number">{cell}</td> }).collect_view().into_any()
}

pub(super) fn slices(report: &Report, chosen: Chosen) -> AnyView {
    let cells = |it: &Slice| {
        let counts = [count(it.placed), count(it.late), share(it)]
            .into_iter()
            .chain([0, 1, 2].map(|index| percentile(it, index)));
        figures(counts.chain([
            count(it.unknown.iter().sum()),
            it.most_stuck.map_or_else(|| t!("none"), count),
            money(&it.paid),
            money(&it.refunded),
            money(&it.unreconciled),
        ]))
    };
    let (opens, worst) = (chosen.grain.get_untracked() != Grain::Hour, report.worst().map(|slice| slice.from));
    let row = |slice: &Slice| {
        let (from, name) = (slice.from, chosen.name_of(slice.from));
        let name = if opens { view! { <button class="link">{name}</button> }.into_any() } else { name.into_any() };
        view! { <tr class:opens=opens class:worst={worst == Some(from)} on:click=move |_| chosen.open(from)><td class="nowrap">{name}</td>{cells(slice)}</tr> }.into_any()
    };
    let sums = [(t!("report-whole"), &report.whole), (t!("report-before"), &report.before)];
    let sums = sums.map(|(name, slice)| view! { <tr class="sum"><td>{name}</td>{cells(slice)}</tr> }.into_any());
    let headings = [t!("orders"), t!("column-late"), t!("column-in-time")]
        .into_iter()
        .chain([50, 95, 99].map(|n| t!("column-percentile", n = n)));
    let headings = headings
        .chain([
            t!("tab-unknown"),
            t!("column-most-stuck"),
            t!("column-paid"),
            t!("column-refunded"),
            t!("column-unreconciled"),
        ])
        .map(Number);
    let body = table([Text(t!("column-when"))].into_iter().chain(headings), report.slices.iter().map(row).chain(sums));
    card(
        t!("report-figures"),
        t!("report-figures-hint"),
        view! { <div class="wide" tabindex="0" role="group" aria-label=t!("report-figures")>{body}</div> },
    )
}

/// A name and its figures.
type Line<const N: usize> = (String, [String; N]);

/// A first column of words, then figures, and last the first of those for the period before.
fn listing<const N: usize>(
    title: String,
    headings: [String; N],
    report: &Report,
    rows: fn(&Breakdown) -> Vec<Line<N>>,
) -> AnyView {
    let (now, before) = (rows(&report.breakdown), rows(&report.breakdown_before));
    let gone = before
        .iter()
        .filter(|(name, _)| now.iter().all(|(known, _)| known != name))
        .map(|(name, _)| (name.clone(), headings.each_ref().map(|_| t!("none"))));
    let row = |(name, cells): (String, [String; N])| {
        let was =
            before.iter().find(|(known, _)| *known == name).map_or_else(|| t!("none"), |(_, cells)| cells[0].clone());
        view! { <tr><td class="account">{name}</td>{figures(cells)}<td class="number muted">{was}</td></tr> }.into_any()
    };
    let rows: Vec<_> = now.iter().cloned().chain(gone).map(row).collect();
    let headings = [Text(String::new())].into_iter().chain(headings.into_iter().chain([t!("column-was")]).map(Number));
    card(title, (), if rows.is_empty() { empty(t!("report-nothing")) } else { table(headings, rows) })
}

pub fn details(report: &Report) -> AnyView {
    let resolutions = |it: &Breakdown| {
        Vec::from_iter(
            Resolution::ALL.iter().map(|how| (t!("resolution", how.code()), [count(it.unknown[*how as usize])])),
        )
    };
    let causes =
        |it: &Breakdown| Vec::from_iter(it.causes.iter().map(|it| (phrases::top_cause(it), [count(it.orders)])));
    let steps = |it: &Breakdown| {
        Vec::from_iter(
            it.slow_steps
                .iter()
                .map(|it| (phrases::step(&it.step), [took(it.mean_ms), took(it.longest_ms), count(it.calls)])),
        )
    };
    let kinds = |it: &Breakdown| {
        Vec::from_iter(it.compensations.iter().map(|it| {
            (format!("{} · {}", phrases::entry_kind(&it.kind), it.total.unit), [amount(&it.total), count(it.entries)])
        }))
    };
    let people = |it: &Breakdown| {
        Vec::from_iter(it.by_hand.iter().map(|it| {
            (t!("person-did", who = &it.person, what = t!("deed", it.deed)), [count(it.times), money(&it.money)])
        }))
    };
    let findings = |it: &Breakdown| {
        Vec::from_iter(it.findings.iter().map(|it| (phrases::found(it), [count(it.found), count(it.still_open)])))
    };
    view! {
        <div class="halves breakdown">
            <div class="stack">
                {listing(t!("report-resolutions"), [t!("orders")], report, resolutions)}
                {listing(t!("report-causes"), [t!("orders")], report, causes)}
                {listing(t!("report-steps"), [t!("column-mean"), t!("column-longest"), t!("column-calls")], report, steps)}
            </div>
            <div class="stack">
                {listing(t!("report-by-hand"), [t!("column-times"), t!("column-amount")], report, people)}
                {listing(t!("report-compensations"), [t!("column-amount"), t!("column-entries")], report, kinds)}
                {listing(t!("report-findings"), [t!("wizard-found"), t!("column-still-open")], report, findings)}
            </div>
        </div>
    }
    .into_any()
}
