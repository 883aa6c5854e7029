//! Replies that keep themselves fresh, and requests that a button sends.

use evenkeel_domain::Timestamp;
use evenkeel_protocol::{Ask, Failure};
use evenkeel_words::t;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::app::{App, use_app};
use crate::lasting::Lasting;
use crate::widgets;

/// The latest reply to a request. After a failure the last good reply stays, beside the failure.
pub struct Live<T: Send + Sync + 'static> {
    pub data: RwSignal<Option<T>>,
    pub failure: RwSignal<Option<Failure>>,
    pub updated: RwSignal<Option<Timestamp>>,
}

impl<T: Send + Sync> Clone for Live<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Send + Sync> Copy for Live<T> {}

/// Sends `request` now, whenever it changes, and on every poll.
pub fn live<A>(request: impl Fn() -> A + 'static) -> Live<A::Reply>
where
    A: Ask<Reply: PartialEq + Send + Sync> + Clone + PartialEq + 'static,
{
    fetch(request, |_| true)
}

/// For what is costly, or is edited. A poll sends it again only while the back end cannot be reached.
pub fn once<A>(request: impl Fn() -> A + 'static) -> Live<A::Reply>
where
    A: Ask<Reply: PartialEq + Send + Sync> + Clone + PartialEq + 'static,
{
    fetch(request, |failure| failure.as_ref().is_some_and(Failure::may_pass))
}

fn fetch<A>(request: impl Fn() -> A + 'static, is_polled: fn(&Option<Failure>) -> bool) -> Live<A::Reply>
where
    A: Ask<Reply: PartialEq + Send + Sync> + Clone + PartialEq + 'static,
{
    let app = use_app();
    let live = Live { data: RwSignal::new(None), failure: RwSignal::new(None), updated: RwSignal::new(None) };
    let (latest, waiting) = (StoredValue::new(0_u64), StoredValue::new(false));
    Effect::new(move |before: Option<(A, u64)>| {
        app.poll.track();
        let current = (request(), app.changes.get());
        if before.as_ref().is_some_and(|before| before.0 != current.0) {
            live.data.set(None);
            live.failure.set(None);
        }
        if before.as_ref() != Some(&current) || (!waiting.get_value() && live.failure.with_untracked(is_polled)) {
            let (ask, number) = (current.0.clone(), latest.get_value() + 1);
            latest.set_value(number);
            waiting.set_value(true);
            spawn_local(async move {
                let reply = app.ask(ask).await;
                // A reply is dropped if its page has gone, or a newer request has been sent.
                if latest.try_get_value() == Some(number) {
                    waiting.set_value(false);
                    live.receive(reply, app.now.get_untracked());
                }
            });
        }
        current
    });
    live
}

impl<T: PartialEq + Send + Sync> Live<T> {
    fn receive(self, reply: Result<T, Failure>, now: Timestamp) {
        set_if_changed(self.failure, reply.as_ref().err().cloned());
        if let Ok(data) = reply {
            set_if_changed(self.data, Some(data));
            self.updated.set(Some(now));
        }
    }
}

fn set_if_changed<T: PartialEq + Send + Sync + 'static>(signal: RwSignal<T>, value: T) {
    if signal.with_untracked(|old| *old != value) {
        signal.set(value);
    }
}

impl<T: Clone + Send + Sync> Live<T> {
    /// One part of the data, which tells only of its own changes. It is the default until there is data.
    pub fn part<P: Default + PartialEq + Send + Sync + 'static>(
        self,
        of: impl Fn(&T) -> P + Send + Sync + 'static,
    ) -> Memo<P> {
        Memo::new(move |_| self.data.with(|data| data.as_ref().map(&of).unwrap_or_default()))
    }

    /// Like [`Self::part`], and it stays while another page of the data loads.
    pub fn kept<P: Clone + Default + PartialEq + Send + Sync + 'static>(self, of: fn(&T) -> P) -> Memo<P> {
        Memo::new(move |before: Option<&P>| self.data.read().as_ref().map(of).or(before.cloned()).unwrap_or_default())
    }

    /// Is made once, when the first data has come, so that a refresh leaves it alone.
    pub fn once_loaded<V: IntoView + 'static>(self, make: impl Fn() -> V + Send + 'static) -> impl IntoView {
        let is_loaded = self.part(|_| true);
        move || is_loaded.get().then(|| untrack(&make))
    }

    /// Shows the data, or that it is loading, or why there is none. Data that could not be refreshed says so.
    pub fn view<V: IntoView + 'static>(self, show: impl Fn(T) -> V + Send + 'static) -> impl IntoView {
        let problem = move || {
            let failure = self.failure.get()?;
            let stale_since = self.updated.get_untracked().filter(|_| self.data.with(Option::is_some));
            Some(widgets::failure(&failure, stale_since))
        };
        let content = move || match self.data.get() {
            Some(data) => show(data).into_any(),
            None if self.failure.with(Option::is_some) => ().into_any(),
            None => view! { <div class="empty loading" role="status">{t!("loading")}</div> }.into_any(),
        };
        (problem, content)
    }
}

/// One request at a time, sent by a person.
#[derive(Clone, Copy)]
pub struct Errand {
    app: App,
    pub busy: RwSignal<bool>,
    pub failure: RwSignal<Option<Failure>>,
}

impl Errand {
    pub fn new() -> Self {
        Self { app: use_app(), busy: RwSignal::new(false), failure: RwSignal::new(None) }
    }

    /// For a reader that is made anew at each refresh.
    pub fn is_busy(self) -> bool {
        Lasting::from(self.busy).get()
    }

    /// `then` runs if the request succeeds and the page is still there.
    pub fn send<A: Ask + 'static>(self, ask: A, then: impl FnOnce(A::Reply) + 'static) {
        if self.busy.get_untracked() {
            return;
        }
        self.busy.set(true);
        self.failure.set(None);
        spawn_local(async move {
            let reply = self.app.ask(ask).await;
            if self.busy.try_set(false).is_none() {
                reply.map_or_else(|failure| self.failure.set(Some(failure)), then);
            }
        });
    }

    pub fn problem(self) -> impl IntoView {
        move || self.failure.get().map(|failure| widgets::failure(&failure, None))
    }
}
