//! Data and health.

use leptos::prelude::*;

#[component]
pub fn UpkeepPanel() -> impl IntoView {
    view! { <div class="main"></div> }
}
