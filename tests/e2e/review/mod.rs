//! Search, review, reports, import and export.
