//! The customer and the payloads, for whoever may see them and says so.

use evenkeel_protocol::{Permission, Revealed, ask};
use evenkeel_words::{phrases, t};
use leptos::prelude::*;

use crate::app::use_app;
use crate::live::Errand;
use crate::widgets::{card, facts};

pub fn reveal(case: String) -> AnyView {
    let (app, errand, revealed) = (use_app(), Errand::new(), RwSignal::new(None));
    let toggle = move |_| match revealed.get() {
        Some(_) => revealed.set(None),
        None => errand.send(ask::Reveal { case: case.clone() }, move |it| revealed.set(Some(it))),
    };
    let payload = |(name, text): (String, String)| view! { <details><summary>{phrases::saga(&name)}</summary><pre class="statements">{text}</pre></details> };
    let missing = |source: String| view! { <p class="fine">{t!("reveal-unread", source = source)}</p> };
    let body = move || match revealed.get() {
        Some(Revealed { customer: None, payloads, unread }) if payloads.is_empty() && unread.is_empty() => {
            view! { <p class="fine">{t!("reveal-nothing")}</p> }.into_any()
        }
        Some(Revealed { customer, payloads, unread }) => {
            let (payloads, unread) = (payloads.into_iter().map(payload), unread.into_iter().map(missing));
            (facts([(t!("fact-customer"), customer)]), payloads.collect_view(), unread.collect_view()).into_any()
        }
        None if !app.may(Permission::Operate) => view! { <p class="fine">{t!("reveal-forbidden")}</p> }.into_any(),
        None => view! { <p class="fine">{t!("reveal-hint")}</p> }.into_any(),
    };
    let button = view! { <button class="link" hidden=!app.may(Permission::Operate) disabled=errand.busy on:click=toggle>{move || if revealed.read().is_some() { t!("reveal-hide") } else { t!("reveal") }}</button> };
    card(t!("reveal-title"), button, view! { <div class="lines">{body}{errand.problem()}</div> })
}
