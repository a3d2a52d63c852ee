//! The dock: details and the visitor preview. In a narrow window it is closed, and opens over the thread.

use icondata_lu::LuPanelRight;
use leptos::{ev, prelude::*};
use model::Source;

use super::{details::Details, state::Inbox};
use crate::{
    app::{app, kept},
    bridge::set_if_changed,
    keys::{Command, commands},
    parts::Icon,
    topics::EarlierAnswers,
    visitor::Preview,
};

/// As in the style sheet.
const WIDE: &str = "(min-width: 1360px)";

#[derive(Clone, Copy, PartialEq)]
pub enum Tab {
    Details,
    Preview,
}

impl Tab {
    pub fn is_offered(self) -> bool {
        self == Self::Details || app().source() != Some(Source::Archive)
    }
}

struct Choice {
    tab: Tab,
    beside: bool,
    over: bool,
}

impl Default for Choice {
    fn default() -> Self {
        let tab = if app().source() == Some(Source::Sandbox) { Tab::Preview } else { Tab::Details };
        Self { tab, beside: true, over: false }
    }
}

#[derive(Clone, Copy)]
pub struct DockState {
    choice: RwSignal<Choice>,
    wide: RwSignal<bool>,
    pub open: Memo<bool>,
}

impl DockState {
    pub fn new() -> Self {
        let is_wide = || window().match_media(WIDE).ok().flatten().is_none_or(|query| query.matches());
        let (choice, wide) = (kept::<Choice>(), RwSignal::new(is_wide()));
        let resized = window_event_listener(ev::resize, move |_| set_if_changed(wide, is_wide()));
        on_cleanup(move || resized.remove());
        Self {
            choice,
            wide,
            open: Memo::new(move |_| if wide.get() { choice.read().beside } else { choice.read().over }),
        }
    }

    pub fn set_open(self, open: bool) {
        self.choice
            .update(|choice| *if self.wide.get_untracked() { &mut choice.beside } else { &mut choice.over } = open);
    }

    /// Closes the dock if it lies over the thread.
    pub fn give_way(self) {
        self.choice.maybe_update(|choice| std::mem::take(&mut choice.over));
    }

    /// Shows a tab, or closes the dock if it is already showing.
    pub fn toggle(self, tab: Tab) {
        let showing = self.open.get_untracked() && self.choice.read_untracked().tab == tab;
        self.choice.update(|choice| choice.tab = tab);
        self.set_open(!showing);
    }
}

#[component]
pub fn Dock(inbox: Inbox) -> impl IntoView {
    let dock = inbox.dock;
    let may_reply = Signal::derive(move || inbox.blocked().is_none());
    let answers =
        EarlierAnswers::new(inbox.selected, may_reply, Callback::new(move |text: String| inbox.add_to_reply(&text)));
    let covers = move || dock.open.get() && !dock.wide.get() && !inbox.picks.any.get();
    commands("Conversation", [Command::new("Hide the dock", move || dock.give_way()).key("Escape").when(covers)]);
    let showing = Memo::new(move |_| dock.choice.read().tab);
    let tab = move |tab: Tab, name: &'static str| {
        let on = move || showing.get() == tab;
        tab.is_offered().then(|| {
            view! { <button class:on=on aria-pressed=move || on().to_string() on:click=move |_| dock.choice.update(|it| it.tab = tab)>{name}</button> }
        })
    };
    view! {
        <Show when=move || dock.open.get()>
            <aside class="pane side dock" aria-label="Dock">
                <header class="head">
                    <div class="tabs grow">{tab(Tab::Details, "Details")}{tab(Tab::Preview, "Visitor preview")}</div>
                    <button class="btn icon quiet" aria-label="Hide dock" title="Hide dock" on:click=move |_| dock.set_open(false)>
                        <Icon icon=LuPanelRight />
                    </button>
                </header>
                {move || match showing.get() {
                    Tab::Details => view! { <Details inbox answers /> }.into_any(),
                    Tab::Preview => view! { <Preview thread=inbox.selected /> }.into_any(),
                }}
            </aside>
        </Show>
    }
}
