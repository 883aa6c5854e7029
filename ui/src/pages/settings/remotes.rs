//! Has a worker try a remote's address and credentials.

use evenkeel_protocol::{RemoteTest, ask};
use evenkeel_words::{t, took};
use leptos::prelude::*;

use crate::app::use_app;
use crate::clock;
use crate::live::{Errand, live};
use crate::widgets::Heading::Text;
use crate::widgets::{Tone, badge, card, empty, table};

pub fn remotes() -> AnyView {
    let (app, errand) = (use_app(), Errand::new());
    let row = move |RemoteTest { name, is_wanted, done, fault }| {
        let state = match (is_wanted, done, &fault) {
            (true, ..) if app.has_workers.get() => badge(Tone::Info, t!("asking")),
            (true, ..) => badge(Tone::Warn, t!("stage", "waiting")),
            (_, None, _) => badge(Tone::Plain, t!("remote-untested")),
            (_, Some((_, milliseconds)), None) => badge(Tone::Good, t!("remote-answered", took = took(milliseconds))),
            (.., Some(_)) => badge(Tone::Bad, t!("remote-failed")),
        };
        let test = ask::TestRemote { name: name.clone() };
        view! {
            <tr>
                <td class="account">{name}</td>
                <td class="account">{state}<div class="fine">{fault.filter(|_| !is_wanted)}</div></td>
                <td class="nowrap muted">{done.map(|(at, _)| clock::day_and_time(at))}</td>
                <td class="number"><button class="button small" disabled=is_wanted on:click=move |_| errand.send(test.clone(), move |()| app.changed())>{t!("remote-test")}</button></td>
            </tr>
        }
        .into_any()
    };
    let list = live(|| ask::ListRemotes).view(move |remotes| {
        let headings = [t!("column-name"), t!("column-state"), t!("column-when"), String::new()].map(Text);
        if remotes.is_empty() { empty(t!("drop-no-provider")) } else { table(headings, remotes.into_iter().map(row)) }
    });
    card(t!("settings-remotes"), t!("remotes-hint"), (errand.problem(), list))
}
