//! The open thread, with its matches, notes and comments.

use icondata_lu::{
    LuChevronDown, LuChevronUp, LuEllipsis, LuFlaskConical, LuList, LuMessagesSquare, LuPin, LuStickyNote, LuUserX,
};
use leptos::prelude::*;
use model::{
    ConversationId, ThreadMessage,
    review::{ForgetVisitor, Forgotten, LocalWork, Note},
};

use super::{
    list::List,
    note_form::{NoteForm, Writing},
    scoring::Scoring,
};
use crate::{
    bridge::{Live, Task},
    format,
    keys::{Command, commands},
    nav::{self, Screen, Target},
    parts::{Empty, Icon, Key, Menu, MenuItem, Problem, TaskStatus, confirm, toast},
    thread::{self, NoteCard, TagEditor, ThreadFeed, Transcript, VisitorName},
};

#[component]
pub fn Reader(list: List, feed: ThreadFeed, work: Live<LocalWork>, scoring: Scoring) -> impl IntoView {
    let cursor = Cursor::new(list, feed);
    let notes = Memo::new(move |_| {
        work.value.read().iter().filter(|_| !work.loading.get()).flat_map(|work| work.notes.clone()).collect::<Vec<_>>()
    });
    let loose =
        Signal::derive(move || notes.get().into_iter().filter(|note| note.message.is_none()).collect::<Vec<Note>>());
    let writing = RwSignal::new(None::<Writing>);
    let write = move |pinned: bool| {
        let Some(id) = list.selected.get() else { return };
        if pinned && cursor.selected.get().is_none() {
            cursor.step(0);
        }
        let chosen = |row: &&ThreadMessage| pinned && Some(row.position) == cursor.selected.get();
        let message =
            feed.thread.read().as_ref().and_then(|thread| Some(thread.messages.iter().find(chosen)?.message.id));
        writing.set(Some(Writing { id, message, criterion: scoring.last_shortfall() }));
    };
    let is_open = move || list.selected.get().is_some();
    let list_of = [
        Command::new("Select the next message", move || cursor.step(1)).key("ArrowDown").movement(),
        Command::new("Select the previous message", move || cursor.step(-1)).key("ArrowUp").movement(),
        Command::new("Next match", move || cursor.jump(true)).key("m").movement(),
        Command::new("Previous match", move || cursor.jump(false)).key("Shift+M").movement(),
        Command::new("Comment on the selected message", move || write(true)).key("c"),
        Command::new("Add a private note", move || write(false)).key("n"),
        Command::new("Open in inbox", move || list.selected.get().into_iter().for_each(nav::open_thread)).key("o"),
    ];
    commands("Conversation", list_of.map(|command| command.when(is_open)));

    let comments = Callback::new(move |row: ThreadMessage| {
        let pinned = move || notes.get().into_iter().filter(move |note| note.message == Some(row.message.id));
        (move || pinned().map(|note| view! { <NoteCard note /> }).collect_view()).into_any()
    });
    let make_scenario = move || nav::go_to(Screen::Qa, Target { query: None, thread: list.selected.get_untracked() });
    let erasing = Task::new();
    view! {
        <section class="pane grow reader" aria-label="Conversation">
            <header class="head">
                <button class="btn narrow-only" aria-expanded=move || list.unfolded.get().to_string() on:click=move |_| list.unfolded.update(|it| *it = !*it)>
                    <Icon icon=LuList class="s" />"Results"
                </button>
                <Show when=is_open>
                    <Heading list />
                    <button class="btn" on:click=move |_| list.selected.get_untracked().into_iter().for_each(nav::open_thread)>
                        "Open in inbox"<Key keys="o" />
                    </button>
                    <Menu label="Conversation actions" class="btn icon" button=|| view! { <Icon icon=LuEllipsis /> }>
                        <MenuItem icon=LuStickyNote keys="n" on_select=move || untrack(|| write(false))>"Add a private note"</MenuItem>
                        <MenuItem icon=LuPin keys="c" on_select=move || untrack(|| write(true))>"Comment on a message"</MenuItem>
                        <MenuItem icon=LuFlaskConical on_select=make_scenario>"Make a scenario"</MenuItem>
                        <hr />
                        <MenuItem icon=LuUserX danger=true on_select=move || list.selected.get_untracked().into_iter().for_each(|id| forget(id, erasing))>
                            "Forget this visitor…"
                        </MenuItem>
                    </Menu>
                </Show>
            </header>
            <TaskStatus task=erasing label="Erasing" />
            <Show when=is_open fallback=|| view! { <Empty icon=LuMessagesSquare text="No conversation is open" /> }>
                {move || list.selected.get().map(|id| {
                    let tags = Signal::derive(move || list.with_selected(|hit| hit.tags.clone()).unwrap_or_default());
                    view! { <div class="tag-line"><TagEditor id tags /></div> }
                })}
                <Problem error=work.error />
                <Transcript
                    feed
                    class="roomy"
                    highlight=list.highlighter
                    notes=loose
                    reveal=cursor.revealed
                    selected=cursor.selected
                    on_select=move |position| cursor.selected.set(Some(position))
                    under=comments
                />
                <NoteForm writing list scoring />
                <div class="foot">
                    <Key keys="ArrowUp" /><Key keys="ArrowDown" /><span class="cut">"Select a message"</span>
                    <button class="row tight" on:click=move |_| untrack(|| write(true))><Key keys="c" />"Comment on it"</button>
                    <Matches cursor />
                </div>
            </Show>
        </section>
    }
}

#[component]
fn Heading(list: List) -> impl IntoView {
    let conversation = Memo::new(move |_| list.with_selected(|hit| hit.thread.conversation.clone()));
    let heading = move || {
        let conversation = conversation.get()?;
        let (_, origin) = thread::origin(&conversation.origin);
        let email = conversation.chat_user.email.clone().filter(|_| conversation.chat_user.name.is_some());
        let status = if conversation.is_open() { "Open" } else { "Closed" };
        let facts: Vec<String> = email.into_iter().chain([origin.to_string(), status.into()]).collect();
        Some(
            view! { <h2 class="row tight"><VisitorName conversation /></h2><div class="sm dim cut">{facts.join(" · ")}</div> },
        )
    };
    view! { <div class="grow">{heading}</div> }
}

#[component]
fn Matches(cursor: Cursor) -> impl IntoView {
    move || {
        let count = cursor.matches.read().len();
        (count > 0).then(|| view! {
            <span class="end">{format::number(count)}{if count == 1 { " match" } else { " matches" }}</span>
            <button class="btn icon small quiet" aria-label="Previous match" title="Previous match (Shift M)" on:click=move |_| untrack(|| cursor.jump(false))>
                <Icon icon=LuChevronUp class="s" />
            </button>
            <button class="btn icon small quiet" aria-label="Next match" title="Next match (M)" on:click=move |_| untrack(|| cursor.jump(true))>
                <Icon icon=LuChevronDown class="s" />
            </button>
        })
    }
}

/// Where the reader is in the thread.
#[derive(Clone, Copy)]
struct Cursor {
    feed: ThreadFeed,
    selected: RwSignal<Option<u32>>,
    revealed: RwSignal<Option<u32>>,
    /// The position of the message that holds each match.
    matches: Memo<Vec<u32>>,
}

impl Cursor {
    fn new(list: List, feed: ThreadFeed) -> Self {
        let (selected, revealed) = (RwSignal::new(None), RwSignal::new(Some(0)));
        let best = Memo::new(move |_| {
            (list.selected.get(), list.with_selected(|hit| hit.snippet.as_ref()?.position).flatten())
        });
        Effect::new(move || {
            selected.set(None);
            revealed.set(Some(best.get().1.unwrap_or(0)));
        });
        let matches = Memo::new(move |_| {
            let highlighter = list.highlighter.read();
            let marks = |row: &ThreadMessage| {
                vec![row.position; highlighter.marks(row.message.text(), Some(&row.message.role)).len()]
            };
            feed.thread.read().iter().flat_map(|thread| &thread.messages).flat_map(marks).collect()
        });
        Self { feed, selected, revealed, matches }
    }

    fn go(self, position: Option<u32>) {
        if position.is_some() {
            self.selected.set(position);
            self.revealed.set(position);
        }
    }

    fn step(self, by: i32) {
        let last = self.feed.thread.read().as_ref().and_then(|thread| thread.summary.message_count.checked_sub(1));
        let next = self.selected.get().map(|position| position.saturating_add_signed(by)).or(self.revealed.get());
        self.go(next.zip(last).map(|(next, last)| next.min(last)));
    }

    fn jump(self, forwards: bool) {
        let (matches, at) = (self.matches.get(), self.selected.get().or(self.revealed.get()).unwrap_or(0));
        let next = match forwards {
            true => matches.iter().find(|&&position| position > at).or(matches.first()),
            false => matches.iter().rfind(|&&position| position < at).or(matches.last()),
        };
        self.go(next.copied());
    }
}

fn forget(id: ConversationId, task: Task) {
    let request = move |dry_run| ForgetVisitor { visitor: id.to_string(), dry_run };
    task.run(request(true), move |at_stake: Forgotten| {
        let body = format!(
            "This erases their name, email address and id, and {}, from this computer for good. A sync will not bring them \
             back. AssistLoop’s own copy, and files already exported, are not touched.",
            at_stake.label()
        );
        confirm("Forget this visitor?", body, "Forget", move || task.run(request(false), |_| toast("The visitor is forgotten")));
    });
}
