//! Preview, reason, confirm, result.

use evenkeel_protocol::{Acted, Deed, Effect as Preview, EntryView, Failure, Movement, PlannedCall, ask};
use evenkeel_words::{amount, change, parse_amount, plain_amount, t};
use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::actions::{Actions, Pending, result};
use crate::app::use_app;
use crate::live::Errand;
use crate::widgets::Heading::{Number, Text};
use crate::widgets::{self, Tone, field, notice, table};
use crate::{backend, phrases};

pub fn dialog(Pending { offer, entry }: Pending, actions: Actions) -> AnyView {
    let (errand, node, version) = (Errand::new(), NodeRef::<html::Dialog>::new(), offer.version);
    let (typed, reason, acted) =
        (RwSignal::new(String::new()), RwSignal::new(String::new()), RwSignal::new(None::<Acted>));
    let title = t!("deed", offer.deed.code());
    let deed = Memo::new({
        let left = entry.as_ref().map(EntryView::left);
        move |_| match (&offer.deed, &left) {
            (Deed::Compensate { entry, .. }, Some(left)) => {
                Some(Deed::Compensate { entry: *entry, amount: Some(parse_amount(&typed.get(), &left.unit)?) })
            }
            (deed, _) => Some(deed.clone()),
        }
    });
    let preview = preview_of(deed, version);
    Effect::new(move |_| node.get().map(|dialog| dialog.show_modal()));

    // One id for as long as the dialog is open, so that confirming again after a lost reply has no second effect.
    let command = backend::command_id();
    let is_ready =
        move || preview.with(|it| matches!(it, Some(Ok(_)))) && !reason.read().trim().is_empty() && !errand.busy.get();
    let confirm = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        if let (true, Some(deed)) = (is_ready(), deed.get()) {
            errand.send(ask::Act { command: command.clone(), deed, version, reason: reason.get() }, move |reply| {
                acted.set(Some(reply));
                actions.changed();
            });
        }
    };
    let close = move |_| node.get().iter().for_each(|dialog| dialog.close());
    let example = entry.as_ref().map(|entry| plain_amount(&entry.left())).unwrap_or_default();
    let is_locked = move || errand.busy.get() || acted.with(Option::is_some);
    let shown = move || match (acted.get(), preview.get()) {
        (Some(Acted::Applied(effect) | Acted::AlreadyApplied(effect)), _) | (None, Some(Ok(effect))) => {
            effect_view(effect)
        }
        (Some(Acted::Refused { .. }), _) => ().into_any(),
        (None, Some(Err(failure))) => widgets::failure(&failure, None),
        (None, None) if deed.with(Option::is_some) => notice(Tone::Plain, t!("loading")),
        (None, None) if typed.read().trim().is_empty() => notice(Tone::Plain, t!("dialog-needs-amount")),
        (None, None) => notice(Tone::Warn, t!("dialog-bad-amount", example = &example)),
    };
    view! {
        <dialog node_ref=node aria-label=title.clone() on:close=move |_| actions.pending.set(None)
            on:cancel=move |event: web_sys::Event| if errand.busy.get() { event.prevent_default() }>
            <form class="stack" on:submit=confirm>
                <h2>{title.clone()}</h2>
                <fieldset class="stack" disabled=is_locked>
                    {entry.map(|entry| amount_field(&entry, typed))}
                    {shown}
                    <label>
                        <span>{t!("dialog-reason")}</span>
                        <textarea name="reason" rows="2" maxlength="600" bind:value=reason></textarea>
                        <span class="fine">{t!("dialog-reason-hint")}</span>
                    </label>
                </fieldset>
                {errand.problem()}
                {move || acted.get().map(|acted| result(&acted))}
                <div class="row end">
                    <button type="button" class="button" disabled=errand.busy on:click=close>
                        {move || if acted.with(Option::is_some) { t!("dialog-close") } else { t!("dialog-cancel") }}
                    </button>
                    <button class="button primary" hidden=move || acted.with(Option::is_some) disabled=move || !is_ready()>{t!("dialog-confirm")}</button>
                </div>
            </form>
        </dialog>
    }
    .into_any()
}

/// The back end's rehearsal of the deed as it now stands. It is never that of an amount typed earlier.
fn preview_of(deed: Memo<Option<Deed>>, version: i64) -> RwSignal<Option<Result<Preview, Failure>>> {
    let (app, preview) = (use_app(), RwSignal::new(None));
    Effect::new(move || {
        preview.set(None);
        let Some(asked) = deed.get() else { return };
        spawn_local(async move {
            let reply = app.ask(ask::Preview { deed: asked.clone(), version }).await;
            if deed.try_get_untracked() == Some(Some(asked)) {
                preview.set(Some(reply));
            }
        });
    });
    preview
}

fn amount_field(entry: &EntryView, typed: RwSignal<String>) -> AnyView {
    let left = entry.left();
    let all = plain_amount(&left);
    view! {
        <p class="muted">{t!("dialog-entry", id = entry.id.to_string(), change = change(&entry.change), account = &entry.account)}</p>
        <div class="halves bottom">
            {field(t!("dialog-amount", unit = &left.unit), "amount", "text", typed, None)}
            <button type="button" class="link beside" on:click=move |_| typed.set(all.clone())>{t!("dialog-all-left", left = amount(&left))}</button>
        </div>
    }
    .into_any()
}

fn effect_view(effect: Preview) -> AnyView {
    let headings = [
        Text(t!("column-undoes")),
        Text(t!("column-account")),
        Number(t!("column-change")),
        Number(t!("column-before")),
        Number(t!("column-after")),
    ];
    let entries_title = if effect.states.is_some() { t!("dialog-entries-later") } else { t!("dialog-entries") };
    view! {
        {(!effect.calls.is_empty()).then(|| view! {
            <div class="lines"><h3>{t!("dialog-calls")}</h3><ol class="calls">{effect.calls.into_iter().map(call).collect_view()}</ol></div>
        })}
        {(!effect.movements.is_empty()).then(|| view! {
            <div class="lines"><h3>{entries_title}</h3>{table(headings, effect.movements.iter().map(movement))}</div>
        })}
        {effect.states.filter(|(before, after)| before != after).map(|(before, after)| view! {
            <div class="row"><h3>{t!("column-state")}</h3>{widgets::state_badge(before)}"→"{widgets::state_badge(after)}</div>
        })}
    }
    .into_any()
}

fn call(PlannedCall { remote, step, action, reference, refund, refund_if_charged }: PlannedCall) -> AnyView {
    let proviso = refund_if_charged
        .map(|money| view! { <strong>" "{t!("call-refund-if-charged", money = amount(&money))}</strong> });
    let reference =
        reference.map(|reference| view! { <div class="fine">{t!("fact-reference")}" "<code>{reference}</code></div> });
    let text = match (action, refund) {
        (_, Some(refund)) => t!("call-refund", remote = remote, money = amount(&refund)),
        (Some(action), None) => t!("call", action.code(); remote = remote, name = phrases::step(&step)),
        (None, None) => t!("call-deliver", remote = remote, topic = step),
    };
    view! { <li>{text}{proviso}{reference}</li> }.into_any()
}

fn movement(movement: &Movement) -> AnyView {
    view! {
        <tr>
            <td>{t!("entry-number", id = movement.original.to_string())}</td>
            <td>{movement.account.clone()}</td>
            <td class="number"><strong>{change(&movement.change)}</strong></td>
            <td class="number">{plain_amount(&movement.before())}</td>
            <td class="number">{plain_amount(&movement.after())}</td>
        </tr>
    }
    .into_any()
}
