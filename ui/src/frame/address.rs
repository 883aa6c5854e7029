//! The address names the case that is open. In a browser it can be copied, reloaded and gone back from, and the
//! desktop app opens a link by setting it.

use evenkeel_protocol::link;
use leptos::ev;
use leptos::prelude::*;

use crate::app::{Route, use_app};

fn named() -> Option<String> {
    link::case_of(&window().location().hash().ok()?)
}

pub fn follow() {
    let app = use_app();
    let go_there = move || match named() {
        Some(case) => app.go(Route::Case(case)),
        None if matches!(app.route.get_untracked(), Route::Case(_)) => app.back(),
        None => {}
    };
    go_there();
    let listener = window_event_listener(ev::hashchange, move |_| go_there());
    on_cleanup(move || listener.remove());
    Effect::new(move || {
        let open = if let Route::Case(case) = app.route.get() { Some(case) } else { None };
        if open != named() {
            let _ = window().location().set_hash(&open.as_deref().map(link::fragment).unwrap_or_default());
        }
    });
}
