//! The query language behind every view, search, report and export.
