//! A scenario's text, checked as it is typed.

use icondata_lu::{LuCircleAlert, LuCircleCheck, LuPlus};
use leptos::{html, prelude::*};
use model::qa::{CheckScenario, Mistake, SaveScenario};

use super::Bench;
use crate::{
    bridge::{Task, live_when},
    keys::{Command, commands},
    parts::{Icon, Key, Menu, MenuItem, Problem, with_code},
};

/// As in the style sheet.
const LINE_HEIGHT: i32 = 19;
const STEPS: [(&str, &str); 12] = [
    ("The visitor says", "say: Hello"),
    ("The visitor submits a form", "submit: { name: Jane Doe, email: jane@example.com }"),
    ("A person replies", "operator: Hello, how can I help?"),
    ("Take over", "mode: human"),
    ("Close", "close"),
    ("Reopen", "reopen"),
    ("Expect words", "expect: { contains: thank, within: 10s }"),
    ("Expect that words are not said", "expect: { not_contains: sorry }"),
    ("Expect an action", "expect: { action: collect_lead }"),
    ("Expect a handoff", "expect: { mode: human }"),
    ("Expect no reply", "expect: { no_reply: true, within: 5s }"),
    ("Expect an error", "expect: { error: conversation_closed }"),
];

#[component]
pub fn Editor(bench: Bench) -> impl IntoView {
    let (area, task) = (NodeRef::<html::Textarea>::new(), Task::new());
    let text = Memo::new(move |_| bench.draft.read().as_ref().map(|draft| draft.text.clone()).unwrap_or_default());
    let set_text =
        move |text: String| bench.draft.update(|draft| draft.iter_mut().for_each(|it| it.text.clone_from(&text)));
    let checked =
        live_when(|_| false, move || bench.draft.get().map(|it| CheckScenario { path: it.path, text: it.text }));
    let mistakes = Memo::new(move |_| checked.value.get().unwrap_or_default());
    let go_to = move |line: u32| {
        let Some(area) = area.get_untracked() else { return };
        let text = text.get_untracked();
        let before = text.split_inclusive('\n').take(line.saturating_sub(1) as usize);
        let start = before.map(|line| line.encode_utf16().count() as u32).sum();
        _ = (area.focus(), area.set_selection_range(start, start));
        area.closest(".scroll").into_iter().flatten().for_each(|it| it.set_scroll_top((line as i32 - 6) * LINE_HEIGHT));
    };
    Effect::new(move || {
        let wanted = bench.draft.read().as_ref().and_then(|draft| draft.line);
        if let Some(line) = wanted.filter(|_| area.get().is_some()) {
            bench.draft.write_untracked().iter_mut().for_each(|draft| draft.line = None);
            request_animation_frame(move || _ = (!area.is_disposed()).then(|| go_to(line)));
        }
    });
    let save = move || {
        let Some(draft) = bench.draft.get_untracked().filter(|_| !task.busy.get_untracked()) else { return };
        task.run(SaveScenario { path: draft.path, text: draft.text, opened: draft.opened }, move |path| {
            bench.select(Some(path));
            bench.draft.set(None);
        });
    };
    commands("Scenario", [Command::new("Save the scenario", save).key("Mod+s").in_fields()]);
    let add = move |step: &str| {
        let text = text.get_untracked();
        let dash =
            text.lines().skip_while(|line| !line.starts_with("steps")).find(|it| it.trim_start().starts_with('-'));
        let indent = dash.and_then(|line| line.find('-')).unwrap_or(2);
        let text = format!("{}\n{:indent$}- {step}\n", text.trim_end(), "");
        let line = text.lines().count() as u32;
        set_text(text);
        request_animation_frame(move || _ = (!area.is_disposed()).then(|| go_to(line)));
    };
    let file = move || {
        let name = bench.draft.read().as_ref()?.path.as_ref()?.to_string_lossy().into_owned();
        name.rsplit(['/', '\\']).next().map(str::to_owned)
    };
    let lines = Memo::new(move |_| text.read().split('\n').count());
    let gutter = move || (1..=lines.get()).map(|line| format!("{line}\n")).collect::<String>();
    let widest = move || format!("{}ch", text.read().lines().map(|line| line.len()).max().unwrap_or(0) + 4);
    view! {
        <header class="head">
            <h2 class="grow cut">{move || file().unwrap_or_else(|| "New scenario".into())}</h2>
            <span class="pill line" hidden=move || !bench.has_edits()>"Not saved"</span>
            <button class="btn quiet" on:click=move |_| bench.discarding_draft(move || bench.draft.set(None))>"Cancel"</button>
            <button class="btn" on:click=move |_| save()>"Save"<Key keys="Mod+s" /></button>
        </header>
        <Problem error=task.error />
        <Problem error=bench.keeping.error />
        <div class="scroll yaml">
            <pre aria-hidden="true">{gutter}</pre>
            <textarea
                node_ref=area
                class="mono"
                aria-label="Scenario"
                spellcheck="false"
                wrap="off"
                rows=move || lines.get() + 1
                style:min-width=widest
                prop:value=text
                on:input=move |event| set_text(event_target_value(&event))
            ></textarea>
        </div>
        <Mistakes mistakes on_pick=go_to />
        <div class="foot">
            <Show when=move || checked.value.read().is_some() && mistakes.read().is_empty()>
                <Icon icon=LuCircleCheck class="s ok" />"No mistakes"
            </Show>
            <Menu label="Add a step" class="btn small end" button=|| view! { <Icon icon=LuPlus class="s" />"Add a step" }>
                {STEPS.map(|(label, step)| view! { <MenuItem on_select=move || add(step)>{label}</MenuItem> })}
            </Menu>
        </div>
    }
}

/// A click on one goes to its line.
#[component]
pub fn Mistakes(mistakes: Memo<Vec<Mistake>>, #[prop(into)] on_pick: Callback<u32>) -> impl IntoView {
    let row = move |Mistake { file, line, message, suggestion }: Mistake| {
        let other = file.rsplit(['/', '\\']).next().filter(|name| !name.to_lowercase().ends_with("ml"));
        let place = match (other, line) {
            (None, 0) => String::new(),
            (None, line) => format!("Line {line} "),
            (Some(name), 0) => format!("{name} "),
            (Some(name), line) => format!("{name}, line {line} "),
        };
        let line = if other.is_some() { 1 } else { line.max(1) };
        view! {
            <button class="problem" on:click=move |_| on_pick.run(line)>
                <Icon icon=LuCircleAlert />
                <span class="grow"><b>{place}</b>{with_code(&message)}<br /><span class="soft">{with_code(&suggestion)}</span></span>
            </button>
        }
    };
    view! { <div class="mistakes" role="status">{move || mistakes.get().into_iter().map(row).collect_view()}</div> }
}
