//! Sets a source up in three steps: connect, choose what to watch, and review what that shows and costs.

mod choose;
mod controls;
mod review;
mod table;

use evenkeel_domain::Draft;
use evenkeel_protocol::{Access, Password, Surveyed, ask};
use evenkeel_words::t;
use leptos::prelude::*;

use crate::app::{Editing, Route, use_app};
use crate::live::Errand;
use crate::widgets::{card, field};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Step {
    Connect,
    Choose,
    Review,
}

/// What has been typed and found so far. Going back a step loses none of it.
#[derive(Clone, Copy)]
struct Wizard {
    step: RwSignal<Step>,
    errand: Errand,
    url: RwSignal<String>,
    password: RwSignal<String>,
    surveyed: RwSignal<Option<(String, Surveyed)>>,
    draft: RwSignal<Draft>,
    mapping: RwSignal<String>,
    /// The mapping as it was last written from the draft. Until the draft changes, edits of the text stay.
    written: StoredValue<String>,
    /// A source that is being edited has its mapping already, and nothing to choose.
    replaces: StoredValue<Option<String>>,
}

impl Wizard {
    fn access(self) -> Access {
        let password = Some(self.password.get_untracked()).filter(|typed| !typed.is_empty()).map(Password);
        Access { url: Password(self.url.get_untracked()), password }
    }

    fn is_editing(self) -> bool {
        self.replaces.with_value(Option::is_some)
    }

    fn go(self, step: Step) {
        self.errand.failure.set(None);
        self.step.set(step);
        document().query_selector("main").into_iter().flatten().for_each(|page| page.set_scroll_top(0));
    }

    fn look(self) {
        if self.is_editing() {
            return self.go(Step::Review);
        }
        let url = self.url.get_untracked();
        self.errand.send(ask::SurveySource { access: self.access() }, move |found| {
            if self.surveyed.with(|before| before.as_ref().is_none_or(|(before, _)| *before != url)) {
                self.draft.set(Draft {
                    name: found.name.clone(),
                    preset: found.survey.presets.first().cloned(),
                    ..Draft::default()
                });
            }
            self.surveyed.set(Some((url, found)));
            self.go(Step::Choose);
        });
    }
}

pub fn wizard(editing: Option<Editing>) -> impl IntoView {
    let (app, title) =
        (use_app(), editing.as_ref().map_or_else(|| t!("sources-add-title"), |it| t!("wizard-edit", name = &it.name)));
    let wizard = Wizard {
        step: RwSignal::new(Step::Connect),
        errand: Errand::new(),
        url: RwSignal::new(editing.as_ref().map(|it| it.url.clone()).unwrap_or_default()),
        password: RwSignal::default(),
        surveyed: RwSignal::default(),
        draft: RwSignal::default(),
        mapping: RwSignal::new(editing.as_ref().map(|it| it.mapping.clone()).unwrap_or_default()),
        written: StoredValue::default(),
        replaces: StoredValue::new(editing.map(|it| it.name)),
    };
    let steps = [
        (Step::Connect, t!("wizard-connect")),
        (Step::Choose, t!("wizard-choose")),
        (Step::Review, t!("wizard-review")),
    ];
    let steps = steps.into_iter().filter(|(step, _)| *step != Step::Choose || !wizard.is_editing());
    let steps = steps.map(
        |(step, name)| view! { <li aria-current=move || (wizard.step.get() == step).then_some("step")>{name}</li> },
    );
    view! {
        <div class="heading">
            <h1>{title}</h1>
            <ol class="progress spacer">{steps.collect_view()}</ol>
            <button class="button" on:click=move |_| app.go(Route::Sources)>{t!("dialog-cancel")}</button>
        </div>
        {move || {
            let step = wizard.step.get();
            untrack(|| match step {
                Step::Connect => connect(wizard),
                Step::Choose => choose::choose(wizard),
                Step::Review => review::review(wizard),
            })
        }}
    }
}

fn connect(wizard: Wizard) -> AnyView {
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        wizard.look();
    };
    let hint = if wizard.is_editing() { t!("wizard-password-kept") } else { t!("connect-password-hint") };
    let is_server = Memo::new(move |_| !wizard.url.read().trim().starts_with("sqlite:"));
    let form = view! {
        <form class="stack narrow" on:submit=submit>
            <p class="muted">{t!("wizard-promise")}</p>
            {field(t!("connect-url"), "url", "text", wizard.url, Some(t!("wizard-url-hint")))}
            {move || is_server.get().then(|| field(t!("connect-password"), "password", "password", wizard.password, Some(hint.clone())))}
            {wizard.errand.problem()}
            <div class="row">
                <button class="button primary" disabled=move || wizard.errand.busy.get() || wizard.url.read().trim().is_empty()>{t!("wizard-next")}</button>
                <span class="muted">{move || wizard.errand.busy.get().then(|| t!("connect-busy"))}</span>
            </div>
        </form>
    };
    card(t!("wizard-database"), (), form)
}
