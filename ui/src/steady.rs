//! A table whose rows keep their places while someone is pointing at it or tabbing through it.

use leptos::html;
use leptos::prelude::*;

use crate::app::use_app;
use crate::widgets::{Heading, table_head};

/// A pointer can rest on a busy list all day.
const MOST_ROWS: usize = 100;

/// Make it outside the view that refreshes, so that it remembers what is shown.
pub struct Steady<T: Send + Sync + 'static> {
    node: NodeRef<html::Table>,
    shown: StoredValue<Vec<T>>,
    is_same: fn(&T, &T) -> bool,
}

impl<T: Send + Sync> Clone for Steady<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Send + Sync> Copy for Steady<T> {}

impl<T: Clone + Send + Sync> Steady<T> {
    pub fn new(is_same: fn(&T, &T) -> bool) -> Self {
        Self { node: NodeRef::new(), shown: StoredValue::default(), is_same }
    }

    /// While the table is in use, each row is refreshed where it is, one that has left is dimmed, and new ones go
    /// last. Afterwards it is put in order again.
    pub fn table(
        self,
        headings: impl IntoIterator<Item = Heading>,
        fresh: Vec<T>,
        row: impl Fn(T) -> AnyView,
    ) -> AnyView {
        let is_in_use = self.node.get_untracked().is_some_and(|table| {
            table.matches(":hover").unwrap_or(false) || matches!(table.query_selector(":focus-visible"), Ok(Some(_)))
        });
        let mut rows = Vec::new();
        if is_in_use {
            use_app().poll.track();
            let refreshed = |old: T| {
                fresh.iter().find(|new| (self.is_same)(&old, new)).map_or((old, true), |new| (new.clone(), false))
            };
            rows.extend(self.shown.get_value().into_iter().map(refreshed));
        }
        for new in fresh {
            if !rows.iter().any(|(kept, _)| (self.is_same)(kept, &new)) && (!is_in_use || rows.len() < MOST_ROWS) {
                rows.push((new, false));
            }
        }
        self.shown.set_value(rows.iter().map(|(item, _)| item.clone()).collect());
        let rows = rows.into_iter().map(|(item, gone)| view! { <tbody class:gone=gone>{row(item)}</tbody> });
        view! { <table node_ref=self.node>{table_head(headings)}{rows.collect_view()}</table> }.into_any()
    }
}
