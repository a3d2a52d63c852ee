//! A button that opens a list of actions, by mouse or by keyboard.

use icondata_lu::LuCheck;
use leptos::{ev, html, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent, Node};

use super::{Icon, Key};

const GAP: f64 = 4.0;

/// `button` is what the button shows and `label` its name. The children are [`MenuItem`]s, `<hr/>`s and `.label`s.
/// Pass `open` to open it from a shortcut too.
#[component]
pub fn Menu(
    #[prop(into)] label: TextProp,
    #[prop(into)] button: ViewFnOnce,
    #[prop(default = "btn")] class: &'static str,
    #[prop(optional)] open: RwSignal<bool>,
    children: ChildrenFn,
) -> impl IntoView {
    let anchor = NodeRef::<html::Button>::new();
    let name = move || label.get();
    let list_name = name.clone();
    view! {
        <span class="menu-anchor">
            <button
                type="button"
                node_ref=anchor
                class=class
                aria-label=name
                aria-haspopup="menu"
                aria-expanded=move || open.get().to_string()
                on:click=move |_| open.update(|open| *open = !*open)
            >
                {button.run()}
            </button>
            {move || {
                let children = children.clone();
                open.get().then(|| view! { <Popup label=untrack(&list_name).to_string() anchor open>{children()}</Popup> })
            }}
        </span>
    }
}

#[component]
fn Popup(label: String, anchor: NodeRef<html::Button>, open: RwSignal<bool>, children: Children) -> impl IntoView {
    let list = NodeRef::<html::Div>::new();
    let close = move || {
        anchor.get_untracked().map(|button| button.focus());
        open.set(false);
    };
    Effect::new(move || {
        if let (Some(list), Some(anchor)) = (list.get(), anchor.get()) {
            place(&list, &anchor);
            _ = items(&list).first().unwrap_or(&list).focus();
        }
    });
    let outside = window_event_listener(ev::mousedown, move |event| {
        let target = event.target().and_then(|target| target.dyn_into::<Node>().ok());
        let whole = list.get_untracked().and_then(|list| list.parent_node());
        if !whole.is_some_and(|whole| whole.contains(target.as_ref())) {
            open.set(false);
        }
    });
    on_cleanup(move || outside.remove());
    let on_key = move |event: KeyboardEvent| {
        match &*event.key() {
            "Escape" | "Tab" => close(),
            key if list.get_untracked().is_some_and(|list| move_focus(&list, key)) => {}
            _ => return,
        }
        event.prevent_default();
    };
    let on_click = move |event: ev::MouseEvent| {
        if matches!(event_target::<Element>(&event).closest(".menu-item"), Ok(Some(_))) && !open.is_disposed() {
            // The item may have moved focus on purpose.
            let still_inside = list.get_untracked().is_some_and(|list| list.matches(":focus-within").unwrap_or(false));
            if still_inside { close() } else { open.set(false) }
        }
    };
    view! {
        <div node_ref=list class="menu" role="menu" tabindex="-1" aria-label=label on:keydown=on_key on:click=on_click>
            {children()}
        </div>
    }
}

/// Puts the list under its button, or over it where there is more room, and always inside the window.
fn place(list: &HtmlElement, anchor: &HtmlElement) {
    let Some(page) = document().document_element() else { return };
    let (width, height) = (f64::from(page.client_width()), f64::from(page.client_height()));
    let (button, own) = (anchor.get_bounding_client_rect(), list.get_bounding_client_rect());
    let left = if button.left() + own.width() + GAP > width { button.right() - own.width() } else { button.left() };
    let (below, above) = (height - button.bottom(), button.top());
    let (edge, offset, room) = if own.height() + 2.0 * GAP <= below || below >= above {
        ("top", button.bottom(), below)
    } else {
        ("bottom", height - button.top(), above)
    };
    let style = format!("left: {}px; {edge}: {}px; max-height: {}px", left.max(GAP), offset + GAP, room - 2.0 * GAP);
    _ = list.set_attribute("style", &style);
}

fn items(list: &HtmlElement) -> Vec<HtmlElement> {
    let Ok(found) = list.query_selector_all(".menu-item:enabled") else { return Vec::new() };
    (0..found.length()).filter_map(|index| found.item(index)).map(JsCast::unchecked_into).collect()
}

fn move_focus(list: &HtmlElement, key: &str) -> bool {
    let items = items(list);
    let Some(last) = items.len().checked_sub(1) else { return false };
    let focused = document().active_element();
    let at = items.iter().position(|item| Some(&**item) == focused.as_ref());
    let next = match key {
        "ArrowDown" => at.filter(|&at| at < last).map_or(0, |at| at + 1),
        "ArrowUp" => at.and_then(|at| at.checked_sub(1)).unwrap_or(last),
        "Home" => 0,
        "End" => last,
        _ => return false,
    };
    items[next].focus().is_ok()
}

/// One action of a [`Menu`]. With `checked` it is one of several choices.
#[component]
pub fn MenuItem(
    #[prop(into)] on_select: Callback<()>,
    #[prop(optional)] icon: Option<icondata_core::Icon>,
    #[prop(optional)] keys: Option<&'static str>,
    #[prop(optional)] checked: Option<bool>,
    #[prop(optional)] danger: bool,
    #[prop(optional)] disabled: bool,
    children: Children,
) -> impl IntoView {
    view! {
        <button
            type="button"
            class="menu-item"
            class:danger=danger
            role=if checked.is_some() { "menuitemradio" } else { "menuitem" }
            aria-checked=checked.map(|checked| checked.to_string())
            tabindex="-1"
            disabled=disabled
            on:click=move |_| on_select.run(())
        >
            {icon.map(|icon| view! { <Icon icon /> })}
            <span class="row grow cut">{children()}</span>
            {keys.map(|keys| view! { <Key keys /> })}
            {(checked == Some(true)).then(|| view! { <Icon icon=LuCheck /> })}
        </button>
    }
}
