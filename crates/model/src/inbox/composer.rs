//! Drafts, and the way from a draft to the text that is sent.

use serde::{Deserialize, Serialize};

use super::{fill, first_placeholder};
use crate::{
    Conversation, ConversationId, Error, Message, OutboxItem, QueueReply, Setting, check_content, one_line, operations,
    trim_content,
};

const MAX_SIGNATURE_CHARS: usize = 500;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DraftKind {
    #[default]
    Reply,
    Note,
}

/// A thread has one of each kind, so that a half-written note can never leave as a reply.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draft {
    pub id: ConversationId,
    pub kind: DraftKind,
    pub text: String,
    /// How many messages the thread had when the writer began.
    pub seen: u32,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ListDrafts;

/// An empty text removes the draft.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SaveDraft(pub Draft);

/// Queues a reply and removes the draft that it was, both or neither.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SendDraft(pub QueueReply);

/// The latest answer by a colleague or the AI after the first `seen` messages. This desk's own replies are none.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FindOtherAnswer {
    pub id: ConversationId,
    pub seen: u32,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ComposerSettings {
    /// Ends every reply written in the composer.
    pub signature: String,
    /// Enter alone sends, and Shift+Enter breaks the line.
    pub enter_sends: bool,
    /// The user has been told that AssistLoop posts every reply as the key's owner.
    pub told_of_owner: bool,
}

impl Setting for ComposerSettings {
    const KEY: &'static str = "composer";
}

impl ComposerSettings {
    pub fn check(&self) -> Result<(), Error> {
        if self.signature.chars().count() > MAX_SIGNATURE_CHARS {
            return Err(Error::invalid("A signature takes 500 characters at most."));
        }
        match first_placeholder(&self.signature) {
            Some(_) => {
                Err(Error::invalid("A signature takes no {{placeholder}}. Write your name as it should appear."))
            }
            None => Ok(()),
        }
    }

    /// A draft as it would be sent: its variables filled in, and signed once.
    pub fn finished(&self, draft: &str, conversation: &Conversation) -> String {
        let filled = fill(draft, conversation);
        let (text, signature) = (trim_content(&filled), trim_content(&self.signature));
        let signed = text.strip_suffix(signature).is_some_and(|before| before.ends_with('\n'));
        if text.is_empty() || signature.is_empty() || signed { text.into() } else { format!("{text}\n\n{signature}") }
    }

    /// The finished text, unless it may not be sent.
    pub fn outgoing(&self, draft: &str, conversation: &Conversation) -> Result<String, Error> {
        let text = self.finished(draft, conversation);
        check_content(&text).map_err(Error::invalid)?;
        check_filled(&text)?;
        Ok(text)
    }
}

/// Refuses a text that still holds a placeholder.
pub fn check_filled(text: &str) -> Result<(), Error> {
    first_placeholder(text).map_or(Ok(()), |place| {
        let placeholder = one_line(&text[place], 60);
        Err(Error::invalid(format!("Fill in {placeholder} first. To send it as it stands, put it in `backticks`.")))
    })
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GetComposerSettings;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SetComposerSettings(pub ComposerSettings);

operations! {
    ListDrafts => Vec<Draft>,
    SaveDraft => (),
    SendDraft => OutboxItem,
    FindOtherAnswer => Option<Message>,
    GetComposerSettings => ComposerSettings,
    SetComposerSettings => (),
}

#[cfg(test)]
mod tests {
    use super::{super::template::tests::with_visitor, *};

    fn signing(signature: &str) -> ComposerSettings {
        ComposerSettings { signature: signature.into(), ..Default::default() }
    }

    #[test]
    fn a_reply_is_signed_once_and_a_signature_alone_is_no_reply() {
        let (settings, thread) = (signing("Sam"), with_visitor(Some("Jane Doe"), None));
        assert_eq!(settings.outgoing("Hi {{first_name}} ", &thread).unwrap(), "Hi Jane\n\nSam");
        assert_eq!(settings.outgoing("Hi\n\nSam", &thread).unwrap(), "Hi\n\nSam");
        assert_eq!(settings.outgoing("Ask for Sam", &thread).unwrap(), "Ask for Sam\n\nSam");
        assert_eq!(settings.outgoing(" \u{200B}", &thread).unwrap_err().message, "The message is empty.");
    }

    #[test]
    fn the_signature_counts_towards_the_limit() {
        let (text, thread) = ("é".repeat(9_998), with_visitor(None, None));
        assert!(signing("").outgoing(&text, &thread).is_ok());
        assert!(signing("Sam").outgoing(&text, &thread).unwrap_err().message.contains("10003 characters"));
    }

    #[test]
    fn a_placeholder_left_for_the_writer_stops_the_reply() {
        let error = signing("").outgoing("Order {{order number}} is late", &with_visitor(None, None)).unwrap_err();
        assert!(error.message.starts_with("Fill in {{order number}} first"), "{error}");
        assert!(signing("{{agent}}").check().is_err());
    }
}
