//! The views with their counts, and the dialog that saves one.

use icondata_lu::{LuChevronDown, LuPlus, LuSearch};
use leptos::{ev, prelude::*};
use model::{
    inbox::{DeleteSavedView, PutSavedView, SavedView},
    search::CountThreads,
};

use super::{
    state::{Asking, Inbox},
    views::{Group, Listed, OUTBOX},
};
use crate::{
    app::app,
    bridge::{Task, call, live},
    format,
    parts::{Dialog, Icon, Key, Menu, MenuItem, Problem, TextField, undo_toast},
};

fn new_view(inbox: Inbox) {
    inbox.asking.set(Some(Asking::NewView(SavedView::default())));
}

#[component]
pub fn Sidebar(inbox: Inbox) -> impl IntoView {
    let listed = Memo::new(move |_| inbox.views.listed(&inbox.query.read()));
    let group = move |group: Group| {
        let views = move || listed.get().into_iter().filter(move |view| view.group == group);
        view! { <For each=views key=Listed::clone children=move |view| link(inbox, view) /> }
    };
    view! {
        <section class="pane side views" aria-label="Inbox views">
            <header class="head">
                <h1 class="grow">"Inbox"</h1>
                <button class="btn icon quiet views-search" aria-label="Search" title="Search" on:click=move |_| inbox.focus_search()>
                    <Icon icon=LuSearch />
                </button>
            </header>
            <nav class="scroll" aria-label="Views">
                {group(Group::Fixed)}
                <div class="label">"Saved views"</div>
                {group(Group::Saved)}
                <button class="view" on:click=move |_| new_view(inbox)><Icon icon=LuPlus /><span class="dim">"New view"</span></button>
                <div class="views-passing">{group(Group::Passing)}</div>
            </nav>
            <div class="foot"><Key keys="j" /><Key keys="k" />"Move"<span class="end"></span><Key keys="?" />"Keys"</div>
        </section>
    }
}

fn link(inbox: Inbox, listed: Listed) -> impl IntoView {
    let (icon, SavedView { name, query }) = (listed.icon(), listed.view);
    let query = StoredValue::new(query);
    let current = Memo::new(move |_| inbox.name.read().is_some() && *inbox.query.read() == *query.read_value());
    let count = Memo::new(move |_| inbox.views.count(&query.read_value()));
    let stuck = Memo::new(move |_| {
        let counts = (*query.read_value() == OUTBOX).then(|| app().status.read().outbox);
        counts.is_some_and(|counts| counts.stuck() > 0)
    });
    view! {
        <button class="view" class:on=current aria-current=move || current.get().then_some("true") on:click=move |_| inbox.show_view(&query.get_value())>
            <Icon icon />
            <span class="cut">{name}</span>
            <span class="num" class:stuck=stuck>{move || count.get().map(format::number)}</span>
        </button>
    }
}

/// The views, for a window too narrow for the sidebar.
#[component]
pub fn ViewMenu(inbox: Inbox) -> impl IntoView {
    let item = move |listed: Listed| {
        let (icon, SavedView { name, query }) = (listed.icon(), listed.view);
        let (count, checked) = (inbox.views.count(&query).map(format::number), *inbox.query.read() == query);
        view! {
            <MenuItem on_select=move || inbox.show_view(&query) icon checked>
                <span class="cut grow">{name}</span><span class="num dim">{count}</span>
            </MenuItem>
        }
    };
    let button =
        move || view! { <span class="cut">{move || inbox.name.get()}</span><Icon icon=LuChevronDown class="s dim" /> };
    view! {
        <Menu label=move || format!("View: {}", inbox.name.get().unwrap_or_default()) button class="view-menu">
            {untrack(|| inbox.views.listed(&inbox.query.read()).into_iter().map(item).collect_view())}
            <hr />
            <MenuItem on_select=move || inbox.focus_search() icon=LuSearch keys="/">"Search"</MenuItem>
            <MenuItem on_select=move || new_view(inbox) icon=LuPlus>"New view"</MenuItem>
        </Menu>
    }
}

/// Saves a query under a name. `on_saved` is given the query.
#[component]
pub fn ViewDialog(
    view: SavedView,
    #[prop(optional)] editing: bool,
    #[prop(into)] on_close: Callback<()>,
    #[prop(optional, into)] on_saved: Option<Callback<(String,)>>,
) -> impl IntoView {
    let (task, name, query) = (Task::new(), RwSignal::new(view.name.clone()), RwSignal::new(view.query.clone()));
    let before = StoredValue::new(view);
    let count = live(&[], move || CountThreads { queries: vec![query.get()] });
    let found = move || Some(format!("{} now", format::count(*count.value.read().as_ref()?.first()?, "conversation")));
    let save = move |event: ev::SubmitEvent| {
        event.prevent_default();
        let view = SavedView { name: name.get_untracked(), query: query.get_untracked() };
        task.run(PutSavedView { view, replaces: editing.then(|| before.get_value().name) }, move |view| {
            on_saved.inspect(|saved| saved.run((view.query,)));
            on_close.run(());
        });
    };
    let delete = move |_| {
        let view = before.get_value();
        task.run(DeleteSavedView { name: view.name.clone() }, move |()| {
            let text = format!("Deleted the view “{}”", view.name);
            undo_toast(text, move || drop(call(PutSavedView { view: view.clone(), replaces: None })));
            on_close.run(());
        });
    };
    view! {
        <Dialog title=if editing { "Edit view" } else { "New view" } on_close>
            <form class="col" on:submit=save>
                <TextField label="Name" value=name />
                <TextField label="Query" value=query hint="Words and filters, such as refund is:open origin:email tag:billing after:7d" />
                <Problem error=task.error />
                <div class="buttons">
                    <span class="grow sm dim" role="status">{found}</span>
                    {editing.then(|| view! { <button type="button" class="btn danger" on:click=delete>"Delete view"</button> })}
                    <button class="btn primary">"Save view"</button>
                </div>
            </form>
        </Dialog>
    }
}
