//! A private note, or a comment on a message.

use icondata_lu::{LuLock, LuPencil, LuTrash2};
use leptos::{ev, html, prelude::*};
use model::review::{DeleteNote, EditNote, Note};

use crate::{
    app::app,
    bridge::Task,
    format,
    parts::{Icon, Problem, confirm},
};

#[component]
pub fn NoteCard(note: Note) -> impl IntoView {
    let (task, editing, id) = (Task::new(), RwSignal::new(false), note.id);
    let delete = move |_| {
        confirm("Delete this note?", "It cannot be brought back.", "Delete", move || {
            task.run(DeleteNote { note: id }, drop)
        });
    };
    let body = move || {
        if !editing.get() {
            return view! { <p dir="auto">{super::markdown::one_way(&note.text)}</p> }.into_any();
        }
        let (text, field) = (RwSignal::new(note.text.clone()), NodeRef::<html::Textarea>::new());
        field.on_load(|field| _ = field.focus());
        let save = move |event: ev::SubmitEvent| {
            event.prevent_default();
            task.run(EditNote { note: id, text: text.get_untracked() }, move |_| editing.set(false));
        };
        view! {
            <form class="col tight" on:submit=save>
                <span class="field tall"><textarea node_ref=field aria-label="The note" rows="3" dir="auto" bind:value=text></textarea></span>
                <div class="buttons">
                    <button type="button" class="btn small quiet" on:click=move |_| editing.set(false)>"Cancel"</button>
                    <button class="btn small">"Save note"</button>
                </div>
            </form>
        }
        .into_any()
    };
    view! {
        <div class="note">
            <div class="who">
                <Icon icon=LuLock class="s" />
                <b>{if note.message.is_some() { "Comment" } else { "Private note" }}</b>
                {note.criterion.map(|criterion| view! { <span class="cut">{format!("on “{criterion}”")}</span> })}
                <span class="cut">{note.author}</span>
                <span>{format::moment(note.created_at, app().now.get_untracked())}</span>
                <span class="end cut">"Only on this computer"</span>
                <button class="note-tool" aria-label="Edit this note" title="Edit this note" on:click=move |_| editing.set(true)>
                    <Icon icon=LuPencil class="s" />
                </button>
                <button class="note-tool" aria-label="Delete this note" title="Delete this note" on:click=delete>
                    <Icon icon=LuTrash2 class="s" />
                </button>
            </div>
            {body}
            <Problem error=task.error />
        </div>
    }
}
