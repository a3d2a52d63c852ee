//! Loopdesk's window: a frame, and one screen at a time inside it.
//!
//! Invariant: the window holds no rule and no secret. It shows what operations answer, and asks for more.

mod app;
mod apps;
mod bridge;
mod connect;
mod format;
mod frame;
mod inbox;
mod keys;
mod nav;
mod parts;
mod qa;
mod reports;
mod review;
mod settings;
mod system;
mod thread;
mod topics;
mod unfinished;
mod visitor;

#[wasm_bindgen::prelude::wasm_bindgen]
extern "C" {
    /// Defined in `boot.js`.
    #[wasm_bindgen(js_name = showCrash)]
    fn show_crash(message: &str);
}

fn main() {
    std::panic::set_hook(Box::new(|panic| show_crash(&panic.to_string())));
    wasm_bindgen_futures::spawn_local(async {
        bridge::connect().await;
        leptos::mount::mount_to_body(frame::Root);
    });
}
