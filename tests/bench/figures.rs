//! Timing commands, and printing what was measured.

use std::{
    process::{Command, Stdio},
    time::Instant,
};

/// Milliseconds, in any order.
#[derive(Default, Clone)]
pub struct Samples(pub Vec<f64>);

impl Samples {
    pub fn of(count: usize, mut sample: impl FnMut() -> f64) -> Self {
        Self((0..count).map(|_| sample()).collect())
    }

    /// By nearest rank.
    pub fn percentile(&self, percent: usize) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort_by(f64::total_cmp);
        sorted[(sorted.len() * percent).div_ceil(100).max(1) - 1]
    }

    pub fn median(&self) -> f64 {
        self.percentile(50)
    }
}

/// Runs a command that must succeed, and gives the milliseconds from its start to its end.
pub fn time(command: &mut Command) -> f64 {
    let started = Instant::now();
    let output = command.stdin(Stdio::null()).output().unwrap_or_else(|cause| panic!("{command:?}: {cause}"));
    let took = started.elapsed().as_secs_f64() * 1000.0;
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    took
}

/// Like [`time`], with the most memory that the command held, in megabytes.
pub fn time_and_memory(command: &Command) -> (f64, f64) {
    let report = tempfile::NamedTempFile::new().unwrap();
    let mut measured = Command::new("time");
    measured.args(["--format=%M", "--output"]).arg(report.path()).arg(command.get_program()).args(command.get_args());
    measured.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let took = time(measured.current_dir(command.get_current_dir().unwrap_or(".".as_ref())));
    (took, std::fs::read_to_string(report.path()).unwrap().trim().parse::<f64>().unwrap() / 1024.0)
}

pub fn span(milliseconds: f64) -> String {
    match milliseconds {
        ..10.0 => format!("{milliseconds:.1} ms"),
        ..1000.0 => format!("{milliseconds:.0} ms"),
        _ => format!("{:.1} s", milliseconds / 1000.0),
    }
}

pub fn header(columns: &[&str]) {
    println!("| {} |\n|{}", columns.join(" | "), " --- |".repeat(columns.len()));
}

pub fn row(name: &str, cells: &[String]) {
    println!("| {name} | {} |", cells.join(" | "));
}
