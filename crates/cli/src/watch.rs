//! `watch`: alerts and changes of status, a line each.

use std::collections::HashMap;

use engine::{Audience, Watch};
use model::{Alert, Changed, DeskStatus, Event, GetStatus, Result, Time, Topic};
use serde_json::{Value, json};
use tokio::sync::broadcast::error::RecvError;

use crate::{Session, terminal};

pub async fn watch(session: &Session, all: bool) -> Result<()> {
    let engine = session.engine();
    let only = if all { None } else { Some(session.context.workspace()?) };
    only.as_ref().map_or(Ok(()), |workspace| workspace.require_server())?;
    let mut events = engine.events();
    let mut printer = Printer { session, began: Time::now(), reported: HashMap::new() };
    let print = async {
        loop {
            match events.recv().await {
                Ok(event) => printer.print(event).await?,
                Err(RecvError::Lagged(_)) => {}
                Err(RecvError::Closed) => return Ok(()),
            }
        }
    };
    let watch = Watch { only: only.map(|workspace| workspace.name().clone()), audience: Audience::Terminal };
    tokio::select! {
        printed = print => printed,
        () = engine.watch(watch) => Ok(()),
        () = terminal::interrupted() => Ok(()),
    }
}

struct Printer<'a> {
    session: &'a Session,
    began: Time,
    reported: HashMap<model::WorkspaceName, Reported>,
}

#[derive(Default)]
struct Reported {
    ready: bool,
    behind: bool,
    paused: bool,
}

impl Printer<'_> {
    async fn print(&mut self, event: Event) -> Result<()> {
        let Some(workspace) = event.workspace.clone() else { return Ok(()) };
        let mut lines = Vec::new();
        let alert = event.read::<Alert>();
        // Before an alert too, so that `ready` always comes first.
        if alert.is_some() || event.read::<Changed>().is_some_and(|changed| changed.touches(Topic::Status)) {
            let status = self.session.engine().context(Some(workspace.clone())).call(GetStatus).await?;
            lines = status_lines(&status, self.began, self.reported.entry(workspace.clone()).or_default());
        }
        lines.extend(alert.as_ref().map(alert_line));
        for (mut line, text) in lines {
            line["workspace"] = json!(workspace);
            self.session.print(&line, || format!("{} {workspace}: {text}", terminal::local_time(Time::now())))?;
        }
        Ok(())
    }
}

fn status_lines(status: &DeskStatus, began: Time, reported: &mut Reported) -> Vec<(Value, String)> {
    let sync = &status.sync;
    let mut lines = Vec::new();
    if !reported.ready && sync.ready && sync.synced_at >= Some(began) {
        reported.ready = true;
        lines.push((json!({"event": "ready"}), "Watching for handoffs.".into()));
    }
    let kinds = [
        (&sync.behind, &mut reported.behind, ["behind", "caught_up"]),
        (&sync.writes_paused, &mut reported.paused, ["paused", "resumed"]),
    ];
    for (trouble, told, [began_as, ended_as]) in kinds {
        let trouble = trouble.as_ref().filter(|trouble| trouble.retry_at >= began);
        match (trouble, std::mem::replace(told, trouble.is_some())) {
            (Some(trouble), false) => lines.push((
                json!({"event": began_as, "since": trouble.since, "cause": trouble.cause.kind, "reason": trouble.cause.message}),
                format!("Now {began_as}. {}", trouble.cause),
            )),
            (None, true) => lines.push((json!({"event": ended_as}), format!("Now {}.", ended_as.replace('_', " ")))),
            _ => {}
        }
    }
    lines
}

fn alert_line(alert: &Alert) -> (Value, String) {
    match alert.threads.as_slice() {
        [thread] if !alert.summary => (
            json!({"event": thread.kind, "conversation": thread.conversation, "visitor": thread.visitor}),
            format!("{}: {} {}: {}", alert.title(), thread.conversation, thread.visitor, thread.preview),
        ),
        threads => {
            let ids: Vec<_> = threads.iter().map(|thread| thread.conversation).collect();
            (json!({"event": "summary", "conversations": ids}), alert.title())
        }
    }
}
