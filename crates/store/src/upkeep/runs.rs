//! Adds another file's QA runs to this store. A run is known by when it started: its number is one file's own.
//!
//! Invariant: numbers stay in the order of starts, since a case's latest result is that of the highest number.

use std::collections::BTreeMap;

use model::{Time, qa::RunSummary};
use rusqlite::{Connection, params_from_iter, types::Value};

use super::scan::{Shape, values};
use crate::{Result, Tx, sql::Columns};

pub(super) const RUNS: &str = "runs";

/// Gives the first failure to read. A run that has not ended, or cannot be read whole, is left out.
pub(super) fn add_runs(
    tx: &Tx<'_>,
    runs: &Shape,
    source: &Connection,
    added: &mut u64,
) -> Result<Option<rusqlite::Error>> {
    let sql = "SELECT summary, id FROM runs WHERE summary NOT NULL";
    let here = tx.all(sql, [], |row| Ok((row.json::<RunSummary>(0)?.started, row.get(1)?)))?;
    let mut numbers: BTreeMap<Time, i64> = here.into_iter().collect();
    let results = Shape::of(tx, "run_results")?;
    let (select, insert) =
        (format!("SELECT {} FROM run_results WHERE run = ?", results.list()), results.insert("IGNORE"));
    let (count_before, mut lost_results) = (numbers.len(), None);
    let damage = runs.scan(source, ", id", |row| {
        let (Value::Text(summary), Some(&Value::Integer(theirs))) = (&row[runs.place_of("summary")], row.last()) else {
            return Ok(());
        };
        let started = serde_json::from_str(summary).ok().map(|summary: RunSummary| summary.started);
        let Some(started) = started.filter(|started| !numbers.contains_key(started)) else { return Ok(()) };
        match source
            .prepare_cached(&select)
            .and_then(|mut all| all.query_map([theirs], values)?.collect::<Result<Vec<_>, _>>())
        {
            Ok(rows) => {
                let number = add_last(tx, summary, theirs)?;
                for mut row in rows {
                    row[results.place_of("run")] = number.into();
                    tx.run(&insert, params_from_iter(row))?;
                }
                numbers.insert(started, number);
                *added += 1;
            }
            Err(error) => lost_results = Some(error),
        }
        Ok(())
    })?;
    if numbers.len() > count_before && !numbers.values().is_sorted() {
        numbers.into_values().try_for_each(|number| move_last(tx, number))?;
    }
    Ok(damage.or(lost_results))
}

/// Adds a run under its own number if that comes after all others, and otherwise under the next.
fn add_last(tx: &Tx<'_>, summary: &str, own_number: i64) -> Result<i64> {
    let number: i64 = tx.value("SELECT max(?, coalesce(max(id), 0) + 1) FROM runs", [own_number])?;
    tx.run("INSERT INTO runs (id, summary) VALUES (?1, json_set(?2, '$.id', ?1))", (number, summary))?;
    Ok(number)
}

fn move_last(tx: &Tx<'_>, number: i64) -> Result<()> {
    let summary: String = tx.value("SELECT summary FROM runs WHERE id = ?", [number])?;
    tx.run("UPDATE run_results SET run = ? WHERE run = ?", (add_last(tx, &summary, number)?, number))?;
    tx.run("DELETE FROM runs WHERE id = ?", [number]).map(drop)
}
