//! The tool `app_api`.

use std::{sync::Arc, time::Instant};

use model::{
    apps::{AppCall, AppWrite, Method, Outcome},
    one_line,
};
use rmcp::{
    RoleServer,
    model::{CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, MetaObject, object},
    service::RequestContext,
};
use serde_json::json;

use super::{STATUS_KEY, Server, arguments, confirm::Consent, discovery::find};
use crate::{Answer, App, Caller, Failure, Request, Workspace};

const MAX_RECORDED_CHARS: usize = 2000;

impl Server {
    pub(super) async fn call_app(
        &self,
        mut tool_call: CallToolRequestParams,
        context: &RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, Failure> {
        self.limit.admit(Instant::now())?;
        let call: AppCall = arguments(&mut tool_call)?;
        let workspace = self.workspace(call.workspace_id.as_deref()).await?;
        let app = find(&*workspace, &call.app_id).await?;
        let request = app.contract().check(&call)?;
        let caller = self.caller(context);
        if !call.action.is_write() {
            return reply(app.call(request, &caller).await?);
        }

        let write = AppWrite {
            member: caller.member.clone(),
            client: caller.client.clone(),
            app: app.summary().name,
            method: call.action,
            target: one_line(&call.target(), MAX_RECORDED_CHARS),
            body: request.body.as_ref().map(|body| one_line(&body.text, MAX_RECORDED_CHARS)),
        };
        let consent = match call.action {
            _ if self.policy.read_only => Consent::Withheld("This server is read-only. Nothing was sent."),
            Method::Delete => self.ask(&call, &write, &tool_call, context).await,
            _ => Consent::Given,
        };
        match consent {
            Consent::Asking(question) => Ok(question.into()),
            Consent::Withheld(reason) => {
                workspace.record(write, Outcome::Refused).await?;
                Err(Failure::new(403, reason))
            }
            Consent::Given => {
                // On a task of its own, so that a client that cancels cannot leave a write half recorded.
                let sending = tokio::spawn(send(workspace, app, request, caller, write));
                reply(sending.await.map_err(Failure::no_answer)??)
            }
        }
    }
}

async fn send(
    workspace: Arc<dyn Workspace>,
    app: Arc<dyn App>,
    request: Request,
    caller: Caller,
    write: AppWrite,
) -> Result<Answer, Failure> {
    let entry = workspace.record(write, Outcome::Unanswered).await?;
    let answer = app.call(request, &caller).await?;
    // The write is done. Reporting it as failed now would invite the assistant to repeat it.
    if let Err(error) = workspace.settle(entry, Outcome::Answered(answer.status)).await {
        tracing::warn!(%error, "the outcome of an app write was not recorded");
    }
    Ok(answer)
}

fn reply(answer: Answer) -> Result<CallToolResponse, Failure> {
    if !(200..300).contains(&answer.status) {
        return Err(Failure::refusal(answer));
    }
    let text = if answer.body.is_empty() { json!({ "status": answer.status }).to_string() } else { answer.body };
    let mut result = CallToolResult::success(vec![ContentBlock::text(text)]);
    result.meta = Some(MetaObject(object(json!({ STATUS_KEY: answer.status }))));
    Ok(result.into())
}
