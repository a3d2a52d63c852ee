//! Modal dialogs. The browser's own `<dialog>` keeps focus inside and the rest of the window inert.

use std::rc::Rc;

use icondata_lu::LuX;
use leptos::{html, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

use super::Icon;
use crate::{app::app, keys::is_composing, nav};

/// A bare modal, open for as long as it is mounted. It focuses the element marked `autofocus`, else its first field,
/// and gives focus back when it goes.
#[component]
pub fn Modal(
    #[prop(into)] label: String,
    #[prop(into)] on_close: Callback<()>,
    #[prop(optional)] class: &'static str,
    /// A click outside closes it: only for a dialog in which nothing can be lost.
    #[prop(optional)]
    light_dismiss: bool,
    children: Children,
) -> impl IntoView {
    let dialog = NodeRef::<html::Dialog>::new();
    let opener = StoredValue::new_local(document().active_element().map(JsCast::unchecked_into::<HtmlElement>));
    Effect::new(move || {
        let Some(dialog) = dialog.get() else { return };
        _ = dialog.show_modal();
        let first = ["[autofocus]", "input, textarea, select"].iter().find_map(|it| dialog.query_selector(it).ok()?);
        first.map(|element| element.unchecked_into::<HtmlElement>().focus());
    });
    on_cleanup(move || {
        let Some(Some(opener)) = opener.try_get_value() else { return };
        // Once the dialog has left the page, and unless what it started has put focus elsewhere.
        queue_microtask(move || {
            if document().active_element().is_none_or(|focused| focused.tag_name() == "BODY") {
                _ = opener.focus();
            }
        });
    });
    let cancel = move |event: web_sys::Event| {
        event.prevent_default();
        on_close.run(());
    };
    // Left to the browser, the Esc that ends a composition could close the dialog, and a second Esc cannot be refused.
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Escape" && !event.default_prevented() {
            event.prevent_default();
            if !is_composing(&event) && !event.repeat() {
                on_close.run(());
            }
        }
    };
    let press = move |event: web_sys::MouseEvent| {
        if light_dismiss && event.target() == dialog.get_untracked().map(Into::into) {
            on_close.run(());
        }
    };
    view! {
        <dialog node_ref=dialog class=format!("dialog {class}") aria-label=label on:cancel=cancel on:keydown=on_key on:click=press>
            {children()}
        </dialog>
    }
}

/// A titled modal: mount it inside a `<Show>`. The class `large` widens it; a `<div class="buttons">` ends it.
#[component]
pub fn Dialog(
    #[prop(into)] title: String,
    #[prop(into)] on_close: Callback<()>,
    #[prop(optional)] class: &'static str,
    /// While it holds, Esc and the close button ask before they drop what was written.
    #[prop(optional, into)]
    unsaved: Signal<bool>,
    children: Children,
) -> impl IntoView {
    let on_close = Callback::new(move |()| match unsaved.get_untracked() {
        true => confirm_discard("What you changed here is not saved.", move || _ = on_close.try_run(())),
        false => on_close.run(()),
    });
    view! {
        <Modal label=title.clone() on_close class>
            <header>
                <h2 class="grow">{title}</h2>
                <button class="btn icon quiet" aria-label="Close" on:click=move |_| on_close.run(())>
                    <Icon icon=LuX />
                </button>
            </header>
            <div class="dialog-body">{children()}</div>
        </Modal>
    }
}

#[derive(Clone)]
struct Question {
    title: String,
    body: String,
    action: String,
    proceed: Rc<dyn Fn()>,
}

thread_local! {
    static QUESTION: ArcRwSignal<Option<Question>> = ArcRwSignal::new(None);
}

/// Asks before something that cannot be undone. `action` labels the button that calls `proceed`.
pub fn confirm(title: impl Into<String>, body: impl Into<String>, action: &str, proceed: impl Fn() + 'static) {
    let question =
        Question { title: title.into(), body: body.into(), action: action.to_owned(), proceed: Rc::new(proceed) };
    QUESTION.with(|asked| asked.set(Some(question)));
}

pub fn confirm_discard(body: &str, proceed: impl Fn() + 'static) {
    confirm("Discard your changes?", body, "Discard", proceed);
}

/// Where [`confirm`] appears. Focus starts on Cancel, so a stray Enter destroys nothing.
#[component]
pub fn Confirmation() -> impl IntoView {
    let close = || QUESTION.with(|asked| asked.set(None));
    // A click on a notification can lead away from whatever asked.
    Effect::watch(|| (nav::screen(), app().workspace.get()), move |_, _, _| close(), false);
    move || {
        let Question { title, body, action, .. } = QUESTION.with(|asked| asked.get())?;
        let proceed = move |_| {
            let question = QUESTION.with(|asked| asked.write().take());
            question.inspect(|question| (question.proceed)());
        };
        Some(view! {
            <Dialog title on_close=close>
                <p class="soft">{body}</p>
                <div class="buttons">
                    <button class="btn" autofocus on:click=move |_| close()>"Cancel"</button>
                    <button class="btn primary danger" on:click=proceed>{action}</button>
                </div>
            </Dialog>
        })
    }
}
