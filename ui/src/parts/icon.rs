//! What stands in a line of text: icons, keys and code.

use leptos::prelude::*;

use crate::keys::key_label;

/// A Lucide stroke icon, 16 px; the class `s` makes it 13 and `l` 18. Without a `label`, screen readers skip it.
#[component]
pub fn Icon(
    icon: icondata_core::Icon,
    #[prop(optional)] class: &'static str,
    #[prop(optional, into)] label: Option<String>,
) -> impl IntoView {
    view! {
        <svg
            class=format!("i {class}")
            viewBox="0 0 24 24"
            role=label.is_some().then_some("img")
            aria-hidden=label.is_none().then_some("true")
            aria-label=label.clone()
            inner_html=icon.data
        ></svg>
    }
}

/// A shortcut, spelled as for [`crate::keys::Command::key`].
#[component]
pub fn Key(keys: &'static str) -> impl IntoView {
    view! { <kbd>{key_label(keys)}</kbd> }
}

/// What stands between backticks is set as code.
pub fn with_code(text: &str) -> impl IntoView + use<> {
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => part.to_owned().into_any(),
        _ => view! { <code>{part.to_owned()}</code> }.into_any(),
    };
    text.split('`').enumerate().map(part).collect_view()
}
