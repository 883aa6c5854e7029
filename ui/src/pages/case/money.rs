//! Every payment, refund and dispute, with how each was learnt, beside what the shop believes.

use evenkeel_domain::{Happening, ItemState};
use evenkeel_protocol::{BeliefView, ItemKind, ItemView, MoneyView, Offer, PaymentView, QuestionView};
use evenkeel_words::{amount, phrases, t};
use leptos::prelude::*;

use super::offers::buttons;
use crate::action::{About, Actions};
use crate::clock;
use crate::widgets::{Tone, badge, card};

pub fn money(money: &MoneyView, suggested: Option<&Offer>, actions: Actions) -> AnyView {
    let check = money.check.as_ref().filter(|check| Some(*check) != suggested);
    let body = view! {
        <div class="money">
            {belief(money.belief.as_ref())}
            {money.payments.iter().map(|view| payment(view, actions)).collect_view()}
            {money.questions.iter().map(question).collect_view()}
            {(check.is_some() || money.asking).then(|| view! {
                <div class="row parted">
                    {check.map(|check| actions.button("button", check, About::Itself))}
                    {money.asking.then(|| badge(Tone::Info, t!("asking")))}
                </div>
            })}
        </div>
    };
    card(t!("money"), view! { <strong class="ink">{t!("money-held", money = phrases::held(money))}</strong> }, body)
}

fn belief(belief: Option<&BeliefView>) -> AnyView {
    let Some(BeliefView { label, paid, amount: total, other_tender, refunded, due, is_gone }) = belief else {
        return view! { <p class="fine belief">{t!("belief-unread")}</p> }.into_any();
    };
    let parts = [
        Some(phrases::label(label)),
        total.as_ref().map(amount),
        paid.map(|paid| if paid { t!("belief-paid") } else { t!("belief-unpaid") }),
        other_tender.as_ref().map(|money| t!("belief-other-tender", money = amount(money))),
        refunded.as_ref().map(|money| t!("sums-refunded", money = amount(money))),
        is_gone.then(|| t!("belief-gone")),
    ];
    view! {
        <div class="row belief">
            <span class="muted">{t!("belief")}</span>
            <span>{Vec::from_iter(parts.into_iter().flatten()).join(" · ")}</span>
            <span class="spacer"></span>
            {due.as_ref().map(|due| view! { <span class="muted">{t!("belief-due")}</span><strong>{amount(due)}</strong> })}
        </div>
    }
    .into_any()
}

fn payment(payment: &PaymentView, actions: Actions) -> AnyView {
    let notes = [
        payment.doubt.map(|doubt| t!("doubt", doubt.code())),
        payment.is_settled_only.then(|| t!("payment-settled")),
        payment.answered_at.map(|at| t!("payment-answered", when = clock::day_and_minute(at))),
        payment.fault.as_ref().map(|fault| t!("last-word", detail = fault)),
    ];
    view! {
        <div class="stack tight parted payment">
            <div class="lines">
                <div class="row">
                    <h3>{t!("payment-at", remote = &payment.remote)}</h3>
                    {payment.doubt.map(|_| badge(Tone::Unknown, t!("payment-possible")))}
                    {payment.is_under_review.then(|| badge(Tone::Warn, t!("payment-under-review")))}
                    <span class="spacer"></span>
                    <span class="muted">{t!("payment-holds", money = amount(&payment.held))}</span>
                </div>
                <code class="muted">{payment.numbers.join(" · ")}</code>
            </div>
            <ol>{payment.items.iter().map(item).collect_view()}</ol>
            <p class="fine">{Vec::from_iter(notes.into_iter().flatten()).join(" ")}</p>
            {buttons(&payment.offers, actions)}
        </div>
    }
    .into_any()
}

fn item(item: &ItemView) -> AnyView {
    let (tone, sign) = match (item.kind, item.state) {
        (ItemKind::Payment, _) => (Tone::Good, "+"),
        (_, ItemState::Succeeded | ItemState::AnotherWay) => (Tone::Plain, "−"),
        (_, ItemState::Pending) => (Tone::Info, "−"),
        (_, ItemState::Open | ItemState::Taken | ItemState::Lost) => (Tone::Bad, "−"),
        (_, ItemState::Failed) => (Tone::Bad, ""),
        (_, ItemState::Inquiry | ItemState::Stopped) => (Tone::Warn, ""),
        (_, ItemState::Cancelled | ItemState::Won) => (Tone::Plain, ""),
    };
    let is_open = matches!(item.state, ItemState::Inquiry | ItemState::Open);
    let notes = [
        (!item.learnt.is_empty()).then(|| t!("learnt-from", ways = phrases::learnt(item))),
        item.id.clone(),
        item.detail.clone(),
    ];
    view! {
        <li class="item">
            <time>{clock::day_and_minute(item.at)}</time>
            <div class="lines">
                <span>{badge(tone, phrases::item(item))}</span>
                {item.deadline.filter(|_| is_open).map(|at| view! { <strong>{t!("deadline", when = clock::day_and_minute(at))}</strong> })}
                <span class="fine">{Vec::from_iter(notes.into_iter().flatten()).join(" · ")}</span>
            </div>
            <span class="number" class:muted=sign.is_empty()>
                {item.amount.as_ref().map_or_else(|| t!("not-known"), |money| format!("{sign}{}", amount(money)))}
            </span>
        </li>
    }
    .into_any()
}

fn question(QuestionView { remote, reference, said, fault }: &QuestionView) -> AnyView {
    let tone = match said {
        Some((Happening::Succeeded, _)) => Tone::Good,
        Some((Happening::Failed | Happening::Cancelled, _)) => Tone::Plain,
        Some((Happening::Pending | Happening::Authorised, _)) => Tone::Info,
        _ => Tone::Unknown,
    };
    let notes = [
        said.map(|(_, at)| t!("payment-answered", when = clock::day_and_minute(at))),
        fault.as_ref().map(|fault| t!("last-word", detail = fault)),
    ];
    view! {
        <div class="lines parted">
            <div class="row">
                <span class="account">{t!("question-under", remote = remote, reference = reference)}</span>
                {badge(tone, said.map_or_else(|| t!("said-nothing"), |(happening, _)| phrases::said(happening)))}
            </div>
            <p class="fine">{Vec::from_iter(notes.into_iter().flatten()).join(" ")}</p>
        </div>
    }
    .into_any()
}
