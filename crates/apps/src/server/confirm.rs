//! Asking the user, through their client, before a DELETE.
//!
//! Up to 2025-11-25 the server sends the question and waits. From 2026-07-28 it returns the question, and the client
//! repeats the call with the answer.
//!
//! Invariant: an answer counts once, and only for the very call and member that it was asked about.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use model::apps::{AppCall, AppWrite};
use parking_lot::Mutex;
use rmcp::{
    RoleServer,
    model::{
        CallToolRequestParams, ElicitRequest, ElicitRequestParams, ElicitResult, ElicitationAction, ElicitationSchema,
        InputRequest, InputRequiredResult, ProtocolVersion,
    },
    service::RequestContext,
};
use serde::Deserialize;

use super::Server;

const TIME_TO_ANSWER: Duration = Duration::from_secs(600);
const CONFIRM: &str = "confirm";

pub(super) enum Consent {
    Given,
    Withheld(&'static str),
    Asking(InputRequiredResult),
}

/// Questions that are out, by the handle that their answer must bring back.
#[derive(Default)]
pub(super) struct Questions(Mutex<HashMap<String, Question>>);

struct Question {
    call: AppCall,
    member: String,
    asked_at: Instant,
}

impl Questions {
    fn open(&self, call: &AppCall, member: &str) -> String {
        let handle = crate::random_token();
        let mut questions = self.0.lock();
        questions.retain(|_, question| question.asked_at.elapsed() < TIME_TO_ANSWER);
        questions
            .insert(handle.clone(), Question { call: call.clone(), member: member.into(), asked_at: Instant::now() });
        handle
    }

    fn close(&self, handle: &str, call: &AppCall, member: &str) -> bool {
        let question = self.0.lock().remove(handle);
        question.is_some_and(|asked| {
            asked.call == *call && asked.member == member && asked.asked_at.elapsed() < TIME_TO_ANSWER
        })
    }
}

impl Server {
    pub(super) async fn ask(
        &self,
        call: &AppCall,
        write: &AppWrite,
        tool_call: &CallToolRequestParams,
        context: &RequestContext<RoleServer>,
    ) -> Consent {
        let elicitation = context.client_capabilities().and_then(|client| client.elicitation);
        if !elicitation.is_some_and(|modes| modes.supports_form()) {
            return match self.policy.allow_delete {
                true => Consent::Given,
                false => Consent::Withheld(
                    "A DELETE needs the user's confirmation, and this client cannot ask for it. Nothing was deleted. \
                     The user can delete it in Loopdesk, or start the server with --allow-delete.",
                ),
            };
        }
        let question = question(call, write);
        let is_stateless = context
            .protocol_version()
            .is_some_and(|version| version.as_str() >= ProtocolVersion::V_2026_07_28.as_str());
        let answer = if !is_stateless {
            let asking = context.peer.create_elicitation_with_timeout(question, Some(TIME_TO_ANSWER));
            context.ct.run_until_cancelled(asking).await.and_then(Result::ok)
        } else if tool_call
            .request_state
            .as_ref()
            .is_some_and(|handle| self.questions.close(handle, call, &write.member))
        {
            tool_call.input_responses.as_ref().and_then(|answers| ElicitResult::deserialize(answers.get(CONFIRM)?).ok())
        } else {
            let requests = [(CONFIRM.into(), InputRequest::Elicitation(ElicitRequest::new(question)))];
            let handle = self.questions.open(call, &write.member);
            return Consent::Asking(InputRequiredResult::new(Some(requests.into()), Some(handle)));
        };
        match answer {
            Some(ElicitResult { action: ElicitationAction::Accept, content: Some(form), .. })
                if form[CONFIRM] == true =>
            {
                Consent::Given
            }
            _ => Consent::Withheld("The user did not confirm this DELETE. Nothing was deleted."),
        }
    }
}

fn question(call: &AppCall, write: &AppWrite) -> ElicitRequestParams {
    let AppWrite { app, target, body, .. } = write;
    let workspace = call.workspace_id.as_ref().map(|id| format!(" in workspace {id}")).unwrap_or_default();
    let body = body.as_ref().map(|body| format!(" with {body}")).unwrap_or_default();
    ElicitRequestParams::FormElicitationParams {
        meta: None,
        message: format!(
            "Let the assistant delete from {app}{workspace}? This cannot be undone.\n\nDELETE {target}{body}"
        ),
        requested_schema: ElicitationSchema::builder()
            .required_bool_with(CONFIRM, |field| field.title("Yes, delete it"))
            .build_unchecked(),
    }
}
