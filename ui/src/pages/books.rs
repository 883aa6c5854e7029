//! Orders, Sagas, Outbox and Ledger: what is open in every source, and everything in Evenkeel's own tables.

use evenkeel_domain::{Filter, Kind, State};
use evenkeel_protocol::{Book, Cursor, Export, Line, Lines, Listing, Sort, ask};
use evenkeel_words::{amount, change, phrases, t};
use leptos::prelude::*;

use super::records;
use crate::app::use_app;
use crate::clock;
use crate::export::export;
use crate::forms::{days, none_or, select};
use crate::lasting::Lasting;
use crate::live::live;
use crate::steady::Steady;
use crate::widgets::Heading::{Number, Text};
use crate::widgets::{card, empty, state_badge, tabs};

/// Where a person is in a book. It is kept while one of its cases is open.
#[derive(Clone, Copy)]
pub struct Browsing {
    only_open: RwSignal<bool>,
    listing: RwSignal<Listing>,
    /// The end of each page before this one.
    trail: Lasting<Vec<Cursor>>,
}

impl Browsing {
    pub fn new() -> Self {
        Self {
            only_open: RwSignal::new(true),
            listing: RwSignal::new(Listing::of(Book::Orders)),
            trail: Lasting::new(Vec::new()),
        }
    }

    /// It tells nobody, since whoever has been reading these belongs to a page that is going.
    pub fn begin(self, book: Book) {
        self.trail.update_untracked(Vec::clear);
        self.listing.update_untracked(|listing| *listing = Listing::of(book));
    }

    fn refine(self, change: impl FnOnce(&mut Listing)) {
        self.trail.set(Vec::new());
        self.listing.update(change);
    }
}

pub fn book(book: Book) -> AnyView {
    let browsing = use_app().browsing;
    if browsing.listing.read_untracked().book != book {
        browsing.begin(book);
    }
    let kind = [(Book::Orders, Kind::Order), (Book::Sagas, Kind::Saga), (Book::Outbox, Kind::Message)]
        .into_iter()
        .find(|it| it.0 == book)
        .map(|it| it.1);
    let content = move || match kind.filter(|_| browsing.only_open.get()) {
        Some(kind) => untrack(|| {
            card(t!("open-everywhere"), t!("ranked"), records::list(Filter { kinds: vec![kind], ..Filter::default() }))
        }),
        None => untrack(|| everything(book, browsing)),
    };
    view! {
        <div class="heading"><h1>{t!("book", book.code())}</h1>{kind.map(|_| tabs(browsing.only_open, vec![(true, t!("book-open")), (false, t!("book-all"))]))}</div>
        {content}
    }
    .into_any()
}

fn everything(book: Book, browsing @ Browsing { listing, trail, .. }: Browsing) -> AnyView {
    let lines = live(move || ask::Browse { listing: listing.get(), after: trail.read().last().cloned() });
    let names = lines.kept(|it| it.names.clone());
    let steady = Steady::new(|a: &Line, b| a.key == b.key);
    let table = lines.view(move |Lines { lines, next, .. }| {
        if lines.is_empty() {
            return empty(t!("book-empty"));
        }
        let (cases, is_last) = (StoredValue::new(lines.iter().filter_map(|line| line.case.clone()).collect()), next.is_none());
        view! {
            {steady.table(headings(book), lines, |line| row(book, line, cases))}
            <div class="row end pager">
                <span class="muted">{t!("page-number", n = trail.read_untracked().len() + 1)}</span>
                <button class="button small" disabled=move || trail.read().is_empty() on:click=move |_| trail.update(|trail| drop(trail.pop()))>{t!("page-previous")}</button>
                <button class="button small" disabled=is_last on:click=move |_| trail.update(|trail| trail.extend(next.clone()))>{t!("page-next")}</button>
            </div>
        }
        .into_any()
    });
    let (button, exported) = export(book.code(), move || Export::Lines(listing.get()));
    let body = view! { <div class="stack"><div class="filters">{filters(book, browsing, names)}<span class="spacer"></span>{button}</div>{exported}<div>{table}</div></div> };
    card(t!("book-own"), (book == Book::Ledger).then(|| t!("append-only")), body)
}

fn filters(book: Book, browsing @ Browsing { listing, .. }: Browsing, names: Memo<Vec<String>>) -> AnyView {
    let stored = [
        State::Waiting,
        State::Unknown,
        State::Compensating,
        State::Blocked,
        State::Done,
        State::Undone,
        State::WrittenOff,
    ];
    let states =
        [(None, t!("any"))].into_iter().chain(stored.map(|state| (Some(state), t!("state", state.code())))).collect();
    let state = select(
        t!("column-state"),
        "state",
        states,
        move || listing.read().state,
        move |state| browsing.refine(|it| it.state = state),
    );
    let named = move |label, options| {
        select(
            label,
            "name",
            options,
            move || listing.read().name.clone(),
            move |name| browsing.refine(|it| it.name = name),
        )
    };
    let name = move || match book {
        Book::Sagas => Some(named(
            t!("column-saga"),
            names.get().into_iter().map(|name| (Some(name.clone()), phrases::saga(&name))).collect(),
        )),
        Book::Outbox => Some(named(t!("column-to"), none_or(t!("any"), names.get()))),
        Book::Orders | Book::Ledger => None,
    };
    let typed = move |event| {
        browsing
            .refine(|it| it.name = Some(event_target_value(&event).trim().to_owned()).filter(|name| !name.is_empty()))
    };
    let account = view! { <label><span>{t!("column-account")}</span><input name="account" spellcheck="false" value=listing.get_untracked().name on:change=typed /></label> };
    let sorts = Sort::ALL
        .iter()
        .filter(|sort| book != Book::Outbox || **sort != Sort::Largest)
        .map(|sort| (*sort, t!("sort", sort.code())))
        .collect();
    let times =
        days(move || listing.with(|it| (it.from, it.to)), move |times| browsing.refine(|it| (it.from, it.to) = times));
    let sort = select(
        t!("sort-by"),
        "sort",
        sorts,
        move || listing.read().sort,
        move |sort| browsing.refine(|it| it.sort = sort),
    );
    (if book == Book::Ledger { account.into_any() } else { state }, name, times, sort).into_any()
}

fn headings(book: Book) -> [crate::widgets::Heading; 5] {
    let (what, how) = match book {
        Book::Orders | Book::Sagas => (t!("column-step"), t!("column-state")),
        Book::Outbox => (t!("column-message"), t!("column-state")),
        Book::Ledger => (t!("column-account"), t!("column-what")),
    };
    [
        Text(t!("column-case")),
        Text(t!("column-when")),
        Text(what),
        Text(how),
        Number(if book == Book::Outbox { String::new() } else { t!("column-amount") }),
    ]
}

fn row(
    book: Book,
    Line { key, case, at, name, what, state, amount: money, .. }: Line,
    cases: StoredValue<Vec<String>>,
) -> AnyView {
    let (app, how) = (use_app(), state.map_or_else(|| phrases::entry_kind(&what).into_any(), state_badge));
    let (about, money) = match book {
        Book::Orders | Book::Sagas => (phrases::step(&what), money.as_ref().map(amount)),
        Book::Outbox => (t!("fact-delivery", topic = what, to = name), None),
        Book::Ledger => (name, money.as_ref().map(change)),
    };
    let link = case.as_ref().map(|case| view! { <button class="link account">{phrases::case(case)}</button>" " });
    view! {
        <tr class:opens=case.is_some() on:click=move |_| case.iter().for_each(|case| app.open_from(case, cases.get_value()))>
            <td>{link}<span class="fine">{(book == Book::Ledger).then(|| t!("entry-number", id = key))}</span></td>
            <td class="nowrap muted">{clock::day_and_time(at)}</td>
            <td class="account">{about}</td><td>{how}</td><td class="number">{money}</td>
        </tr>
    }
    .into_any()
}
