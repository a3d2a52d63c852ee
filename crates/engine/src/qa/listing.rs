//! What the list of scenarios shows of each file. It is asked for after every result of a run, so it is remembered.
//!
//! Invariant: only lists use it. A run always reads its files afresh.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use model::qa::{ScenarioEntry, Tally};
use parking_lot::Mutex;

use super::lab;

/// A file's size and time of change, if it can be read.
type Stamp = Option<(u64, SystemTime)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

pub(super) struct Listing {
    /// With no results yet.
    pub entry: ScenarioEntry,
    /// Of its cases.
    pub keys: Vec<String>,
    pub revision: String,
    /// The scenario and its CSV file, as they were.
    sources: Vec<(PathBuf, Stamp)>,
}

#[derive(Default)]
pub(super) struct Listings(Mutex<HashMap<PathBuf, Arc<Listing>>>);

impl Listings {
    pub fn of(&self, path: &Path) -> Arc<Listing> {
        let known = self.0.lock().get(path).cloned();
        known.filter(|known| known.sources.iter().all(|(source, then)| stamp(source) == *then)).unwrap_or_else(|| {
            let listing = Arc::new(Listing::read(path));
            self.0.lock().insert(path.into(), listing.clone());
            listing
        })
    }
}

impl Listing {
    fn read(path: &Path) -> Self {
        let mut sources = vec![(path.to_owned(), stamp(path))];
        let file = lab::load(path, None);
        sources.extend(file.rows.map(|rows| (rows.clone(), stamp(&rows))));
        let first = file.cases.first();
        let revision = first.map(|case| case.revision.clone()).unwrap_or_default();
        let entry = ScenarioEntry {
            tags: first.map(|case| case.scenario.tags.clone()).unwrap_or_default(),
            steps: first.map_or(0, |case| case.scenario.step_count()),
            rows: first.and_then(|case| case.row).map(|_| file.cases.len() as u32),
            tally: Tally::default(),
            worst: None,
            path: file.path,
            name: file.name,
            mistakes: file.mistakes,
        };
        Self { entry, keys: file.cases.into_iter().map(|case| case.key).collect(), revision, sources }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_file_is_read_again_only_once_it_or_its_rows_have_changed() {
        let (folder, listings) = (tempfile::tempdir().unwrap(), Listings::default());
        let (scenario, rows) = (folder.path().join("a.yaml"), folder.path().join("a.csv"));
        fs::write(&scenario, "rows: a.csv\nsteps: [say: '{{q}}']").unwrap();
        assert_eq!(listings.of(&scenario).entry.mistakes.len(), 1);
        fs::write(&rows, "q\nHi\nBye").unwrap();
        assert_eq!(listings.of(&scenario).entry.rows, Some(2));
        assert!(Arc::ptr_eq(&listings.of(&scenario), &listings.of(&scenario)));
        fs::write(&scenario, "steps: [say: Hi, say: Bye]").unwrap();
        assert_eq!((listings.of(&scenario).entry.rows, listings.of(&scenario).entry.steps), (None, 2));
    }
}
