//! Apps.

use leptos::prelude::*;

#[component]
pub fn AppsScreen() -> impl IntoView {
    view! { <div class="main"></div> }
}

#[component]
pub fn AssistantSettings() -> impl IntoView {
    view! { <div class="main"></div> }
}
