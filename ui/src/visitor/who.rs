//! What the preview asks before a chat begins: who the visitor is, and whether to go on with an open conversation.

use leptos::{ev::SubmitEvent, prelude::*};
use model::{
    ConversationId, Error, Secret, Source,
    qa::{Identity, SetIdentitySecret, Visitor},
};

use super::{Visit, visit::Question};
use crate::{
    app::app,
    bridge::Task,
    parts::{Dialog, Problem, Segmented, TextField},
};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Anonymous,
    Known,
    Verified,
}

#[component]
pub fn Questions(visit: Visit) -> impl IntoView {
    move || {
        Some(match visit.question.get()? {
            Question::Resume { conversation, started_here, conflict } => {
                view! { <Resume visit conversation started_here conflict /> }.into_any()
            }
            question => view! { <Who visit question /> }.into_any(),
        })
    }
}

#[component]
fn Resume(visit: Visit, conversation: ConversationId, started_here: bool, conflict: bool) -> impl IntoView {
    let close = move || visit.question.set(None);
    let (text, action) = match started_here {
        true => ("It was started from this preview. You can go on with it.", "Resume"),
        false => (
            "It was not started on this computer, so it may be a real customer’s. \
             What you write will appear as theirs, and the agent will answer them.",
            "Resume anyway",
        ),
    };
    view! {
        <Dialog title=if conflict { "This visitor already has an open chat" } else { "Write in this visitor’s chat?" } on_close=close>
            <p class="soft">{text}</p>
            <div class="buttons">
                <button class="btn" autofocus on:click=move |_| close()>"Cancel"</button>
                <button class="btn primary" class:danger=!started_here on:click=move |_| visit.resume(conversation)>{action}</button>
            </div>
        </Dialog>
    }
}

#[component]
fn Who(visit: Visit, question: Question) -> impl IntoView {
    let known = visit.visitor.get_untracked();
    let kind = RwSignal::new(match known {
        _ if question != Question::Who => Kind::Verified,
        Visitor { identity: Some(_), .. } => Kind::Verified,
        Visitor { id: Some(_), .. } => Kind::Known,
        _ => Kind::Anonymous,
    });
    let token = RwSignal::new(known.identity.unwrap_or(Identity::Valid));
    let claims = (!known.claims.is_empty()).then(|| serde_json::Value::from(known.claims).to_string());
    let [id, name, email, claims, secret] =
        [known.id, known.name, known.email, claims, None].map(|text| RwSignal::new(text.unwrap_or_default()));
    let takes_secret = app().source() != Some(Source::Sandbox);
    let task = Task::new();
    let given = |text: RwSignal<String>| Some(text.get_untracked()).filter(|text| !text.trim().is_empty());
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let visitor = match kind.get_untracked() {
            Kind::Anonymous => Visitor::default(),
            Kind::Known => Visitor { id: given(id), ..Visitor::default() },
            Kind::Verified => match given(claims).map(|claims| serde_json::from_str(&claims)).transpose() {
                Ok(claims) => Visitor {
                    id: given(id),
                    identity: Some(token.get_untracked()),
                    name: given(name),
                    email: given(email),
                    claims: claims.unwrap_or_default(),
                },
                Err(error) => {
                    return task.error.set(Some(Error::invalid(format!("The claims are not a JSON object: {error}."))));
                }
            },
        };
        visit.visitor.set(visitor);
        match given(secret) {
            Some(secret) => task.run(SetIdentitySecret { secret: Secret(secret) }, move |()| visit.start()),
            None => visit.start(),
        }
    };
    let why = match question {
        Question::IdentityRequired => {
            Some("This agent takes verified visitors only, so the preview must sign a token.")
        }
        Question::SecretNeeded => Some("To sign a token, the preview needs the agent’s identity secret."),
        _ => None,
    };
    let kinds = vec![(Kind::Anonymous, "Anonymous"), (Kind::Known, "With an id"), (Kind::Verified, "Verified")];
    let tokens = || {
        vec![(Identity::Valid, "Valid"), (Identity::Expired, "Expired"), (Identity::WronglySigned, "Wrongly signed")]
    };
    view! {
        <Dialog title="Who is chatting?" on_close=move || visit.question.set(None)>
            <form class="col" on:submit=submit>
                {why.map(|why| view! { <p class="soft">{why}</p> })}
                <div><Segmented label="Kind of visitor" options=kinds value=kind on_change=move |new| kind.set(new) /></div>
                <Show when=move || kind.get() != Kind::Anonymous>
                    <TextField label="Visitor id" value=id mono=true hint="Your website’s id for them. One id has one open chat at a time." />
                </Show>
                <Show when=move || kind.get() == Kind::Verified>
                    <div class="field-pair"><TextField label="Name" value=name /><TextField label="Email" value=email /></div>
                    <TextField label="Further claims" value=claims mono=true placeholder=r#"{"plan": "pro"}"# />
                    <div class="labelled">
                        <b>"Token"</b>
                        <div><Segmented label="Token" options=tokens() value=token on_change=move |new| token.set(new) /></div>
                    </div>
                    {takes_secret.then(|| view! {
                        <TextField label="Identity secret" value=secret kind="password" mono=true hint="Kept in the system’s keychain. Leave it empty to use the one saved there." />
                    })}
                </Show>
                <Problem error=task.error />
                <div class="buttons"><button class="btn primary" disabled=move || task.busy.get()>"Start a chat"</button></div>
            </form>
        </Dialog>
    }
}
