//! Reports.

use leptos::prelude::*;

#[component]
pub fn ReportsScreen() -> impl IntoView {
    view! { <div class="main"></div> }
}
