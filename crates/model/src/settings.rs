//! A workspace's settings.

use std::time::Duration;

use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Error, OfficeHours, Time, operations};

/// A small document stored whole under its key. Give it `#[serde(default)]`, so that fields can be added later.
pub trait Setting: Serialize + DeserializeOwned + Default + Send + 'static {
    const KEY: &'static str;
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct DeskSettings {
    /// The waits at which a timer turns amber and red.
    pub amber_minutes: u32,
    pub red_minutes: u32,
    pub office_hours: Option<OfficeHours>,
    /// Fetch the messages of closed threads only this far back.
    pub history_months: Option<u16>,
}

impl Default for DeskSettings {
    fn default() -> Self {
        Self { amber_minutes: 5, red_minutes: 15, office_hours: None, history_months: None }
    }
}

impl Setting for DeskSettings {
    const KEY: &'static str = "desk";
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    Calm,
    Amber,
    Red,
}

impl DeskSettings {
    /// What a wait's timer shows: working time where office hours are set.
    pub fn waited(&self, since: Time, now: Time, zone: &TimeZone) -> Duration {
        self.office_hours.as_ref().map_or(now.since(since), |hours| hours.working_time(since, now, zone))
    }

    pub fn urgency(&self, waited: Duration) -> Urgency {
        match waited.as_secs() / 60 {
            minutes if minutes >= self.red_minutes.into() => Urgency::Red,
            minutes if minutes >= self.amber_minutes.into() => Urgency::Amber,
            _ => Urgency::Calm,
        }
    }

    pub fn check(&self) -> Result<(), Error> {
        if self.amber_minutes == 0 || self.red_minutes < self.amber_minutes {
            return Err(Error::invalid("A timer turns amber after one minute or more, and red no earlier than amber."));
        }
        if self.history_months == Some(0) {
            return Err(Error::invalid("Keep at least one month of history."));
        }
        self.office_hours.as_ref().map_or(Ok(()), OfficeHours::check)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GetDeskSettings;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SetDeskSettings(pub DeskSettings);

operations! {
    GetDeskSettings => DeskSettings,
    SetDeskSettings => (),
}
