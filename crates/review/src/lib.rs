//! Scorecards, reports, import and export.
