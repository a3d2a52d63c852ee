//! Offline review: notes, scorecards, samples, reports, export and import.
//!
//! Invariant: all of it reads and writes the store alone. Nothing here can reach the network.

mod coverage;
mod export;
mod import;
mod mask;
mod merge;
mod quality;
mod record;
mod report;
mod sample;
mod scorecards;
mod work;

pub use self::{
    coverage::Counted,
    export::{CELL_ENDS, Cell, Column, Csv, Failure, Out, Table, export, inert_cell, json_line, table, write_whole},
    import::{Destination, import, import_as_new},
    mask::mask_text,
    quality::quality,
    report::{percentiles, report},
    sample::{draw_sample, sample},
    scorecards::read_scorecards,
    work::{Author, forget, set_tags},
};
use record::Record;

/// Hears how much of a long job is done, and of how much. An error stops the job.
pub type OnProgress<'a> = &'a mut dyn FnMut(u64, u64) -> model::Result<()>;
