//! The one search box.

use evenkeel_protocol::{Failure, Hit, MOST_HITS, MatchedBy, ask};
use evenkeel_words::{amount, t};
use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos::{ev, html};

use crate::app::{Route, use_app};
use crate::widgets::{self, empty, state_badge};

pub fn search() -> impl IntoView {
    let (app, input) = (use_app(), NodeRef::<html::Input>::new());
    let (text, chosen, focused) = (RwSignal::new(String::new()), RwSignal::new(0_usize), RwSignal::new(false));
    // The hits, with the text that they are for.
    let found = RwSignal::new(None::<(String, Result<Vec<Hit>, Failure>)>);
    // Enter was pressed before the hits came, as happens after a paste.
    let impatient = StoredValue::new(false);

    let open = move |case: String| {
        text.set(String::new());
        found.set(None);
        input.get_untracked().map(|input| input.blur());
        app.queue.set(Vec::new());
        app.go(Route::Case(case));
    };
    let open_chosen = move || match found.get_untracked() {
        Some((asked, Ok(hits))) if asked == text.get_untracked() => {
            hits.into_iter().skip(chosen.get_untracked()).take(1).for_each(|hit| open(hit.case));
        }
        _ => impatient.set_value(true),
    };
    let typed = move |event| {
        let asked = event_target_value(&event);
        text.set(asked.clone());
        impatient.set_value(false);
        spawn_local(async move {
            let hits = app.ask(ask::Search { text: asked.clone() }).await;
            if text.try_get_untracked().as_ref() == Some(&asked) {
                let is_only_one = hits.as_ref().is_ok_and(|hits| hits.len() == 1);
                chosen.set(0);
                found.set(Some((asked, hits)));
                if impatient.get_value() && is_only_one {
                    open_chosen();
                }
            }
        });
    };
    let pressed = move |event: ev::KeyboardEvent| {
        let hits = found.with(|found| found.as_ref().and_then(|(_, hits)| hits.as_ref().ok()).map_or(0, Vec::len));
        match event.key().as_str() {
            _ if event.is_composing() => return,
            "ArrowDown" => chosen.update(|chosen| *chosen = (*chosen + 1).min(hits.saturating_sub(1))),
            "ArrowUp" => chosen.update(|chosen| *chosen = chosen.saturating_sub(1)),
            "Enter" => open_chosen(),
            "Escape" => drop(input.get().map(|input| input.blur())),
            _ => return,
        }
        event.prevent_default();
    };
    let shortcut = window_event_listener(ev::keydown, move |event| {
        if let (true, Some(input)) =
            ((event.ctrl_key() || event.meta_key()) && event.key().eq_ignore_ascii_case("k"), input.get_untracked())
        {
            event.prevent_default();
            let _ = input.focus();
            input.select();
        }
    });
    on_cleanup(move || shortcut.remove());

    let row = move |(index, hit): (usize, Hit)| {
        let case = hit.case.clone();
        view! {
            // A click would come after the box has lost its focus, and the list has gone.
            <li class="hit" role="option" aria-selected=move || (chosen.get() == index).to_string() on:mousedown=move |_| open(case.clone())>
                <strong>{hit.case}</strong>
                <span class="fine spacer">{(hit.by != MatchedBy::Order).then(|| t!("matched", hit.by.code(); number = hit.matched))}</span>
                <span class="number">{hit.amount.as_ref().map(amount)}</span>
                {hit.state.map(state_badge)}
            </li>
        }
    };
    let hits = move || {
        let (_, hits) = found.get().filter(|_| focused.get() && !text.read().trim().is_empty())?;
        let content = match hits {
            Ok(hits) if hits.is_empty() => empty(t!("search-nothing")),
            Ok(hits) => view! {
                {(hits.len() == MOST_HITS).then(|| view! { <p class="hit fine">{t!("search-more")}</p> })}
                <ul role="listbox">{hits.into_iter().enumerate().map(row).collect_view()}</ul>
            }
            .into_any(),
            Err(failure) => widgets::failure(&failure, None),
        };
        Some(view! { <div class="hits">{content}</div> })
    };
    view! {
        <div class="search" role="search">
            <input name="search" node_ref=input autocomplete="off" spellcheck="false" placeholder=t!("search") aria-label=t!("search")
                prop:value=text on:input=typed on:keydown=pressed on:focus=move |_| focused.set(true) on:blur=move |_| focused.set(false) />
            <kbd>{t!("search-key")}</kbd>
            {hits}
        </div>
    }
}
