//! Search, reviews, reports, export and import, against real SQLite files.

mod desk;
mod export;
mod first_import;
mod forget;
mod import;
mod reports;
mod scoring;
mod search;
mod search_rules;
