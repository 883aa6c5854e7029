//! The three answers.

use evenkeel_domain::Refusal;
use evenkeel_protocol::{Advice, Answers};
use evenkeel_words::{amount, phrases, t};
use leptos::prelude::*;

use crate::action::{About, Actions};
use crate::app::{Route, use_app};
use crate::widgets::{Tone, badge};

pub fn answers(answers: &Answers, actions: Actions) -> AnyView {
    let Answers { situation, safety, advice, step, remote, reference, .. } = answers;
    let money = answers.amount.as_ref().map(amount).unwrap_or_default();
    let (app, working) = (use_app(), answers.working);
    let ahead = answers.ahead.clone().map(|case| {
        view! { <button class="button primary" on:click=move |_| app.go(Route::Case(case.clone()))>{t!("open-earlier")}</button> }
    });
    let wording = phrases::wording(&answers.saga, step);
    let happened = t!("situation", situation.code(); saga = &answers.saga, step = wording, kind = step, name = phrases::step(step), label = phrases::label(step), remote = remote, money = money);
    let offer = answers.suggested.as_ref().map(|offer| {
        let why_not = offer.refusal.as_ref().filter(|refusal| **refusal != Refusal::CallInFlight).map(phrases::refusal);
        view! {
            <div class="row">
                {actions.button(if *advice == Advice::Wait { "button" } else { "button primary" }, offer, About::Itself)}
                {move || (working && app.has_workers.get()).then(|| badge(Tone::Info, t!("working")))}
                <span class="fine">{why_not}</span>
            </div>
        }
    });
    view! {
        <div class="answers">
            <section class="card answer">
                <h2>{t!("question-happened")}</h2>
                <p>{stressed(&happened)}</p>
                {answers.detail.as_ref().map(|detail| view! { <p class="fine">{t!("last-word", detail = detail)}</p> })}
            </section>
            <section class="card answer">
                <h2>{t!("question-retry")}</h2>
                <p>{stressed(&t!("safety", safety.code(); step = wording))}</p>
                {(*safety == evenkeel_protocol::Safety::SameReferenceOnly).then(|| view! { <code class="muted">{reference.clone()}</code> })}
            </section>
            <section class="card answer" class:decisive=!matches!(advice, Advice::Nothing | Advice::Wait | Advice::LeaveToShop | Advice::AwaitRepair)>
                <h2>{t!("question-next")}</h2>
                <p>{stressed(&t!("advice", advice.code(); step = wording))}</p>
                {offer}
                {ahead}
            </section>
        </div>
    }
    .into_any()
}

/// The catalogue marks what matters most with `**`. It all stays text.
fn stressed(text: &str) -> impl IntoView + use<> {
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => part.to_owned().into_any(),
        _ => view! { <strong>{part.to_owned()}</strong> }.into_any(),
    };
    text.split("**").enumerate().map(part).collect_view()
}
