//! The inbox.

use leptos::prelude::*;

#[component]
pub fn InboxScreen() -> impl IntoView {
    view! { <div class="main"></div> }
}

#[component]
pub fn InboxSettings() -> impl IntoView {
    view! { <div class="main"></div> }
}
