//! The field that a query is typed into, with help for its operators.

use icondata_lu::{LuCircleHelp, LuSearch};
use leptos::{html, prelude::*};
use model::query::{filter_spans, narrowed};

use crate::{
    keys::{Command, commands, is_composing},
    parts::{Icon, Key, Menu, MenuItem},
};

const OPERATORS: [(&str, &str); 16] = [
    ("\"late parcel\"", "These words, in order"),
    ("-refund", "Without this word or filter"),
    ("refund OR return", "Either"),
    ("is:open", "Or closed, ai, human, waiting"),
    ("is:unread", "Or snoozed, mine, test, deleted"),
    ("is:reviewed", "Or passed, failed"),
    ("has:handoff", "Or reply, action, note, tag"),
    ("role:assistant", "Said by: or visitor, human"),
    ("from:jane", "Visitor’s name, email or id"),
    ("origin:email", "Or widget, public_api"),
    ("tag:billing", "With this tag"),
    ("after:7d", "Begun since: or last-week"),
    ("before:2026-11-01", "Begun before this day"),
    ("idle:>30d", "Quiet for so long"),
    ("score:<80", "By review score"),
    ("reviewed:ai", "Whose answers: or human"),
];

#[component]
pub fn SearchBox(
    label: &'static str,
    #[prop(into)] text: Signal<String>,
    #[prop(into)] on_input: Callback<String>,
) -> impl IntoView {
    let input = NodeRef::<html::Input>::new();
    let scrolled = RwSignal::new(0);
    let follow =
        move || _ = scrolled.try_set(input.try_get_untracked().flatten().map_or(0, |input| input.scroll_left()));
    let focus = move || _ = input.get_untracked().map(|input| input.focus());
    let select = move || {
        focus();
        input.get_untracked().inspect(|input| input.select());
    };
    commands("Search", [Command::new(label, select).key("/")]);
    // Assigning even the same text would move the caret and end a composition.
    Effect::new(move || {
        let (Some(input), text) = (input.get(), text.get()) else { return };
        if input.value() != text {
            input.set_value(&text);
        }
        request_animation_frame(follow);
    });

    // A copy of the text lies behind the field, unseen but for the tint on each filter.
    let tints = move || {
        let (text, mut at) = (text.get(), 0);
        let tint = |span: std::ops::Range<usize>| {
            let before = text[std::mem::replace(&mut at, span.end)..span.start].to_owned();
            view! { {before}<span class="op">{text[span].to_owned()}</span> }
        };
        filter_spans(&text).into_iter().map(tint).collect_view()
    };
    let operator = move |(example, meaning): (&'static str, &'static str)| {
        let add = move || {
            on_input.run(narrowed(&text.get_untracked(), example));
            focus();
        };
        view! { <MenuItem on_select=add><code class="example">{example}</code><span class="sm dim cut">{meaning}</span></MenuItem> }
    };
    view! {
        <div class="field grow search-box" role="search">
            <Icon icon=LuSearch class="dim" />
            <span class="typed">
                <span class="tints" aria-hidden="true" style:margin-left=move || format!("{}px", -scrolled.get())>{tints}</span>
                <input
                    node_ref=input
                    aria-label=label
                    placeholder=label
                    spellcheck="false"
                    autocomplete="off"
                    on:input=move |event| on_input.run(event_target_value(&event))
                    on:keyup=move |_| follow()
                    on:mouseup=move |_| follow()
                    on:blur=move |_| request_animation_frame(follow)
                    on:keydown=move |event| {
                        if event.key() == "Enter" && !is_composing(&event) {
                            input.get_untracked().map(|input| input.blur());
                        }
                    }
                />
            </span>
            <Show when=move || text.read().len() < 44>
                <span class="sm dim roomy-only">"Also try role:assistant, status:closed, tag:billing"</span>
            </Show>
            <Key keys="/" />
            <Menu label="Search operators" class="btn icon small quiet" button=|| view! { <Icon icon=LuCircleHelp /> }>
                <div class="label">"A word finds every word that begins with it"</div>
                {OPERATORS.map(operator)}
            </Menu>
        </div>
    }
}
