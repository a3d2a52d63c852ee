//! Who a thread is with, and where it came from.
//!
//! Invariant: only an identity that AssistLoop verified carries a mark that says so.

use icondata_lu::{LuCircleHelp, LuCode, LuMail, LuMessageSquare, LuShieldCheck};
use leptos::prelude::*;
use model::{Conversation, Origin, one_line, review::words, visitor_label};

use crate::parts::Icon;

/// What a visitor could type into their name to pass for verified.
const BADGES: [char; 8] = ['✓', '✔', '✅', '☑', '🗸', '🗹', '🛡', '⛨'];

fn without_badges(name: &str) -> String {
    name.replace(BADGES, "□")
}

/// The name above the visitor's messages.
pub(super) fn speaker(conversation: &Conversation) -> String {
    let name = without_badges(&one_line(conversation.chat_user.name.as_deref().unwrap_or_default(), 60));
    if name.is_empty() { "Visitor".into() } else { name }
}

#[component]
pub fn VisitorName(conversation: Conversation) -> impl IntoView {
    let verified = conversation.chat_user.identity_verified;
    view! {
        <span class="name cut" dir="auto">{without_badges(&visitor_label(&conversation))}</span>
        {verified.then(|| view! { <Icon icon=LuShieldCheck class="s dim" label="Verified" /> })}
    }
}

pub fn origin(origin: &Origin) -> (icondata_core::Icon, String) {
    let icon = match origin {
        Origin::Widget => LuMessageSquare,
        Origin::Email => LuMail,
        Origin::PublicApi => LuCode,
        Origin::Other(_) => LuCircleHelp,
    };
    (icon, one_line(words::origin(origin), 40))
}
