//! Search and review.

use leptos::prelude::*;

#[component]
pub fn ReviewScreen() -> impl IntoView {
    view! { <div class="main"></div> }
}
