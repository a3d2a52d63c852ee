//! The QA lab.

use leptos::prelude::*;

#[component]
pub fn QaScreen() -> impl IntoView {
    view! { <div class="main"></div> }
}
