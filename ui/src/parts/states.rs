//! What a pane shows instead of, or beside, its content: empty, loading, failed, in progress.

use std::time::Duration;

use icondata_lu::{LuCheck, LuCircleAlert, LuCopy};
use leptos::{prelude::*, task::spawn_local};
use model::{Error, Progress};

use super::Icon;
use crate::{bridge::Task, format, system};

/// One icon, one sentence, and as children at most one action.
#[component]
pub fn Empty(
    icon: icondata_core::Icon,
    #[prop(into)] text: TextProp,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    view! {
        <div class="empty">
            <Icon icon />
            <p>{move || text.get()}</p>
            {children.map(|children| children())}
        </div>
    }
}

/// Still bars in the shape of rows. They appear only after 200 ms, so a quick load shows nothing.
#[component]
pub fn Skeleton(#[prop(default = 8)] rows: usize) -> impl IntoView {
    view! {
        <div class="skeleton" role="status" aria-label="Loading">
            {(0..rows).map(|_| view! { <div><i></i><i></i></div> }).collect_view()}
        </div>
    }
}

/// A failure, in place, with its request id to copy. Shows nothing while there is none.
#[component]
pub fn Problem(
    #[prop(into)] error: Signal<Option<Error>>,
    #[prop(optional, into)] on_retry: Option<Callback<()>>,
) -> impl IntoView {
    move || {
        let error = error.get()?;
        let request = error.request_id.map(|id| view! { <RequestId id /> });
        let retry = on_retry.map(|retry| {
            view! { <button type="button" class="btn small" on:click=move |_| retry.run(())>"Try again"</button> }
        });
        Some(view! {
            <div class="problem" role="alert">
                <Icon icon=LuCircleAlert />
                <div class="grow"><p>{error.message}</p>{request}</div>
                {retry}
            </div>
        })
    }
}

#[component]
pub fn RequestId(id: String) -> impl IntoView {
    view! {
        <div class="row tight">
            "Request ID"
            <code class="cut">{id.clone()}</code>
            <CopyButton text=id label="Copy the request ID" />
        </div>
    }
}

/// An icon button that copies `text`, and shows a tick once it has.
#[component]
pub fn CopyButton(#[prop(into)] text: Signal<String>, #[prop(into)] label: String) -> impl IntoView {
    let copied = RwSignal::new(false);
    let copy = move |_| {
        let copying = system::copy(&text.get_untracked());
        spawn_local(async move {
            copied.try_set(copying.await);
            set_timeout(move || _ = copied.try_set(false), Duration::from_millis(1500));
        });
    };
    view! {
        <button type="button" class="btn icon small quiet" title=label.clone() aria-label=label on:click=copy>
            {move || view! { <Icon icon=if copied.get() { LuCheck } else { LuCopy } class="s" /> }}
        </button>
        <span class="sr-only" role="status">{move || copied.get().then_some("Copied")}</span>
    }
}

/// How far a long job has come. A `total` of 0 means that it is not known.
#[component]
pub fn ProgressBar(
    #[prop(into)] label: TextProp,
    #[prop(into)] done: Signal<u64>,
    #[prop(into)] total: Signal<u64>,
    #[prop(optional, into)] on_cancel: Option<Callback<()>>,
) -> impl IntoView {
    let percent = move || (done.get() * 100).checked_div(total.get()).map(|percent| percent.min(100));
    let count = move || match (done.get(), total.get()) {
        (0, 0) => String::new(),
        (done, 0) => format::number(done),
        (done, total) => format!("{} of {}", format::number(done), format::number(total)),
    };
    let label = move || label.get();
    view! {
        <div class="progress">
            <span class="cut">{label.clone()}</span>
            <span class="meter" role="progressbar" aria-label=label aria-valuenow=percent>
                <i style:width=move || format!("{}%", percent().unwrap_or(0))></i>
            </span>
            <span class="num dim">{count}</span>
            {on_cancel.map(|cancel| {
                view! { <button type="button" class="btn small" on:click=move |_| cancel.run(())>"Cancel"</button> }
            })}
        </div>
    }
}

/// A task's progress with a Cancel button while it runs, and its failure afterwards.
#[component]
pub fn TaskStatus(task: Task, #[prop(into)] label: String) -> impl IntoView {
    let figure =
        move |read: fn(&Progress) -> u64| Signal::derive(move || task.progress.read().as_ref().map_or(0, read));
    let (done, total) = (figure(|report| report.done), figure(|report| report.total.unwrap_or(0)));
    let label = TextProp::from(move || match task.progress.read().as_ref().and_then(|report| report.seconds_left) {
        Some(seconds) => format!("{label} · about {} left", format::duration(Duration::from_secs(seconds))),
        None => label.clone(),
    });
    view! {
        <Show when=move || task.busy.get()>
            <ProgressBar label=label.clone() done total on_cancel=move || task.cancel() />
        </Show>
        <Problem error=task.error />
    }
}
