//! Is anything wrong? Every figure and bar opens the list behind it.

mod ages;
mod flow;
mod history;
mod tiles;

use evenkeel_protocol::{Overview, SourceView, ask};
use evenkeel_words::{amounts, phrases, t};
use leptos::prelude::*;

use super::groups::{groups, steady_groups};
use super::sources::figures;
use crate::live::live;
use crate::widgets::card;

pub fn overview() -> impl IntoView {
    let (overview, steady) = (live(|| ask::GetOverview), steady_groups());
    // The charts are made once and fed by signals, so a refresh leaves their tabs and their hover alone.
    let ages =
        Memo::new(move |_| overview.data.with(|overview| overview.as_ref().map(|overview| overview.ages.clone())));
    let charts =
        overview.once_loaded(move || view! { <div class="charts">{history::history()}{ages::ages(ages)}</div> });
    view! {
        {overview.view(|overview| (headline(&overview), tiles::tiles(&overview), overview.flows.into_iter().map(flow::flow).collect_view(), overview.sources.iter().map(source).collect_view()))}
        {charts}
        {move || overview.data.get().map(|overview| groups(t!("attention-by-cause"), overview.groups, steady))}
    }
}

fn source(source: &SourceView) -> AnyView {
    let aside = figures::lag(source.lag, false).unwrap_or_else(|| t!("source-hint").into_any());
    card(t!("source-title", source = &source.name), aside, figures::tables(source))
}

fn headline(overview: &Overview) -> AnyView {
    let is_unsure = overview.stuck == 0 && overview.sources.iter().any(SourceView::is_lacking);
    let title = if is_unsure { t!("headline-unsure") } else { t!("headline", n = overview.cases) };
    let detail = match overview.groups.first() {
        None if is_unsure => t!("headline-unsure-detail"),
        None => t!("headline-calm"),
        Some(worst) if overview.at_risk.is_empty() => t!("headline-cause", cause = phrases::group_cause(worst)),
        Some(_) => {
            let parts = overview.at_risk.iter().map(|(risk, money)| t!("risk", risk.code(); money = amounts(money)));
            t!("headline-money", parts = parts.collect::<Vec<_>>().join(" · "))
        }
    };
    view! { <div class="lines"><h1>{title}</h1><p class="muted">{detail}</p></div> }.into_any()
}
