//! Reads scorecards from a file: JSON objects one after another, or a list of them.

use std::{fs::File, io, io::Read, path::Path};

use encoding_rs_io::DecodeReaderBytes;
use model::{
    Error, Result, one_line,
    review::{Scorecard, Scorecards},
};
use serde::Deserialize;
use serde_json::{Value, json};

const MAX_BYTES: u64 = 1 << 20;

pub fn read_scorecards(path: &Path) -> Result<Scorecards> {
    read(path).map_err(|cause| Error::invalid(format!("{}: {}.", path.display(), one_line(&cause, 300))))
}

fn read(path: &Path) -> Result<Scorecards, String> {
    let text = File::open(path).and_then(|file| io::read_to_string(DecodeReaderBytes::new(file).take(MAX_BYTES + 1)));
    let text = text.map_err(|cause| cause.to_string())?;
    if text.len() as u64 > MAX_BYTES {
        return Err("it is larger than 1 MB".into());
    }
    let mut scorecards = Vec::new();
    for value in serde_json::Deserializer::from_str(text.trim_start_matches('\u{FEFF}')).into_iter::<Value>() {
        let value = value.map_err(|cause| format!("it is not valid JSON: {cause}"))?;
        for written in value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice) {
            let number = scorecards.len() + 1;
            scorecards.push(scorecard(written).map_err(|cause| format!("scorecard {number}: {cause}"))?);
        }
    }
    Ok(Scorecards(scorecards))
}

fn scorecard(written: &Value) -> Result<Scorecard, String> {
    let scorecard = Scorecard::deserialize(written).map_err(|cause| cause.to_string())?;
    // A mistyped `critical` would otherwise leave a criterion ordinary, without a word.
    match stray_key(written, &json!(scorecard)) {
        Some(key) => Err(format!("there is no field `{key}`")),
        None => Ok(scorecard),
    }
}

fn stray_key<'a>(written: &'a Value, understood: &Value) -> Option<&'a str> {
    match written {
        Value::Object(fields) => fields
            .iter()
            .find_map(|(key, value)| understood.get(key).map_or(Some(key.as_str()), |known| stray_key(value, known))),
        Value::Array(items) => items.iter().enumerate().find_map(|(at, item)| stray_key(item, &understood[at])),
        _ => None,
    }
}
