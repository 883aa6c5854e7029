//! What the statements have, beside what the books have, with the statements' own rows as evidence.

use evenkeel_domain::Side;
use evenkeel_protocol::{DifferenceView, StatementRow};
use evenkeel_words::{amount, amounts, phrases, t};
use leptos::prelude::*;

use crate::action::{About, Actions};
use crate::clock;
use crate::widgets::Heading::{Number, Text};
use crate::widgets::{Tone, badge, card, table};

pub fn differences(all: &[DifferenceView], actions: Actions) -> impl IntoView + use<> {
    all.iter().map(|it| difference(it, actions)).collect_view()
}

fn difference(
    DifferenceView { remote, what, by, here, there, rows, write_off }: &DifferenceView,
    actions: Actions,
) -> AnyView {
    let side = |name: String, side: Option<&Side>| {
        let paid = side
            .map_or_else(|| t!("side-no-order"), |it| if it.paid.is_empty() { t!("none") } else { amounts(&it.paid) });
        let refunded = side.and_then(|it| it.refunded.as_ref()).map_or_else(|| t!("none"), amount);
        view! { <tr><td>{name}</td><td class="number">{paid}</td><td class="number">{refunded}</td></tr> }.into_any()
    };
    let sides = [side(t!("side-there", remote = remote), Some(there)), side(t!("side-here"), here.as_ref())];
    let row = |StatementRow { file, line, kind, at, amount: money, numbers }: &StatementRow| {
        view! {
            <li class="lines parted">
                <div class="row"><strong>{t!("row-kind", kind.code())}" "{amount(money)}</strong><span class="muted">{clock::day_and_time(*at)}</span></div>
                <code>{numbers.join(" · ")}</code>
                <span class="fine account">{t!("row-of-file", file = file, line = line.to_string())}</span>
            </li>
        }
    };
    let body = view! {
        {table([Text(t!("column-source")), Number(t!("column-paid")), Number(t!("column-refunded"))], sides)}
        <ul>{rows.iter().map(row).collect_view()}</ul>
        {rows.is_empty().then(|| view! { <p class="fine parted">{t!("no-row-in-statements")}</p> })}
        <div class="row parted">{actions.button("button", write_off, About::Itself)}<span class="fine">{write_off.refusal.as_ref().map_or_else(|| t!("deed-hint", "write_off"), phrases::refusal)}</span></div>
    };
    card(phrases::discrepancy(*what), badge(Tone::Bad, t!("differs-by", money = amount(by))), body)
}
