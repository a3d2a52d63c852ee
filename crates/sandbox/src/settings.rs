//! How the sandbox behaves: its limits, its agent, and one switch for each point that the reference leaves open.
//!
//! The defaults are the documented limits and the likely reading of each open point. `knobs` describes every field.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Error, Result, webhook};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub limits: bool,
    pub read_limit: u32,
    pub polling_limit: u32,
    pub write_limit: u32,
    pub keys_share_limits: bool,

    pub reply_delay_ms: u32,
    pub human_only: bool,
    pub agent_disabled: bool,
    pub identity_required: bool,
    /// How many more messages may reach the AI, counted from when this is set.
    pub credit_cap: Option<u32>,
    pub own_key: bool,

    pub updated_at_moves: bool,
    pub list_order: ListOrder,
    pub shuffle_ties: bool,
    pub rate_headers: bool,
    pub action_shape: ActionShape,
    pub action_clears: bool,
    pub closed_accepts_replies: bool,
    pub fractional_seconds: bool,
    pub unknown_fields: bool,
    pub html_without_accept: bool,
    pub clock_skew_seconds: i32,

    pub visitors_per_minute: u32,
    pub webhook_url: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ListOrder {
    CreatedAt,
    UpdatedAt,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ActionShape {
    /// `{"uuid", "slug", "fields": [{"name", "label", "type", "required"}]}`
    Object,
    /// That object, encoded as a string.
    JsonText,
    /// The slug alone.
    Slug,
    /// `null`, as in the reference's examples.
    Hidden,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            limits: true,
            read_limit: 120,
            polling_limit: 200,
            write_limit: 60,
            keys_share_limits: false,
            reply_delay_ms: 1000,
            human_only: false,
            agent_disabled: false,
            identity_required: false,
            credit_cap: None,
            own_key: false,
            updated_at_moves: false,
            list_order: ListOrder::CreatedAt,
            shuffle_ties: false,
            rate_headers: true,
            action_shape: ActionShape::Object,
            action_clears: true,
            closed_accepts_replies: true,
            fractional_seconds: true,
            unknown_fields: false,
            html_without_accept: false,
            clock_skew_seconds: 0,
            visitors_per_minute: 0,
            webhook_url: None,
        }
    }
}

impl Settings {
    pub const MOST_VISITORS_PER_MINUTE: u32 = 600;

    /// The settings by name, as [`Settings::patched`] takes them.
    pub fn values(&self) -> Map<String, Value> {
        match serde_json::to_value(self) {
            Ok(Value::Object(values)) => values,
            _ => unreachable!("a struct of plain fields is a JSON object"),
        }
    }

    /// These settings with some of them changed.
    pub fn patched(&self, changes: Map<String, Value>) -> Result<Self> {
        let mut patched = self.clone();
        for (name, value) in changes {
            let mut values = patched.values();
            values.insert(name.clone(), value);
            patched = Self::deserialize(values).map_err(|error| Error::Invalid(format!("{name}: {error}")))?;
        }
        patched.check()?;
        Ok(patched)
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.visitors_per_minute > Self::MOST_VISITORS_PER_MINUTE {
            let most = Self::MOST_VISITORS_PER_MINUTE;
            return Err(Error::Invalid(format!("The sandbox simulates at most {most} visitors a minute.")));
        }
        self.webhook_url.as_deref().map_or(Ok(()), webhook::check_url)
    }
}
