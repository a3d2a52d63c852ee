//! The palette: every command, view and thread, found by typing.

use std::time::Duration;

use icondata_lu::LuSearch;
use leptos::prelude::*;
use model::{
    ConversationId,
    search::{Hit, ListThreads},
    visitor_label,
};
use web_sys::{KeyboardEvent, ScrollIntoViewOptions, ScrollLogicalPosition};

use super::{command::registered, is_composing};
use crate::{
    app::app,
    bridge::live_when,
    nav::{self, Screen},
    parts::{Icon, Key, Modal},
};

const THREADS_SHOWN: u32 = 8;

#[derive(Clone, PartialEq)]
struct Choice {
    group: &'static str,
    label: String,
    detail: String,
    keys: Option<&'static str>,
    outcome: Outcome,
}

#[derive(Clone, PartialEq)]
enum Outcome {
    Command,
    Thread(ConversationId),
    Search(String),
}

impl Choice {
    fn thread(Hit { thread, snippet, .. }: &Hit) -> Self {
        let matched = snippet.as_ref().map(|snippet| snippet.fragments.iter().map(|part| &*part.text).collect());
        Self {
            group: "Conversations",
            label: visitor_label(&thread.conversation),
            detail: matched.unwrap_or_else(|| thread.preview.clone()),
            keys: None,
            outcome: Outcome::Thread(thread.conversation.id),
        }
    }

    fn search(query: &str) -> Self {
        let (label, outcome) = (format!("Search for “{query}”"), Outcome::Search(query.to_owned()));
        Self { group: "Review", label, detail: String::new(), keys: None, outcome }
    }

    fn carry_out(self) {
        match self.outcome {
            // Looked up afresh, since its screen may have changed while the palette was open.
            Outcome::Command => {
                let mut all = registered().into_iter();
                all.find(|it| it.group == self.group && it.label == self.label && it.is_available())
                    .inspect(|it| it.run());
            }
            Outcome::Thread(id) => nav::open_thread(id),
            Outcome::Search(query) => nav::open_query(Screen::Review, query),
        }
    }
}

/// The commands in which every typed word begins a word; those whose label begins with the text come first.
fn commands_matching(text: &str) -> Vec<Choice> {
    let text = text.to_lowercase();
    let words =
        |text: &str| text.split(|letter: char| !letter.is_alphanumeric()).map(str::to_lowercase).collect::<Vec<_>>();
    let typed = words(&text);
    let mut found = Vec::new();
    for command in registered().into_iter().filter(|command| command.in_palette && command.is_available()) {
        let own = words(&format!("{} {}", command.label, command.group));
        if typed.iter().all(|typed| own.iter().any(|word| word.starts_with(typed))) {
            let keys = command.keys.first().copied();
            found.push(Choice {
                group: command.group,
                label: command.label,
                detail: String::new(),
                keys,
                outcome: Outcome::Command,
            });
        }
    }
    found.sort_by_key(|choice| !choice.label.to_lowercase().starts_with(&text));
    found
}

#[component]
pub fn Palette(#[prop(into)] on_close: Callback<()>) -> impl IntoView {
    let typed = RwSignal::new(String::new());
    let query = Memo::new(move |_| typed.read().trim().to_owned());
    let searches = move || !query.read().is_empty() && app().workspace.read().is_some() && !app().connecting.get();
    let threads = live_when(
        |_| false,
        move || {
            searches().then(|| ListThreads { query: query.get(), limit: Some(THREADS_SHOWN), ..ListThreads::default() })
        },
    );
    let choices = Memo::new(move |_| {
        let mut choices = commands_matching(&query.read());
        if searches() {
            choices.extend(threads.value.read().iter().flat_map(|page| &page.hits).map(Choice::thread));
            choices.push(Choice::search(&query.read()));
        }
        choices
    });
    let wanted = RwSignal::new(0);
    let active = Memo::new(move |_| wanted.get().min(choices.read().len().saturating_sub(1)));
    let choose = move |index: usize| {
        let Some(choice) = choices.read_untracked().get(index).cloned() else { return };
        on_close.run(());
        // Once the dialog is gone, so that the command can move the focus.
        set_timeout(move || choice.carry_out(), Duration::ZERO);
    };
    // Enter must not open a thread that was found for what had been typed a moment earlier.
    let entered = RwSignal::new(false);
    Effect::new(move || {
        let is_command = choices.read().get(active.get()).is_some_and(|choice| choice.outcome == Outcome::Command);
        if entered.get() && (is_command || !threads.loading.get()) {
            entered.set(false);
            choose(active.get());
        }
    });
    let on_key = move |event: KeyboardEvent| {
        let count = choices.read().len().max(1);
        match &*event.key() {
            _ if is_composing(&event) => return,
            "ArrowDown" => wanted.set((active.get() + 1) % count),
            "ArrowUp" => wanted.set((active.get() + count - 1) % count),
            "Enter" => entered.set(true),
            _ => return,
        }
        event.prevent_default();
        reveal(active.get());
    };
    let option = move |(index, Choice { group, label, detail, keys, .. }): (usize, Choice)| {
        view! {
            <div
                id=option_id(index)
                class="palette-option"
                role="option"
                aria-selected=move || (active.get() == index).to_string()
                on:mousemove=move |_| wanted.set(index)
                on:click=move |_| choose(index)
            >
                <span class="cut palette-label" dir="auto">{label}</span>
                <span class="cut grow sm dim">{detail}</span>
                <span class="sm dim">{group}</span>
                {keys.map(|keys| view! { <Key keys /> })}
            </div>
        }
    };
    view! {
        <Modal label="Commands" class="palette" on_close light_dismiss=true>
            <label class="palette-field">
                <Icon icon=LuSearch class="dim" />
                <input
                    role="combobox"
                    aria-label="Command or search"
                    aria-expanded="true"
                    aria-controls="palette-list"
                    aria-activedescendant=move || (!choices.read().is_empty()).then(|| option_id(active.get()))
                    placeholder="Type a command, a view, a visitor or words from a conversation"
                    spellcheck="false"
                    on:input:target=move |event| {
                        typed.set(event.target().value());
                        wanted.set(0);
                        reveal(0);
                    }
                    on:keydown=on_key
                />
                <Key keys="Escape" />
            </label>
            <div id="palette-list" class="palette-list" role="listbox" aria-label="Results">
                {move || choices.get().into_iter().enumerate().map(option).collect_view()}
            </div>
        </Modal>
    }
}

fn option_id(index: usize) -> String {
    format!("palette-option-{index}")
}

fn reveal(index: usize) {
    let nearest = ScrollIntoViewOptions::new();
    nearest.set_block(ScrollLogicalPosition::Nearest);
    document()
        .get_element_by_id(&option_id(index))
        .inspect(|it| it.scroll_into_view_with_scroll_into_view_options(&nearest));
}
