//! The sandbox's switches.

use leptos::prelude::*;

#[component]
pub fn SandboxPanel() -> impl IntoView {
    view! { <div class="main"></div> }
}
