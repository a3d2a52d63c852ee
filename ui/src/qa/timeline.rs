//! The requests behind the conversation on screen.

use icondata_lu::{LuActivity, LuChevronDown, LuChevronRight, LuCopy, LuRotateCcw};
use leptos::{html, prelude::*, task::spawn_local};
use model::qa::{ListChatRequests, RequestRecord, seconds};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::{Bench, verdict::Verdict};
use crate::{
    bridge::live_when,
    format,
    keys::{Command, commands},
    parts::{Empty, Icon, Key, Segmented, toast},
    system,
};

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Request,
    Response,
    Headers,
}

#[component]
pub fn Timeline(bench: Bench) -> impl IntoView {
    let visit = bench.visit;
    let chatting = Memo::new(move |_| bench.entry.read().is_none());
    let own = live_when(|_| false, move || chatting.get().then(|| ListChatRequests { id: visit.timeline() }));
    Effect::new(move || {
        visit.requested.track();
        own.reload();
    });
    let requests = Memo::new(move |_| match chatting.get() {
        true => own.value.get().unwrap_or_default(),
        false => bench.attempt.read().as_ref().map(|attempt| attempt.requests.clone()).unwrap_or_default(),
    });
    let (shows_quiet, open) = (RwSignal::new(false), RwSignal::new(None::<u32>));
    let first = Memo::new(move |_| requests.read().first().map(|request| request.sent));
    Effect::new(move || first.with(|_| open.set(None)));
    let quiet = Memo::new(move |_| requests.read().iter().filter(|request| request.response.is_none()).count());
    let shown = move || {
        requests.get().into_iter().filter(move |it| it.response.is_some() || shows_quiet.get()).collect::<Vec<_>>()
    };
    let total = move || {
        let requests = requests.read();
        let (first, last) = requests.first().zip(requests.last())?;
        let took = (last.sent.since(first.sent).as_millis() as u32).saturating_add(last.milliseconds);
        Some(format!("{} in {}", format::count(last.number, "request"), seconds(took)))
    };
    let (list, focused) = (NodeRef::<html::Div>::new(), RwSignal::new(None::<u32>));
    let step = move |by: isize| {
        let numbers: Vec<_> = shown().iter().map(|request| request.number).collect();
        let at = numbers.iter().position(|&number| Some(number) == focused.get());
        let Some(number) = numbers.get(at.map_or(0, |at| at.saturating_add_signed(by))) else { return };
        let row = list.get().and_then(|list| list.query_selector(&format!("[data-request='{number}']")).ok()?);
        row.map(|row| row.unchecked_into::<HtmlElement>().focus());
    };
    let current =
        move || requests.get().into_iter().find(|request| Some(request.number) == focused.get().or(open.get()));
    commands(
        "Requests",
        [
            Command::new("Next request", move || step(1)).key("ArrowDown").movement(),
            Command::new("Previous request", move || step(-1)).key("ArrowUp").movement(),
            Command::new("Copy as curl", move || current().into_iter().for_each(|request| copy_curl(&request.curl)))
                .key("c")
                .when(move || current().is_some()),
        ],
    );
    let part = RwSignal::new(Part::Response);
    let row = move |request: RequestRecord| {
        let (number, is_open) = (request.number, Memo::new(move |_| open.get() == Some(request.number)));
        let good = request.status.is_some_and(|status| status < 300);
        let (call, method, path) = (request.call.clone(), request.method.clone(), short_path(&request.url));
        let status = request.status.map_or_else(|| "none".into(), |status| status.to_string());
        let (took, id) = (format!("{} ms", request.milliseconds), request.request_id.clone().unwrap_or_default());
        view! {
            <button
                class="req"
                class:on=is_open
                data-request=number
                aria-expanded=move || is_open.get().to_string()
                on:focus=move |_| focused.set(Some(number))
                on:click=move |_| open.set((!is_open.get_untracked()).then_some(number))
            >
                {move || view! { <Icon icon=if is_open.get() { LuChevronDown } else { LuChevronRight } class="s dim" /> }}
                <span class="verb">{call}</span>
                <code class="cut dim"><span class="soft">{method}</span>" "{path}</code>
                <code class=if good { "ok" } else { "danger" }>{status}</code>
                <span class="r sm soft">{took}</span>
                <code class="r dim" title=id.clone()>{format!("{id:.8}")}</code>
            </button>
            {move || is_open.get().then(|| view! { <Payload request=request.clone() part /> })}
        }
    };
    view! {
        <section class="pane timeline" aria-label="Request timeline">
            <header class="head">
                <div class="grow"><h2>"Request timeline"</h2><div class="sm dim">{total}</div></div>
                <Show when=move || !chatting.get()>
                    <button class="btn" disabled=move || !bench.can_run() on:click=move |_| bench.run_selected()>
                        <Icon icon=LuRotateCcw class="s" />
                        {move || if bench.has_edits() { "Save and run" } else if bench.latest.read().is_some() { "Run again" } else { "Run" }}
                        <Key keys="r" />
                    </button>
                </Show>
            </header>
            <Show when=move || first.get().is_some() fallback=|| view! { <Empty icon=LuActivity text="Requests appear here as they are made" /> }>
                <div class="req cap" aria-hidden="true">
                    <span></span><span>"Call"</span><span>"Endpoint"</span><span>"Status"</span>
                    <span class="r">"Time"</span><span class="r">"Request ID"</span>
                </div>
                <div class="scroll" node_ref=list>
                    <For each=shown key=|request| (request.number, request.sent) children=row />
                </div>
            </Show>
            <Verdict bench />
            <div class="foot">
                <span class="row tight hints">
                    <Key keys="ArrowUp" /><Key keys="ArrowDown" /><span>"Move"</span>
                    <Key keys="Enter" /><span>"Expand"</span><Key keys="c" /><span>"Copy as curl"</span>
                </span>
                <Show when=move || quiet.get() != 0>
                    <button class="link end" on:click=move |_| shows_quiet.update(|shown| *shown = !*shown)>
                        {move || format!("{} {}", if shows_quiet.get() { "Hide" } else { "Show" }, format::count(quiet.get(), "quiet poll"))}
                    </button>
                </Show>
            </div>
        </section>
    }
}

#[component]
fn Payload(request: RequestRecord, part: RwSignal<Part>) -> impl IntoView {
    let curl = request.curl.clone();
    let text = move || match part.get() {
        Part::Request => {
            format!("{} {}\n\n{}", request.method, request.url, request.body.as_deref().map(pretty).unwrap_or_default())
        }
        Part::Response => request.response.as_deref().map_or_else(|| "The same as the one before.".into(), pretty),
        Part::Headers => request.headers.iter().map(|(name, value)| format!("{name}: {value}\n")).collect(),
    };
    let parts = vec![(Part::Request, "Request"), (Part::Response, "Response"), (Part::Headers, "Headers")];
    view! {
        <div class="payload">
            <div class="row">
                <Segmented label="Part" options=parts value=part on_change=move |new| part.set(new) />
                <span class="end sm dim cut">"API key left out"</span>
                <button class="btn" on:click=move |_| copy_curl(&curl)><Icon icon=LuCopy class="s" />"Copy as curl"</button>
            </div>
            <pre>{move || text().trim_end().to_owned()}</pre>
        </div>
    }
}

fn copy_curl(command: &str) {
    let copying = system::copy(command);
    spawn_local(async { toast(if copying.await { "Copied as curl" } else { "The clipboard could not be used" }) });
}

fn pretty(text: &str) -> String {
    serde_json::from_str::<serde_json::Value>(text).map_or_else(|_| text.into(), |json| format!("{json:#}"))
}

/// "/conversations", or the start of the last id and what follows it: "…/3f1a/messages".
fn short_path(url: &str) -> String {
    let path = url.rsplit_once("/conversations").map_or("", |(_, rest)| rest.split('?').next().unwrap_or_default());
    match path.split('/').collect::<Vec<_>>()[..] {
        [_, id] => format!("…/{id:.4}"),
        [_, .., id, last] => format!("…/{id:.4}/{last}"),
        _ => "/conversations".into(),
    }
}
