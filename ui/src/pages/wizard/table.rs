//! What one of the shop's own tables means: its columns, and a state for each status that was found in it.

use evenkeel_domain::{Kind, KnownRemote, State, StatusValue, TableDraft};
use evenkeel_protocol::ask;
use evenkeel_words::{count, t};
use leptos::prelude::*;

use super::Wizard;
use super::controls::{input, labelled, one_or_none, select};
use crate::widgets::Heading::{Number, Text};
use crate::widgets::{card, table};

/// One table of the wizard's draft.
#[derive(Clone, Copy)]
struct Editor {
    wizard: Wizard,
    name: StoredValue<(Option<String>, String)>,
}

impl Editor {
    fn is(self, table: &TableDraft) -> bool {
        self.name.try_with_value(|(schema, name)| (schema, name) == (&table.schema, &table.table)).unwrap_or(false)
    }

    fn read<T>(self, part: impl FnOnce(&TableDraft) -> T) -> Option<T> {
        self.wizard.draft.with(|draft| draft.tables.iter().find(|table| self.is(table)).map(part))
    }

    /// Makes a control's handler from what it does to the table.
    fn sets<T>(self, set: impl Fn(&mut TableDraft, T)) -> impl Fn(T) {
        move |value| {
            if let Some(table) = self.wizard.draft.write().tables.iter_mut().find(|table| self.is(table)) {
                set(table, value);
            }
        }
    }

    /// Shows `view` of the table as it is whenever `holds` becomes true.
    fn when(
        self,
        holds: fn(&TableDraft) -> bool,
        view: impl Fn(TableDraft) -> AnyView + Send + 'static,
    ) -> impl IntoView {
        let holds = Memo::new(move |_| self.read(holds).unwrap_or(false));
        move || holds.get().then(|| untrack(|| self.read(Clone::clone).map(&view)))
    }
}

pub(super) fn editor(wizard: Wizard, schema: Option<String>, name: String, remotes: Vec<KnownRemote>) -> AnyView {
    let editor = Editor { wizard, name: StoredValue::new((schema, name.clone())) };
    let Some(draft) = untrack(|| editor.read(Clone::clone)) else { return ().into_any() };
    let body = view! {
        <div class="stack">
            <div class="fields">{columns(editor, &draft)}{editor.when(|it| it.amount.is_some(), move |it| money(editor, it))}</div>
            {statuses(editor, &draft)}
            {editor.when(|it| it.values.iter().any(|value| value.paid.is_some()), move |it| provider(editor, &it, &remotes))}
        </div>
    };
    card(name, t!("wizard-proposed"), body)
}

fn columns(editor: Editor, draft: &TableDraft) -> AnyView {
    let kinds = [Kind::Order, Kind::Saga, Kind::Message].map(|kind| (kind, t!("wizard-kind", kind.code())));
    let several = (draft.key.len() > 1).then(|| (draft.key.clone(), draft.key.join(", ")));
    let keys = several.into_iter().chain(draft.columns.iter().map(|column| (vec![column.clone()], column.clone())));
    let times: Vec<_> = draft.times.iter().map(|time| time.name.clone()).collect();
    // Another column has other values, which only the database can tell.
    let status = move |status: Option<String>| {
        let ((schema, table), wizard) = (editor.name.get_value(), editor.wizard);
        let found = editor.sets(|it, new: TableDraft| (it.status, it.values) = (new.status, new.values));
        wizard.errand.send(ask::ProposeTable { access: wizard.access(), schema, table, status }, found);
    };
    let none = draft.status.is_none().then(|| (None, t!("wizard-none")));
    let statuses: Vec<_> =
        none.into_iter().chain(draft.columns.iter().map(|column| (Some(column.clone()), column.clone()))).collect();
    let (current, busy) = (draft.status.clone(), editor.wizard.errand.busy);
    // It is drawn anew after each request, so that it shows the draft's column again if the new one was refused.
    let status_control = move || {
        let control = select("status".into(), t!("wizard-status"), statuses.clone(), &current, status);
        view! { <fieldset disabled=busy.get()>{labelled(t!("wizard-status"), control, None)}</fieldset> }
    };
    view! {
        {labelled(t!("wizard-rows-are"), select("kind".into(), t!("wizard-rows-are"), kinds.into(), &draft.kind, editor.sets(|it, kind| it.kind = kind)), None)}
        {labelled(t!("wizard-key"), select("key".into(), t!("wizard-key"), keys.collect(), &draft.key, editor.sets(|it, key| it.key = key)), None)}
        {status_control}
        {one_or_none("since", t!("wizard-since"), &times, &draft.since, editor.sets(|it, since| it.since = since))}
        {one_or_none("order", t!("wizard-order"), &draft.columns, &draft.order, editor.sets(|it, order| it.order = order))}
        {one_or_none("amount", t!("column-amount"), &draft.columns, &draft.amount, editor.sets(|it, amount| it.amount = amount))}
    }
    .into_any()
}

fn money(editor: Editor, draft: TableDraft) -> AnyView {
    let currency = editor.sets(|it, currency| it.currency = currency);
    let units = vec![(false, t!("wizard-major")), (true, t!("wizard-minor"))];
    view! {
        {labelled(t!("wizard-currency"), input("currency".into(), t!("wizard-currency"), draft.currency, t!("wizard-currency-hint"), currency), None)}
        {labelled(t!("wizard-unit"), select("minor".into(), t!("wizard-unit"), units, &draft.minor, editor.sets(|it, minor| it.minor = minor)), None)}
    }
    .into_any()
}

fn statuses(editor: Editor, draft: &TableDraft) -> AnyView {
    let row = |(index, value): (usize, &StatusValue)| {
        let name = |what: &str| format!("{what}-{index}");
        let about = |what: String| t!("wizard-control", what = what, when = &value.when);
        let state = |state: &State| (Some(*state).filter(|it| *it != State::Unmapped), t!("state", state.code()));
        let beliefs =
            vec![(None, t!("wizard-none")), (Some(false), t!("wizard-unpaid")), (Some(true), t!("wizard-paid"))];
        let (states, label) = (
            [&State::Unmapped].into_iter().chain(State::ALL.iter().filter(|it| **it != State::Unmapped)).map(state),
            value.label.clone(),
        );
        view! {
            <tr>
                <td class="account"><code>{value.when.clone()}</code></td>
                <td class="number">{count(value.rows)}</td>
                <td>{select(name("state"), about(t!("column-state")), states.collect(), &value.state, editor.sets(move |it, state| it.values[index].state = state))}</td>
                <td>{input(name("label"), about(t!("wizard-label")), label, String::new(), editor.sets(move |it, label| it.values[index].label = label))}</td>
                <td>{select(name("paid"), about(t!("wizard-belief")), beliefs, &value.paid, editor.sets(move |it, paid| it.values[index].paid = paid))}</td>
                <td>{input(name("stuck"), about(t!("wizard-stuck")), value.stuck_after.clone(), t!("wizard-stuck-hint"), editor.sets(move |it, after| it.values[index].stuck_after = after))}</td>
            </tr>
        }
        .into_any()
    };
    if draft.values.is_empty() {
        return view! { <p class="muted">{t!("wizard-no-rows")}</p> }.into_any();
    }
    let headings = [
        Text(t!("wizard-found")),
        Number(t!("column-rows")),
        Text(t!("column-state")),
        Text(t!("wizard-label")),
        Text(t!("wizard-belief")),
        Text(t!("wizard-stuck")),
    ];
    view! { <div class="meanings">{table(headings, draft.values.iter().enumerate().map(row))}</div> }.into_any()
}

fn provider(editor: Editor, draft: &TableDraft, remotes: &[KnownRemote]) -> AnyView {
    let providers: Vec<_> = remotes.iter().filter(|it| it.answers).map(|it| it.name.clone()).collect();
    if providers.is_empty() {
        return view! { <p class="fine">{t!("wizard-no-remotes")}</p> }.into_any();
    }
    let all: Vec<_> = remotes.iter().filter(|it| it.listens).map(|it| it.name.clone()).collect();
    let more = move |draft: TableDraft| {
        view! {
            {one_or_none("reference", t!("wizard-reference"), &draft.columns, &draft.reference, editor.sets(|it, column| it.reference = column))}
            {one_or_none("repair", t!("wizard-repair"), &all, &draft.repair, editor.sets(|it, remote| it.repair = remote))}
        }
        .into_any()
    };
    view! {
        <div class="fields">
            {one_or_none("remote", t!("wizard-remote"), &providers, &draft.remote, editor.sets(|it, remote| it.remote = remote))}
            {editor.when(|it| it.remote.is_some(), more)}
        </div>
    }
    .into_any()
}
