//! Notes, tags, reviews, reports, import and export.
