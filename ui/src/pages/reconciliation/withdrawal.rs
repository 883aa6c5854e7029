//! Takes back a file that should not have been handed in.

use evenkeel_protocol::ask;
use evenkeel_words::t;
use leptos::prelude::*;

use crate::app::use_app;
use crate::forms::{ending, modal};
use crate::live::Errand;

pub fn button(id: String, name: String) -> AnyView {
    let (app, is_open) = (use_app(), RwSignal::new(false));
    let dialog = move || {
        let (errand, id) = (Errand::new(), id.clone());
        let withdraw = move || {
            errand.send(ask::WithdrawStatement { id: id.clone() }, move |()| {
                is_open.set(false);
                app.changed();
            });
        };
        let body = view! {
            <p>{t!("withdraw-means", name = &name)}</p>
            {errand.problem()}
            {ending(errand.busy, Signal::stored(false), Signal::stored(true), Signal::stored(t!("withdraw")))}
        };
        modal(t!("withdraw-title"), errand.busy, move || is_open.set(false), withdraw, body.into_any())
    };
    view! {
        <div class="row end"><button class="button small" on:click=move |_| is_open.set(true)>{t!("withdraw-title")}</button></div>
        {move || is_open.get().then(|| untrack(&dialog))}
    }
    .into_any()
}
