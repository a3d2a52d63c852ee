//! Keeps the page's theme as the preferences, or the system, say.

use leptos::prelude::*;
use model::desktop::{GetPreferences, Preferences, Theme};
use wasm_bindgen::prelude::*;

use crate::{
    app::app,
    bridge::{call, listen},
};

pub fn follow_preferences() {
    let preferences = app().preferences;
    listen(move |changed: Preferences| preferences.set(changed));
    leptos::task::spawn_local(async move { _ = call(GetPreferences).await.map(|saved| preferences.set(saved)) });

    let system_is_dark = system_is_dark();
    Effect::new(move |_| {
        let dark = match preferences.read().theme {
            Theme::System => system_is_dark.get(),
            theme => theme == Theme::Dark,
        };
        document().document_element().map(|page| page.set_attribute("data-theme", if dark { "dark" } else { "light" }))
    });
}

fn system_is_dark() -> RwSignal<bool> {
    let dark = RwSignal::new(false);
    if let Ok(Some(query)) = window().match_media("(prefers-color-scheme: dark)") {
        dark.set(query.matches());
        let changed = query.clone();
        let follow = Closure::<dyn Fn()>::new(move || dark.set(changed.matches()));
        query.set_onchange(Some(follow.into_js_value().unchecked_ref()));
    }
    dark
}
