//! The one command and the one event channel between the window and the shell.
//!
//! Invariant: operations cross as JSON text, never as JavaScript values, so large integers stay exact.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    rc::Rc,
};

use js_sys::{Object, Promise, Reflect, Uint8Array};
use leptos::prelude::{document, on_cleanup, untrack};
use model::{Changed, Error, Event, Notice, Operation, Result, WorkspaceName};
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen(js_namespace = ["window", "__TAURI__", "core"])]
extern "C" {
    fn invoke(command: &str, arguments: &Object) -> Promise;

    type Channel;
    #[wasm_bindgen(constructor)]
    fn new(on_message: &JsValue) -> Channel;
}

type Listener = Rc<dyn Fn(&Event)>;

thread_local! {
    static WORKSPACE: RefCell<Option<WorkspaceName>> = RefCell::default();
    static LISTENERS: RefCell<BTreeMap<u64, Listener>> = RefCell::default();
    static MISSED_CHANGES: Cell<bool> = const { Cell::new(false) };
    static NEXT_ID: Cell<u64> = const { Cell::new(0) };
}

/// Names the workspace that later calls go to. The frame does this after the old workspace's screen has cleaned up,
/// so that what a screen saves as it goes lands in its own workspace.
pub fn enter(workspace: Option<WorkspaceName>) {
    WORKSPACE.set(workspace);
}

/// Runs an operation in the workspace on screen. It starts at once, whether or not its answer is awaited.
pub fn call<O: Operation>(operation: O) -> impl Future<Output = Result<O::Output>> {
    call_in(WORKSPACE.with_borrow(Clone::clone), operation)
}

pub fn call_in<O: Operation>(
    workspace: Option<WorkspaceName>,
    operation: O,
) -> impl Future<Output = Result<O::Output>> {
    let answer = encode(&operation).map(|input| send(workspace, O::NAME, &input));
    async { decode(&answer?.await?) }
}

pub(super) fn call_encoded(name: &str, input: &str) -> impl Future<Output = Result<Vec<u8>>> + use<> {
    send(WORKSPACE.with_borrow(Clone::clone), name, input)
}

pub(super) fn encode(operation: &impl Serialize) -> Result<String> {
    serde_json::to_string(operation).map_err(Error::invalid)
}

pub(super) fn decode<T: DeserializeOwned>(answer: &[u8]) -> Result<T> {
    serde_json::from_slice(answer).map_err(|cause| Error::failed(format!("The answer could not be read: {cause}")))
}

fn send(workspace: Option<WorkspaceName>, name: &str, input: &str) -> impl Future<Output = Result<Vec<u8>>> + use<> {
    let workspace = workspace.map(String::from).into();
    let arguments = object([("workspace", workspace), ("name", name.into()), ("input", input.into())]);
    let answer = JsFuture::from(invoke("call", &arguments));
    async {
        answer.await.map(|bytes| Uint8Array::new(&bytes).to_vec()).map_err(|refusal| {
            let text = refusal.as_string().unwrap_or_else(|| format!("{refusal:?}"));
            serde_json::from_str(&text).unwrap_or_else(|_| Error::failed(text))
        })
    }
}

fn object<const N: usize>(fields: [(&str, JsValue); N]) -> Object {
    let object = Object::new();
    for (name, value) in fields {
        _ = Reflect::set(&object, &name.into(), &value);
    }
    object
}

/// Opens the event channel. Read nothing before it is open, or a change could fall between the two.
pub async fn connect() {
    let deliver = Closure::<dyn Fn(String)>::new(|text: String| {
        let Ok(event) = serde_json::from_str::<Event>(&text) else { return };
        // A hidden window reads nothing, and catches up as it shows.
        if event.name == Changed::NAME && document().hidden() { MISSED_CHANGES.set(true) } else { pass_on(&event) }
    });
    on_visibility_change(|| {
        if MISSED_CHANGES.take() {
            pass_on(&Event::new(None, &Changed { everything: true, ..Changed::default() }));
        }
    });
    let channel = Channel::new(&deliver.into_js_value());
    _ = JsFuture::from(invoke("listen", &object([("channel", channel.into())]))).await;
}

fn pass_on(event: &Event) {
    for id in LISTENERS.with_borrow(|listeners| listeners.keys().copied().collect::<Vec<_>>()) {
        if let Some(listener) = LISTENERS.with_borrow(|listeners| listeners.get(&id).cloned()) {
            untrack(|| listener(event));
        }
    }
}

/// Calls `changed` whenever the window is hidden or shown, for as long as the page lives.
pub fn on_visibility_change(changed: impl Fn() + 'static) {
    let changed = Closure::<dyn Fn()>::new(changed).into_js_value();
    _ = document().add_event_listener_with_callback("visibilitychange", changed.unchecked_ref());
}

/// Hears one kind of notice, from the workspace on screen or from none, until the calling component is unmounted.
pub fn listen<N: Notice>(hear: impl Fn(N) + 'static) {
    listen_everywhere(move |from, notice| {
        if from.is_none() || WORKSPACE.with_borrow(|current| current.as_ref() == from) {
            hear(notice);
        }
    });
}

pub fn listen_everywhere<N: Notice>(hear: impl Fn(Option<&WorkspaceName>, N) + 'static) {
    let listener: Listener = Rc::new(move |event| {
        if let Some(notice) = event.read() {
            hear(event.workspace.as_ref(), notice);
        }
    });
    let id = NEXT_ID.replace(NEXT_ID.get() + 1);
    LISTENERS.with_borrow_mut(|listeners| listeners.insert(id, listener));
    on_cleanup(move || drop(LISTENERS.with_borrow_mut(|listeners| listeners.remove(&id))));
}
