//! App calls filled from a visitor: pinned look-ups, and results for pending actions.

use std::time::Duration;

use model::{
    Conversation, ConversationId, Error, Result, Time,
    apps::{
        AppAnswer, AppCall, AppSource, CallApp, FetchActionResult, FindApp, GetLookups, ListPins, Lookup, LookupAnswer,
        Method, Pin, PinId, PinLookup, Records, RefreshLookup, Unpin, action_result,
    },
    one_line,
};
use serde_json::{Map, Value};
use store::Db;

use super::checked_name;
use crate::{Context, Handle};

/// Going back to a thread within this time asks the app nothing.
const FRESH_FOR: Duration = Duration::from_secs(60);
const MAX_PINS: usize = 20;
/// How the platform's own 404s begin. They mean that the pin is broken, not that the visitor has no record.
const BROKEN_PIN: [&str; 2] = ["HTTP 404: App not found.", "HTTP 404: No operation of this app"];

impl Handle for PinLookup {
    async fn handle(self, context: &Context) -> Result<PinId> {
        let lookup = Self { title: checked_name(&self.title, "a look-up")?, ..self };
        let pins = context.call(ListPins).await?;
        if pins.len() >= MAX_PINS {
            return Err(Error::invalid(format!("{MAX_PINS} look-ups are pinned already. Unpin one first.")));
        }
        let detail =
            context.call(model::apps::DescribeApp { source: lookup.source.clone(), app: lookup.app.clone() }).await?;
        let call = AppCall::new(Method::Get, lookup.app.clone(), &lookup.target.example());
        if !::apps::lists(&detail.operations, &call) {
            return Err(Error::invalid(format!("{} has no GET that matches {}.", detail.app.name, lookup.target)));
        }
        context.write(move |tx| tx.add_pin(&lookup)).await
    }
}

impl Handle for ListPins {
    async fn handle(self, context: &Context) -> Result<Vec<Pin>> {
        context.read(|db| db.pins()).await
    }
}

impl Handle for Unpin {
    async fn handle(self, context: &Context) -> Result<()> {
        find(context, self.pin).await?;
        context.write(move |tx| tx.unpin_where(|pin| pin.id == self.pin)).await
    }
}

async fn find(context: &Context, id: PinId) -> Result<PinLookup> {
    let pin = context.call(ListPins).await?.into_iter().find(|pin| pin.id == id);
    Ok(pin.ok_or_else(|| Error::not_found(format!("There is no pin {}.", id.0)))?.lookup)
}

fn conversation(db: &Db<'_>, id: ConversationId) -> store::Result<Conversation> {
    Ok(db.summary(id)?.ok_or_else(|| Error::unknown_thread(id))?.conversation)
}

impl Handle for GetLookups {
    async fn handle(self, context: &Context) -> Result<Vec<Lookup>> {
        let read = move |db: &Db<'_>| {
            let conversation = conversation(db, self.conversation)?;
            let lookup = |Pin { id, lookup }: Pin| {
                let target = lookup.target.fill(&conversation);
                let answer =
                    target.as_ref().map_or(Ok(None), |target| db.lookup_answer(conversation.id, id, target))?;
                Ok(Lookup {
                    pin: id,
                    title: lookup.title,
                    unverified: lookup.target.trusts_the_visitor() && !conversation.chat_user.identity_verified,
                    due: target.is_ok()
                        && answer.as_ref().is_none_or(|answer| Time::now().since(answer.fetched_at) > FRESH_FOR),
                    skipped: target.err().map(|cause| cause.message),
                    answer,
                })
            };
            db.pins()?.into_iter().map(lookup).collect()
        };
        context.read(read).await
    }
}

impl Handle for RefreshLookup {
    async fn handle(self, context: &Context) -> Result<()> {
        let Self { conversation: id, pin } = self;
        let PinLookup { source, app, target: template, .. } = find(context, pin).await?;
        let target = template.fill(&context.read(move |db| conversation(db, id)).await?)?;
        let answer = send(context, source, AppCall::new(Method::Get, app, &target)).await?;
        let has_no_record =
            answer.status == Some(404) && !BROKEN_PIN.iter().any(|start| answer.text.starts_with(start));
        let records =
            if has_no_record || answer.status == Some(204) { Records::default() } else { Records::of(&value(answer)?) };
        let answer = LookupAnswer { fetched_at: Time::now(), records };
        context
            .write(move |tx| match template.fill(&conversation(tx, id)?) {
                // The visitor may have been forgotten while the app was answering.
                Ok(still) if still == target => tx.put_lookup_answer(id, pin, &target, &answer),
                _ => Ok(()),
            })
            .await
    }
}

impl Handle for FetchActionResult {
    async fn handle(self, context: &Context) -> Result<Vec<Map<String, Value>>> {
        let request = self.request;
        if request.method == Method::Delete {
            return Err(Error::invalid("An action cannot be answered with a DELETE."));
        }
        let source = AppSource { server: request.server, workspace_id: request.workspace_id };
        let app = context.call(FindApp { source: source.clone(), app: request.app }).await?;
        // A scenario that ran scenarios need never end, and one that wrote to the Inbox would reach real customers.
        if source.server.is_none() && request.method.is_write() && super::registry::is_built_in(&app.name) {
            return Err(Error::invalid(format!("An action cannot be answered with a write to {}.", app.name)));
        }
        let target = request.path.fill(&self.conversation)?;
        let call = AppCall { body: request.body, ..AppCall::new(request.method, app.app_id, &target) };
        value(send(context, source, call).await?).map(action_result)
    }
}

async fn send(context: &Context, source: AppSource, call: AppCall) -> Result<AppAnswer> {
    let call = AppCall { workspace_id: source.workspace_id, ..call };
    context.call(CallApp { server: source.server, call, confirmed: false }).await
}

fn value(answer: AppAnswer) -> Result<Value> {
    if answer.ok {
        Ok(answer.data.unwrap_or(answer.text.into()))
    } else {
        Err(Error::failed(one_line(&answer.text, 400)))
    }
}
