//! Steering the sandbox workspace's server. It describes its own settings and faults, so they are listed nowhere else.

use serde::{Deserialize, Serialize};

use crate::operations;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GetSandbox;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SandboxState {
    pub knobs: Vec<Knob>,
    /// The faults that can still strike. [`RemoveFault`] takes their values.
    pub faults: Vec<Labelled>,
    /// What [`InjectFault`] takes.
    pub fault_kinds: Vec<Labelled>,
    pub endpoints: Vec<Labelled>,
    pub answers: String,
    pub answers_file: String,
    /// Why the answers file, as it now stands, is not in use.
    pub answers_problem: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Labelled {
    pub value: String,
    pub label: String,
}

/// One setting.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Knob {
    pub name: String,
    pub group: String,
    pub label: String,
    pub help: String,
    pub control: Control,
    /// As [`SetKnob`] takes it.
    pub value: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Control {
    /// `true` or `false`.
    Toggle,
    Number,
    Text,
    Choice(Vec<String>),
}

/// Sets one setting from text, as it was typed. Blank clears one that is optional.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SetKnob {
    pub name: String,
    pub value: String,
}

/// Puts every setting back as it was at first, and clears the faults. Threads and answers stay.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ResetKnobs;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct InjectFault {
    pub kind: String,
    /// `None` means every endpoint.
    pub endpoint: Option<String>,
    pub after_write: bool,
    pub times: Option<u32>,
    pub rate: Option<f64>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RemoveFault {
    pub fault: String,
}

/// Replaces the agent's questions and answers. `None` brings back the built-in ones.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SetAnswers {
    pub yaml: Option<String>,
}

operations! {
    GetSandbox => SandboxState,
    SetKnob => SandboxState,
    ResetKnobs => SandboxState,
    InjectFault => SandboxState,
    RemoveFault => SandboxState,
    SetAnswers => SandboxState,
}
