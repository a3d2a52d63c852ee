//! Choosing and fetching the sentence-embedding model. One choice serves every workspace.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Error, Setting, notices, operations};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ModelChoice {
    #[default]
    English,
    Multilingual,
    /// A sentence-transformers BERT that the user has.
    Folder(PathBuf),
}

impl Setting for ModelChoice {
    const KEY: &'static str = "model";
}

impl ModelChoice {
    pub fn label(&self) -> &'static str {
        match self {
            Self::English => "English",
            Self::Multilingual => "Multilingual",
            Self::Folder(_) => "Your own",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModelInfo {
    pub choice: ModelChoice,
    /// Its published name, or its folder.
    pub name: String,
    /// The size of its download. `None` for a folder.
    pub megabytes: Option<u64>,
    pub installed: bool,
    pub chosen: bool,
}

impl ModelInfo {
    pub fn state(&self) -> String {
        match (self.installed, self.megabytes) {
            (true, _) => "on this computer".into(),
            (false, Some(megabytes)) => format!("{megabytes} MB to download"),
            (false, None) => "its files are missing".into(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Models {
    /// The published ones, then the folder if one is chosen.
    pub offered: Vec<ModelInfo>,
    /// Where downloads come from.
    pub source: String,
}

impl Models {
    pub fn chosen(&self) -> Option<&ModelInfo> {
        self.offered.iter().find(|model| model.chosen)
    }

    pub fn is_ready(&self) -> bool {
        self.chosen().is_some_and(|model| model.installed)
    }
}

/// What an operation fails with, before it has done anything, when the chosen model is yet to be downloaded.
pub fn no_model() -> Error {
    Error::invalid(
        "The language model is not on this computer yet. Download it in Settings, under Topics, or with `loopdesk model english`.",
    )
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GetModels {}

/// Downloads nothing. A folder is refused unless its model runs.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ChooseModel {
    pub choice: ModelChoice,
}

/// Downloads a model unless it is there, and chooses it. Its progress is in megabytes.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct FetchModel {
    /// `None`: the one that is chosen.
    pub choice: Option<ModelChoice>,
}

/// Deletes the downloaded models and the choice, which stops the work in the background. A folder is left as it is.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RemoveModels {}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ModelsChanged {}

notices!(ModelsChanged);
operations! {
    GetModels => Models,
    ChooseModel => (),
    FetchModel => (),
    RemoveModels => (),
}
