//! The folder of scenario files.

use std::{fmt, path::PathBuf};

use serde::{Deserialize, Serialize};

use super::{CaseResult, RunId, RunSummary, Tally};
use crate::{Setting, operations};

/// What a new scenario starts as.
pub const NEW_SCENARIO: &str = "name: A new scenario\nsteps:\n  - say: Hello\n  - expect: { contains: hello }\n";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LabSettings {
    pub folder: Option<PathBuf>,
}

impl Setting for LabSettings {
    const KEY: &'static str = "qa";
}

/// Something wrong in a scenario or in its CSV file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mistake {
    pub file: String,
    /// Counted from 1; 0 for the file as a whole.
    pub line: u32,
    pub message: String,
    pub suggestion: String,
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = if self.line == 0 { String::new() } else { format!(":{}", self.line) };
        write!(f, "{}{line}: {}", self.file, self.message)?;
        if self.suggestion.is_empty() { Ok(()) } else { write!(f, "\n  {}", self.suggestion) }
    }
}

/// The workspace's scenarios as they are on disk, each with its latest results.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GetLab;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Lab {
    pub folder: PathBuf,
    pub scenarios: Vec<ScenarioEntry>,
    pub tally: Tally,
    pub last_run: Option<RunSummary>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ScenarioEntry {
    pub path: PathBuf,
    pub name: String,
    pub tags: Vec<String>,
    pub steps: u32,
    /// How many rows its CSV file has, if it has one.
    pub rows: Option<u32>,
    pub mistakes: Vec<Mistake>,
    pub tally: Tally,
    /// Of its cases' latest results, the one that most needs a look.
    pub worst: Option<Latest>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Latest {
    pub run: RunId,
    pub result: CaseResult,
}

/// The latest result of each row of a scenario, those that most need a look first.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ListCases {
    pub path: PathBuf,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SetScenarioFolder {
    pub folder: PathBuf,
}

/// Writes the examples into the folder. A file that is there already is left as it is.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct AddExamples;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ReadScenario {
    pub path: PathBuf,
}

/// Finds the mistakes in a text as it would be read at `path`, or in the folder.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CheckScenario {
    pub path: Option<PathBuf>,
    pub text: String,
}

/// Writes a scenario, mistakes and all. With no `path`, it gets a new file named after it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SaveScenario {
    pub path: Option<PathBuf>,
    pub text: String,
    /// The text that was opened. If the file now holds another, nothing is written.
    pub opened: String,
}

operations! {
    GetLab => Lab,
    ListCases => Vec<Latest>,
    SetScenarioFolder => (),
    AddExamples => (),
    ReadScenario => String,
    CheckScenario => Vec<Mistake>,
    SaveScenario => PathBuf,
}
