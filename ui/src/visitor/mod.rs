//! The visitor preview.

use leptos::prelude::*;

#[component]
pub fn Preview() -> impl IntoView {
    view! { <div class="main"></div> }
}
