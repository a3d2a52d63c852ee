//! The third pane: an operation's form, the request it makes, and the answer.
//!
//! Invariant: a write leaves only from the dialog that shows it, and exactly as shown.

use icondata_lu::LuPin;
use leptos::{ev::SubmitEvent, prelude::*};
use model::apps::{
    AppCall, AppOperation, AppSource, AppSummary, CallApp, CallForm, FieldKind, FieldPlace, FormField, GetCallForm,
    Method, plain_text,
};

use super::{Verb, answer::Answer, pin::PinDialog};
use crate::{
    bridge::{Task, live},
    keys::{Command, commands},
    parts::{Dialog, Icon, Key, Problem, Skeleton, with_code},
};

#[component]
pub fn CallPane(source: AppSource, app: AppSummary, operation: AppOperation) -> impl IntoView {
    let request = GetCallForm { source: source.clone(), app: app.clone(), operation: operation.clone() };
    let AppOperation { method, path, operation_id, description, .. } = operation;
    let form = live(&[], move || request.clone());
    let body = move || match form.value.get() {
        Some(form) => view! { <Call source=source.clone() app=app.clone() form /> }.into_any(),
        None if form.loading.get() => view! { <Skeleton rows=3 /> }.into_any(),
        None => view! { <Problem error=form.error on_retry=move || form.reload() /> }.into_any(),
    };
    view! {
        <header class="head">
            <Verb method /><h2 class="cut grow" title=path.clone()>{path.clone()}</h2><code class="dim cut">{operation_id}</code>
        </header>
        <div class="scroll"><div class="col app-call">{description.map(|text| view! { <p class="soft">{with_code(&text)}</p> })}{body}</div></div>
    }
}

#[component]
fn Call(source: AppSource, app: AppSummary, form: CallForm) -> impl IntoView {
    let method = form.method;
    let values: Vec<_> = form.fields.iter().map(|_| RwSignal::new(String::new())).collect();
    let fields = form
        .fields
        .iter()
        .cloned()
        .zip(values.clone())
        .map(|(field, value)| view! { <Field field value /> })
        .collect_view();
    let (source, app, form, values) =
        (StoredValue::new(source), StoredValue::new(app), StoredValue::new(form), StoredValue::new(values));
    let typed = move || values.read_value().iter().map(|value| value.get_untracked()).collect::<Vec<_>>();
    let (task, answer) = (Task::new(), RwSignal::new(None));
    let (shown, pinning) = (RwSignal::new(None::<AppCall>), RwSignal::new(None::<String>));

    let send = move |call: AppCall| {
        answer.set(None);
        let request = CallApp { server: source.get_value().server, call, confirmed: method == Method::Delete };
        task.run(request, move |answered| answer.set(Some(answered)));
    };
    let submit = move || {
        let call = form.read_value().call(app.get_value().app_id, &typed());
        task.error.set(None);
        match call.map(|call| AppCall { workspace_id: source.get_value().workspace_id, ..call }) {
            _ if task.busy.get_untracked() => {}
            Ok(call) if method.is_write() => shown.set(Some(call)),
            Ok(call) => send(call),
            Err(error) => task.error.set(Some(error)),
        }
    };
    commands("Apps", [Command::new("Send the request", submit).key("Mod+Enter").in_fields()]);
    let on_submit = move |event: SubmitEvent| {
        event.prevent_default();
        submit();
    };
    let review = move |call| {
        let proceed = move || shown.try_update(Option::take).flatten().into_iter().for_each(send);
        view! { <Review call app=app.get_value().name on_send=proceed on_close=move || shown.set(None) /> }
    };
    let pin = move |target| view! { <PinDialog source=source.get_value() app=app.get_value() target on_close=move || pinning.set(None) /> };
    view! {
        <form class="col" on:submit=on_submit>
            <div class="app-fields">{fields}</div>
            <Problem error=task.error />
            <div class="row">
                <button class="btn primary" disabled=task.busy>
                    {move || if task.busy.get() { "Sending…" } else if method.is_write() { "Check and send" } else { "Send" }}<Key keys="Mod+Enter" />
                </button>
                <Show when=move || !method.is_write()>
                    <button type="button" class="btn" on:click=move |_| pinning.set(Some(form.read_value().template(&typed())))>
                        <Icon icon=LuPin class="s" />"Pin beside threads"
                    </button>
                </Show>
            </div>
        </form>
        <div role="status">{move || answer.get().map(|answer| view! { <Answer answer /> })}</div>
        {move || shown.get().map(review)}
        {move || pinning.get().map(pin)}
    }
}

#[component]
fn Field(field: FormField, value: RwSignal<String>) -> impl IntoView {
    let FormField { name, place, kind, required, description } = field;
    let is_tall = kind == FieldKind::Json || place == FieldPlace::WholeBody && kind == FieldKind::Text;
    let (hint, label) = (if required { "required" } else { "" }, name.clone());
    let control = match kind {
        FieldKind::Choice(choices) => {
            let options = choices.iter().map(|choice| view! { <option>{plain_text(choice)}</option> }).collect_view();
            view! { <select aria-label=label on:change=move |event| value.set(event_target_value(&event))><option value=""></option>{options}</select> }.into_any()
        }
        _ if is_tall => {
            let placeholder = (kind == FieldKind::Json).then_some("JSON");
            view! { <textarea class="mono" rows="4" aria-label=label placeholder=placeholder spellcheck="false" bind:value=value></textarea> }.into_any()
        }
        kind => {
            let placeholder = match kind {
                FieldKind::List { .. } => Some("With commas between"),
                FieldKind::Number => Some("A number"),
                _ => None,
            };
            view! { <input aria-label=label aria-required=required.to_string() placeholder=placeholder spellcheck="false" autocomplete="off" bind:value=value /> }.into_any()
        }
    };
    view! {
        <label class="labelled" class:wide=is_tall>
            <span class="row"><b class="cut">{name}</b><span class="sm dim">{hint}</span></span>
            <span class="field" class:tall=is_tall>{control}</span>
            {description.map(|text| view! { <span class="sm dim">{with_code(&text)}</span> })}
        </label>
    }
}

/// Focus starts on Cancel, so a second Enter sends nothing unread.
#[component]
fn Review(
    call: AppCall,
    app: String,
    #[prop(into)] on_send: Callback<()>,
    #[prop(into)] on_close: Callback<()>,
) -> impl IntoView {
    let is_delete = call.action == Method::Delete;
    let (title, effect, action) = match is_delete {
        true => (format!("Delete from {app}?"), "This cannot be undone.", "Delete"),
        false => (format!("Send this to {app}?"), "It changes data in the app, in your name.", "Send"),
    };
    let workspace = call.workspace_id.as_ref().map(|id| format!(" Workspace: {id}.")).unwrap_or_default();
    let body = call.body.as_ref().map(|body| format!("\n\n{body:#}")).unwrap_or_default();
    view! {
        <Dialog title on_close>
            <p class="soft">{effect}{workspace}</p>
            <pre class="app-code">{format!("{} {}{body}", call.action, call.target())}</pre>
            <div class="buttons">
                <button class="btn" autofocus on:click=move |_| on_close.run(())>"Cancel"</button>
                <button class="btn primary" class:danger=is_delete on:click=move |_| on_send.run(())>{action}</button>
            </div>
        </Dialog>
    }
}
