//! How the widget looks: a stand-in website, and the messages in it.

use icondata_lu::{LuChevronDown, LuCircleX, LuLock, LuMessageCircle, LuX};
use leptos::{html, prelude::*};
use model::{
    Message, MessageId, Mode, Role, Source,
    qa::{Chat, Reply, action_of},
};

use super::{Visit, action_form::ActionForm};
use crate::{app::app, format, parts::Icon, thread::Markdown};

/// Its children are the widget's body and footer.
#[component]
pub fn Site(#[prop(into)] chat: Signal<Option<Chat>>, children: Children) -> impl IntoView {
    let open = RwSignal::new(true);
    let name = app().workspace.get_untracked().map(|workspace| match workspace.source {
        Source::Sandbox => "Fernway Outfitters".into(),
        _ => workspace.name.to_string(),
    });
    let answering = move || match chat.read().as_ref().map(|chat| &chat.conversation) {
        Some(conversation) if conversation.is_with_human() => "You’re chatting with our team",
        _ => "AI assistant",
    };
    view! {
        <div class="site">
            <div class="url"><Icon icon=LuLock class="s" />"shop.example.com"</div>
            <section class="widget" class:away=move || !open.get() aria-label="Chat widget">
                <header>
                    <Icon icon=LuMessageCircle class="l" />
                    <div class="grow cut"><b>{name}</b><small>{answering}</small></div>
                    <button aria-label="Minimise the widget" on:click=move |_| open.set(false)><Icon icon=LuX /></button>
                </header>
                {children()}
            </section>
            <button
                class="launcher"
                aria-label="Show the widget"
                aria-pressed=move || open.get().to_string()
                on:click=move |_| open.update(|open| *open = !*open)
            >
                {move || view! { <Icon icon=if open.get() { LuChevronDown } else { LuMessageCircle } /> }}
            </button>
        </div>
    }
}

/// With a `visit`, a pending action's form can be filled in. `failed` marks a message and says why.
#[component]
pub fn Messages(
    #[prop(into)] chat: Signal<Option<Chat>>,
    #[prop(optional)] visit: Option<Visit>,
    #[prop(optional, into)] failed: Signal<Option<(MessageId, String)>>,
) -> impl IntoView {
    let list = NodeRef::<html::Div>::new();
    let reply = Memo::new(move |_| chat.read().as_ref().map(|chat| chat.reply));
    let last = Memo::new(move |_| chat.read().as_ref().and_then(|chat| Some(chat.messages.last()?.id)));
    Effect::new(move || {
        let _ = (last.get(), reply.get());
        let Some(list) = list.get() else { return };
        request_animation_frame(move || list.set_scroll_top(list.scroll_height()));
    });
    let began = move || {
        let began = chat.read().as_ref()?.conversation.created_at;
        Some(format!("{} {}", format::day(began, app().now.get_untracked()), format::clock(began)))
    };
    let first_human = Memo::new(move |_| {
        chat.read().as_ref()?.messages.iter().find(|message| message.role == Role::Human).map(|message| message.id)
    });
    let message = move |message: Message| {
        let (id, mine) = (message.id, message.role == Role::Visitor);
        let why = move || failed.get().filter(|(failed, _)| *failed == id).map(|(_, why)| why);
        let text = message.content.clone().filter(|text| !text.trim().is_empty());
        let bubble = text.map(|text| {
            let content = match mine {
                true => view! { <span dir="auto">{text}</span> }.into_any(),
                false => view! { <Markdown text /> }.into_any(),
            };
            view! { <div class="said" class:me=mine class:failed=move || why().is_some()>{content}</div> }
        });
        view! {
            {move || (first_human.get() == Some(id)).then(|| view! { <small>"A person joined the chat"</small> })}
            {bubble}
            {action_of(&message).map(|action| view! { <ActionForm message action chat visit /> })}
            {move || why().map(|why| view! { <span class="row tight sm danger"><Icon icon=LuCircleX class="s" />{why}</span> })}
        }
    };
    let standing = move || {
        let chat = chat.read();
        let chat = chat.as_ref()?;
        match chat.reply {
            _ if !chat.conversation.is_open() => Some("This chat was closed"),
            Reply::Overdue => Some("No answer has come yet"),
            _ if chat.conversation.response_mode == Mode::Human && first_human.get().is_none() => {
                Some("Waiting for a person to join")
            }
            _ => None,
        }
    };
    view! {
        <div node_ref=list class="chat scroll" role="log" aria-label="Messages" tabindex="0">
            <small>{began}</small>
            <For
                each=move || chat.read().as_ref().map(|chat| chat.messages.clone()).unwrap_or_default()
                key=|message| (message.id, message.content.clone())
                children=message
            />
            <Show when=move || reply.get() == Some(Reply::Due)>
                <div class="said typing" role="status" aria-label="The assistant is typing"><i></i><i></i><i></i></div>
            </Show>
            {move || standing().map(|text| view! { <small>{text}</small> })}
        </div>
    }
}
