//! A conversation on its way to becoming a scenario.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Visitor;
use crate::{ActionResult, ConversationId, operations};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    pub name: String,
    pub visitor: Visitor,
    pub turns: Vec<RecordedTurn>,
    /// Personal details were replaced with fake ones.
    pub scrubbed: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedTurn {
    pub act: RecordedAct,
    /// The AI's messages in answer.
    pub replies: Vec<String>,
    /// The slug of the action that it asked for, or `any` where the API gave none.
    pub action: Option<String>,
    /// Of that action's form, where the API lists them.
    pub fields: Vec<String>,
    pub hands_off: bool,
    /// Phrases of the replies that are likely to survive rewording.
    pub suggestions: Vec<String>,
    /// The phrases that the tester requires.
    pub phrases: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RecordedAct {
    Say(String),
    Answer(ActionResult),
    Operator(String),
    HandBack,
}

/// Drafts a scenario from the preview's chat, whose visitor was `visitor`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RecordChat {
    pub id: ConversationId,
    pub visitor: Visitor,
}

/// Drafts a scenario from a saved thread, with fake values for personal details.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RecordThread {
    pub id: ConversationId,
}

/// Writes a recording as a new file in the scenario folder.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SaveRecording(pub Recording);

operations! {
    RecordChat => Recording,
    RecordThread => Recording,
    SaveRecording => PathBuf,
}
