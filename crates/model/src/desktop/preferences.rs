//! How this person likes the window, in every workspace.

use jiff::civil;
use serde::{Deserialize, Serialize};

use crate::{Error, Setting, notices, operations};

pub const ZOOM_STEPS: [u16; 8] = [80, 90, 100, 110, 125, 150, 175, 200];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

/// Also a notice, sent whenever they change.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub theme: Theme,
    pub zoom_percent: u16,
    pub sound: bool,
    /// Whether a notification may hold the visitor's name and words.
    pub show_text: bool,
    pub quiet_hours: Option<QuietHours>,
    /// Closing the window hides it, where there is a tray to bring it back from.
    pub keep_watching: bool,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            theme: Theme::System,
            zoom_percent: 100,
            sound: true,
            show_text: true,
            quiet_hours: None,
            keep_watching: true,
        }
    }
}

impl Setting for Preferences {
    const KEY: &'static str = "preferences";
}

impl Preferences {
    pub fn check(&self) -> Result<(), Error> {
        let [least, .., most] = ZOOM_STEPS;
        if !(least..=most).contains(&self.zoom_percent) {
            return Err(Error::invalid(format!("Zoom goes from {least}% to {most}%.")));
        }
        match self.quiet_hours {
            Some(hours) if hours.from == hours.until => Err(Error::invalid("Quiet hours cannot end when they begin.")),
            _ => Ok(()),
        }
    }

    pub fn zoom_in(&mut self) {
        self.zoom_percent = ZOOM_STEPS.into_iter().find(|&step| step > self.zoom_percent).unwrap_or(self.zoom_percent);
    }

    pub fn zoom_out(&mut self) {
        self.zoom_percent = ZOOM_STEPS.into_iter().rfind(|&step| step < self.zoom_percent).unwrap_or(self.zoom_percent);
    }
}

/// A daily stretch by the user's own clock. It may run past midnight.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct QuietHours {
    pub from: civil::Time,
    pub until: civil::Time,
}

impl Default for QuietHours {
    fn default() -> Self {
        Self { from: civil::time(22, 0, 0, 0), until: civil::time(7, 0, 0, 0) }
    }
}

impl QuietHours {
    pub fn contain(self, time: civil::Time) -> bool {
        if self.from <= self.until {
            (self.from..self.until).contains(&time)
        } else {
            !(self.until..self.from).contains(&time)
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GetPreferences;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SetPreferences(pub Preferences);

notices!(Preferences);
operations! {
    GetPreferences => Preferences,
    SetPreferences => (),
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quiet_hours_include_their_start_but_not_their_end_on_either_side_of_midnight() {
        let at = |hour| civil::time(hour, 0, 0, 0);
        let quiet = |from, until| {
            let hours = QuietHours { from: at(from), until: at(until) };
            (0..24).filter(|&hour| hours.contain(at(hour))).collect::<Vec<_>>()
        };
        assert_eq!(quiet(12, 14), [12, 13]);
        assert_eq!(quiet(22, 2), [0, 1, 22, 23]);
    }

    #[test]
    fn zoom_stops_at_its_ends() {
        let mut preferences = Preferences::default();
        (0..20).for_each(|_| preferences.zoom_in());
        assert_eq!(preferences.zoom_percent, 200);
        (0..20).for_each(|_| preferences.zoom_out());
        assert_eq!(preferences.zoom_percent, 80);
        assert!(Preferences { zoom_percent: 0, ..preferences }.check().is_err());
    }
}
