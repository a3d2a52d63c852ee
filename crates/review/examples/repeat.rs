//! Repeats exports, with fresh ids and earlier dates, until they hold so many messages. It feeds the benchmarks.
//!
//! `cargo run --release -p review --example repeat -- 1000000 out.jsonl.gz in.jsonl.gz…`

use std::{
    error::Error,
    fs::File,
    io::{BufRead, BufReader, BufWriter, Write},
};

use flate2::{Compression, read::MultiGzDecoder, write::GzEncoder};
use model::Time;
use serde_json::Value;

const SECONDS_BETWEEN_COPIES: i64 = 36 * 86_400;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [wanted, output, inputs @ ..] = arguments.as_slice() else {
        return Err("usage: repeat MESSAGES OUT.jsonl.gz IN.jsonl.gz…".into());
    };
    let mut threads: Vec<Value> = Vec::new();
    for input in inputs {
        for line in BufReader::new(MultiGzDecoder::new(File::open(input)?)).lines() {
            threads.push(serde_json::from_str(&line?)?);
        }
    }
    threads.retain(|thread| thread["messages"][0].is_object());
    threads.sort_by_cached_key(|thread| thread["created_at"].to_string());

    let mut out = BufWriter::new(GzEncoder::new(File::create(output)?, Compression::fast()));
    let (mut random, mut left) = (fastrand::Rng::with_seed(1), wanted.parse::<usize>()?);
    for (index, original) in threads.iter().cycle().enumerate() {
        if left == 0 {
            break;
        }
        let earlier = i64::try_from(index / threads.len())? * SECONDS_BETWEEN_COPIES + random.i64(0..3_600);
        let mut thread = original.clone();
        refresh(&mut thread, earlier, &mut random)?;
        let messages = thread["messages"].as_array_mut().ok_or("a thread has no messages")?;
        messages.truncate(left);
        left -= messages.len();
        messages.iter_mut().try_for_each(|message| refresh(message, earlier, &mut random))?;
        writeln!(out, "{thread}")?;
    }
    out.into_inner()?.finish()?;
    Ok(())
}

fn refresh(object: &mut Value, earlier: i64, random: &mut fastrand::Rng) -> Result<(), Box<dyn Error>> {
    let at: Time = object["created_at"].as_str().unwrap_or_default().parse()?;
    object["created_at"] = at.plus_seconds(-earlier).to_string().into();
    object["id"] = uuid::Builder::from_random_bytes(random.u128(..).to_le_bytes()).into_uuid().to_string().into();
    Ok(())
}
