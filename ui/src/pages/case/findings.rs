//! What has been found wrong, each with its repairs and its write-off.

use evenkeel_protocol::{FindingView, Offer};
use evenkeel_words::{amount, phrases, t};
use leptos::prelude::*;

use super::offers::buttons;
use super::watched::columns;
use crate::action::Actions;
use crate::widgets::{Tone, badge, card, facts};

pub fn findings(all: &[FindingView], suggested: Option<&Offer>, actions: Actions) -> impl IntoView + use<> {
    let finding = |FindingView { cause, label, amount: money, risk, evidence, repairs, write_off }: &FindingView| {
        let offers =
            Vec::from_iter(repairs.iter().chain([write_off]).filter(|offer| Some(*offer) != suggested).cloned());
        let mark = risk
            .zip(money.as_ref())
            .map_or_else(|| t!("mark-found"), |(risk, money)| t!("risk", risk.code(); money = amount(money)));
        let body = view! { <div class="stack">{(!evidence.is_empty()).then(|| facts(columns(evidence)))}{buttons(&offers, actions)}</div> };
        card(phrases::finding(*cause, label), badge(Tone::Bad, mark), body)
    };
    all.iter().map(finding).collect_view()
}
