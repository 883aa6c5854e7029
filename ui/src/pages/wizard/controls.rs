//! Controls that start with a value, and report each change.

use evenkeel_words::t;
use leptos::prelude::*;

/// `options` are values with their words.
pub fn select<T: Clone + PartialEq + 'static>(
    name: String,
    label: String,
    options: Vec<(T, String)>,
    current: &T,
    on: impl Fn(T) + 'static,
) -> AnyView {
    let option = |(index, (value, words)): (usize, &(T, String))| view! { <option value=index selected=value == current>{words.clone()}</option> };
    let shown = options.iter().enumerate().map(option).collect_view();
    let changed = move |event| {
        if let Some((value, _)) = event_target_value(&event).parse().ok().and_then(|index: usize| options.get(index)) {
            on(value.clone());
        }
    };
    view! { <select name=name aria-label=label on:change=changed>{shown}</select> }.into_any()
}

/// One of some names, or none.
pub fn one_or_none(
    name: &str,
    label: String,
    names: &[String],
    current: &Option<String>,
    on: impl Fn(Option<String>) + 'static,
) -> AnyView {
    let options = crate::forms::none_or(t!("wizard-none"), names.iter().cloned());
    labelled(label.clone(), select(name.into(), label, options, current, on), None)
}

pub fn input(
    name: String,
    label: String,
    current: String,
    placeholder: String,
    on: impl Fn(String) + 'static,
) -> AnyView {
    view! {
        <input name=name aria-label=label autocomplete="off" spellcheck="false" placeholder=placeholder value=current
            on:input=move |event| on(event_target_value(&event)) />
    }
    .into_any()
}

pub fn labelled(label: String, control: AnyView, hint: Option<String>) -> AnyView {
    view! { <label><span>{label}</span>{control}{hint.map(|hint| view! { <span class="fine">{hint}</span> })}</label> }
        .into_any()
}
