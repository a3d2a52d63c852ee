//! From files and folders to cases.

use std::{
    collections::{HashMap, HashSet},
    fs::{self, File},
    path::{Path, PathBuf},
    sync::Arc,
};

use model::{Error, Result, one_line, qa::Mistake};
use sha2::{Digest, Sha256};

use super::{
    Case, SCENARIO_KEYS,
    pattern::Patterns,
    read,
    rows::{self, Variable},
    tree::{self, Node, Slip, slip},
};
use crate::sheet::{self, Unreadable};

const MOST_BYTES: u64 = 1 << 20;
const MOST_FILES: usize = 20_000;
/// Steps times rows.
const MOST_STEPS: usize = 1_000_000;
/// A scenario's text once for each row, with the cells filled in.
const MOST_FILLED_BYTES: usize = 128 << 20;
const MOST_MISTAKES: usize = 20;

/// A scenario file: its cases or else its mistakes.
#[derive(Debug)]
pub struct ScenarioFile {
    pub path: PathBuf,
    pub name: String,
    /// The CSV file that it names.
    pub rows: Option<PathBuf>,
    pub cases: Vec<Case>,
    pub mistakes: Vec<Mistake>,
}

/// The files named, and the YAML files in and below the folders named, each once. Hidden ones are passed over.
pub fn find_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let (mut files, mut seen) = (Vec::new(), HashSet::new());
    let mut pending: Vec<_> = paths.iter().rev().cloned().collect();
    while let Some(path) = pending.pop() {
        let unreadable = |cause: std::io::Error| Error::invalid(format!("{}: {cause}.", path.display()));
        if !seen.insert(path.canonicalize().map_err(unreadable)?) {
            continue;
        }
        if seen.len() > MOST_FILES {
            return Err(Error::invalid(format!(
                "There are over {MOST_FILES} files and folders here. Choose a smaller folder."
            )));
        }
        if !path.is_dir() {
            files.push(path);
            continue;
        }
        let entries = fs::read_dir(&path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut entries: Vec<PathBuf> = entries.map_err(unreadable)?;
        entries.retain(|entry| {
            let name = entry.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            !name.starts_with('.') && (entry.is_dir() || name.ends_with(".yaml") || name.ends_with(".yml"))
        });
        entries.sort_by_cached_key(|entry| (entry.is_dir(), entry.clone()));
        pending.extend(entries.into_iter().rev());
    }
    Ok(files)
}

pub fn read_text(path: &Path) -> Result<String, Unreadable> {
    sheet::text(File::open(path).map_err(Unreadable::File)?, MOST_BYTES)
}

impl ScenarioFile {
    /// `rows` takes the place of the CSV file that the scenario names.
    pub fn load(path: &Path, rows: Option<&Path>) -> Self {
        match read_text(path) {
            Ok(text) => Self::parse(path, &text, rows),
            Err(cause) => Self::named_after(path).with(path, slip(0, cause.to_string(), "")),
        }
    }

    /// Reads `text` as if it were the file at `path`.
    pub fn parse(path: &Path, text: &str, rows: Option<&Path>) -> Self {
        let mut file = Self::named_after(path);
        let root = match tree::parse(text) {
            Ok(root) => root,
            Err(slip) => return file.with(path, slip),
        };
        let entries = root.entries("", &SCENARIO_KEYS).unwrap_or_default();
        let given = |key: &str| entries.iter().find(|entry| entry.0 == key).and_then(|entry| entry.1.text(key).ok());
        file.name = given("name").map(|name| one_line(name, 200)).filter(|name| !name.is_empty()).unwrap_or(file.name);
        file.rows = given("rows").map(|rows| path.with_file_name(rows.replace('\\', "/")));
        let (variables, revision) = match rows::variables(&root) {
            Ok(variables) => (variables, digest(text)),
            Err(slip) => return file.with(path, slip),
        };
        match (variables.first(), rows.map(Path::to_owned).or(file.rows.clone())) {
            (Some(_), Some(csv)) => file.add_rows(&root, &variables, &csv, &revision),
            (Some(variable), None) if !entries.is_empty() => file = file.with(path, rows::without_file(variable)),
            _ => match read::scenario(&rows::fill(&root, &[], &[], false), &file.name, &mut Patterns::default()) {
                Ok(_) if file.rows.is_some() => {
                    let advice = "Use one as in `say: \"{{question}}\"`, with the quotation marks.";
                    file = file.with(path, slip(0, "The scenario has rows, but uses none of their columns.", advice));
                }
                Ok(scenario) => {
                    let (name, key) = (file.name.clone(), digest(&file.identity()));
                    let (path, scenario) = (path.display().to_string(), Arc::new(scenario));
                    file.cases.push(Case { name, file: path, row: None, key, revision, scenario });
                }
                Err(slips) => file.mistakes.extend(slips.into_iter().take(MOST_MISTAKES).map(|it| mistake(path, it))),
            },
        }
        file
    }

    fn add_rows(&mut self, root: &Node, variables: &[Variable], csv: &Path, revision: &str) {
        let names: Vec<_> = variables.iter().map(|variable| variable.name.as_str()).collect();
        let rows = match rows::read(csv, &names) {
            Ok(rows) => rows,
            Err(slip) => return self.mistakes.push(mistake(csv, slip)),
        };
        if rows::filled_bytes(root, variables, &rows) > MOST_FILLED_BYTES {
            let message = format!("Its rows come to over {} MB of text.", MOST_FILLED_BYTES >> 20);
            return self.mistakes.push(mistake(&self.path, slip(0, message, "Use fewer rows.")));
        }
        let (identity, mut repeats, mut patterns) = (self.identity(), HashMap::new(), Patterns::default());
        for (line, values) in &rows {
            let scenario = match read::scenario(&rows::fill(root, &names, values, false), &self.name, &mut patterns) {
                Ok(scenario) if scenario.steps.len() * rows.len() <= MOST_STEPS => Ok(scenario),
                Ok(_) => Err(vec![slip(0, format!("Its rows come to over {MOST_STEPS} steps."), "Use fewer rows.")]),
                Err(slips) => Err(slips),
            };
            let scenario = match scenario {
                Ok(scenario) => Arc::new(scenario),
                Err(slips) => {
                    let row = format!("(With line {line} of {}.)", csv.display());
                    let in_row = |slip: Slip| Slip { message: format!("{} {row}", slip.message), ..slip };
                    self.mistakes
                        .extend(slips.into_iter().take(MOST_MISTAKES).map(|it| mistake(&self.path, in_row(it))));
                    return self.cases.clear();
                }
            };
            // By its values, not its line, so that a row keeps its history when others are added.
            let repeat = repeats.entry(values).and_modify(|count| *count += 1).or_insert(0);
            let key = digest(&format!("{identity} {values:?} {repeat}"));
            let name = match scenario.name == self.name {
                true => format!("{}: {}", self.name, one_line(&values[0], 80)),
                false => scenario.name.clone(),
            };
            let (file, revision) = (self.path.display().to_string(), revision.into());
            self.cases.push(Case { name, file, row: Some(*line), key, revision, scenario });
        }
    }

    fn named_after(path: &Path) -> Self {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        Self { path: path.into(), name, rows: None, cases: Vec::new(), mistakes: Vec::new() }
    }

    fn with(mut self, path: &Path, slip: Slip) -> Self {
        self.mistakes.push(mistake(path, slip));
        self
    }

    /// The same however the file was reached.
    fn identity(&self) -> String {
        self.path.canonicalize().as_ref().unwrap_or(&self.path).display().to_string()
    }
}

fn mistake(path: &Path, Slip { line, message, suggestion }: Slip) -> Mistake {
    Mistake { file: path.display().to_string(), line, message, suggestion }
}

fn digest(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..8])
}
