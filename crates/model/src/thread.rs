//! A thread: a conversation, its messages, and what this desk knows about it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{ChatUser, Conversation, ConversationId, Message, MessageId, OutboxItem, Role, Time, operations};

/// Test visitors' ids start with this, so that every desk can tell their threads from customers'.
pub const TEST_VISITOR_PREFIX: &str = "loopdesk-test-";

pub fn is_test_visitor(visitor: &ChatUser) -> bool {
    visitor.id.as_deref().is_some_and(|id| id.starts_with(TEST_VISITOR_PREFIX))
}

/// What to call the visitor: their name, else their email, else "Visitor" and the start of the thread's id.
pub fn visitor_label(conversation: &Conversation) -> String {
    let ChatUser { name, email, .. } = &conversation.chat_user;
    let given = [name, email].into_iter().flatten().map(|text| one_line(text, 120)).find(|text| !text.is_empty());
    given.unwrap_or_else(|| format!("Visitor {:.4}", conversation.id.to_string()))
}

/// The start of `text` on one line, without control characters or direction overrides.
pub fn one_line(text: &str, max_chars: usize) -> String {
    let breaks = |c: char| c.is_whitespace() || crate::review::inert::steers(c);
    let words = text.split(breaks).filter(|word| !word.is_empty());
    let mut chars = words.flat_map(|word| std::iter::once(' ').chain(word.chars())).skip(1);
    let mut line: String = chars.by_ref().take(max_chars).collect();
    if chars.next().is_some() {
        line.push('…');
    }
    line
}

/// The words of Markdown, without its marks.
pub fn plain_text(markdown: &str) -> String {
    use pulldown_cmark::{Event, Options, Parser, TagEnd};
    let mut text = String::new();
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH) {
        match event {
            Event::Text(words) | Event::Code(words) | Event::Html(words) | Event::InlineHtml(words) => {
                text.push_str(&words)
            }
            Event::Start(_) | Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link) => {}
            _ => text.push(' '),
        }
    }
    text
}

/// A thread as a list shows it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ThreadSummary {
    #[serde(flatten)]
    pub conversation: Conversation,
    pub last_activity: Time,
    /// The latest message on one line; while the visitor waits, their latest.
    pub preview: String,
    pub preview_role: Option<Role>,
    pub message_count: u32,
    /// When its messages were last read from the server. `None`: they are not saved yet.
    pub fetched_at: Option<Time>,
    /// Since when it has needed a human, by the server's clock.
    pub waiting_since: Option<Time>,
    pub unread: bool,
    pub snoozed_until: Option<Time>,
    /// This desk has replied in it.
    pub mine: bool,
    pub deleted_at: Option<Time>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ThreadMessage {
    /// Its place in the server's order, from 0.
    pub position: u32,
    #[serde(flatten)]
    pub message: Message,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Thread {
    #[serde(flatten)]
    pub summary: ThreadSummary,
    /// The part that was asked for, oldest first.
    pub messages: Vec<ThreadMessage>,
    /// The positions of the messages after which the AI handed over to a human.
    pub handoffs: Vec<u32>,
    /// The position of the first visitor message not yet read here.
    pub first_unread: Option<u32>,
    /// Actions that this desk has answered. The server may never clear `action_required`.
    pub answered_actions: Vec<MessageId>,
    /// This desk's writes that the messages do not show yet, oldest first.
    pub outbox: Vec<OutboxItem>,
}

/// Reads one thread from the cache.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct GetThread {
    pub id: ConversationId,
    /// Only messages before this position.
    #[serde(default)]
    pub before: Option<u32>,
    /// Only the last so many of them.
    #[serde(default)]
    pub limit: Option<u32>,
}

impl GetThread {
    pub fn whole(id: ConversationId) -> Self {
        Self { id, before: None, limit: None }
    }
}

/// The visitor's other conversations, the latest first.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ListVisitorThreads {
    pub id: ConversationId,
}

/// Erases threads that were deleted on the server now, rather than after 30 days. With no ids, all of them.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct EraseDeleted {
    pub ids: Vec<ConversationId>,
}

operations! {
    GetThread => Thread,
    ListVisitorThreads => Vec<ThreadSummary>,
    EraseDeleted => u32,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_text_keeps_the_words_of_markdown() {
        let plain = plain_text("Order **47253**, see [returns](https://example.com):\n\n- one\n- `two` <b>");
        assert_eq!(one_line(&plain, 80), "Order 47253, see returns: one two <b>");
    }

    #[test]
    fn one_line_drops_breaks_and_controls_and_marks_a_cut() {
        assert_eq!(one_line("  a\r\n\u{1b}[31m b\u{202E}c ", 20), "a [31m b c");
        assert_eq!(one_line("héllo wörld", 5), "héllo…");
        assert_eq!(one_line("héllo", 5), "héllo");
    }
}
