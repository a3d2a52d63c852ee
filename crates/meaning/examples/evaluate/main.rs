//! Reproduces the figures of docs/topics.md.
//!
//! `cargo run -p meaning --example evaluate -- MODEL_FOLDER (means | groups BANKING77.csv | speed BANKING77.csv)`

mod groups;
mod means;

use std::path::Path;

use meaning::Embedder;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

fn main() -> Outcome {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [model, "means"] => means::report(&Embedder::load(Path::new(model))?),
        [model, "groups", csv] => groups::report(Path::new(model), Path::new(csv)),
        [model, "speed", csv] => groups::speed(Path::new(model), Path::new(csv)),
        _ => Err("usage: evaluate MODEL_FOLDER (means | groups BANKING77.csv | speed BANKING77.csv)".into()),
    }
}
