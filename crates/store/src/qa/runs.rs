//! The history of scenario runs.

use model::{
    Topic,
    qa::{Attempt, CaseResult, Latest, Outcome, RunId, RunSummary},
};

use crate::{
    Db, Result, Tx,
    sql::{Columns, Json},
};

const KEPT_RUNS: u32 = 200;
/// Older runs keep transcripts and requests only for cases that have not been run since.
const RUNS_KEPT_WHOLE: u32 = 10;

impl Db<'_> {
    /// A case's latest result that has one of these outcomes.
    pub fn latest_result(&self, key: &str, among: &[Outcome]) -> Result<Option<Latest>> {
        self.first(
            "SELECT run, result FROM run_results
             WHERE key = ? AND instr(?, outcome) ORDER BY run DESC LIMIT 1",
            (key, Json(among)),
            |row| Ok(Latest { run: RunId(row.get(0)?), result: row.json(1)? }),
        )
    }

    /// Those that ended, the newest first.
    pub fn runs(&self, limit: u32) -> Result<Vec<RunSummary>> {
        self.all("SELECT summary FROM runs WHERE summary NOT NULL ORDER BY id DESC LIMIT ?", [limit], |row| row.json(0))
    }

    pub fn run_summary(&self, run: RunId) -> Result<Option<RunSummary>> {
        self.first("SELECT summary FROM runs WHERE id = ? AND summary NOT NULL", [run.0], |row| row.json(0))
    }

    pub fn run_results(&self, run: RunId) -> Result<Vec<(CaseResult, Vec<Attempt>)>> {
        self.all(
            "SELECT result, coalesce(attempts, '[]') FROM run_results WHERE run = ? ORDER BY position",
            [run.0],
            |row| Ok((row.json(0)?, row.json(1)?)),
        )
    }

    pub fn attempts(&self, run: RunId, key: &str) -> Result<Vec<Attempt>> {
        let sql = "SELECT attempts FROM run_results WHERE key = ? AND run = ? AND attempts NOT NULL";
        Ok(self.first(sql, (key, run.0), |row| row.json(0))?.unwrap_or_default())
    }
}

impl Tx<'_> {
    pub fn begin_run(&self) -> Result<RunId> {
        self.value("INSERT INTO runs DEFAULT VALUES RETURNING id", []).map(RunId)
    }

    pub fn add_result(&self, run: RunId, position: u32, result: &CaseResult, attempts: &[Attempt]) -> Result<()> {
        let row = (run.0, position, &result.key, Json(result.outcome), Json(result), Json(attempts));
        self.run("INSERT INTO run_results VALUES (?, ?, ?, ?, ?, ?)", row)?;
        self.announce(Topic::Runs);
        Ok(())
    }

    pub fn end_run(&self, summary: &RunSummary) -> Result<()> {
        let id = summary.id.0;
        self.run("UPDATE runs SET summary = ? WHERE id = ?", (Json(summary), id))?;
        self.run("DELETE FROM run_results WHERE run <= ?", [id.saturating_sub(KEPT_RUNS)])?;
        self.run("DELETE FROM runs WHERE id <= ?", [id.saturating_sub(KEPT_RUNS)])?;
        self.run(
            "UPDATE run_results AS old SET attempts = NULL
             WHERE run <= ? AND attempts NOT NULL
               AND EXISTS (SELECT 1 FROM run_results WHERE key = old.key AND run > old.run)",
            [id.saturating_sub(RUNS_KEPT_WHOLE)],
        )?;
        self.announce(Topic::Runs);
        Ok(())
    }
}
