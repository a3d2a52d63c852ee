//! How often `means:` is wrong, on model-written and model-labelled pairs.
//!
//! A row is an expected sentence, two rewordings that should pass, and up to three near misses that should not: its
//! negation or opposite, a changed figure, and another statement in nearly the same words.

use meaning::{CLOSE_ENOUGH, Embedder};

use crate::Outcome;

const SETS: [(&str, &str); 2] =
    [("tuning", include_str!("pairs-tuning.tsv")), ("held out", include_str!("pairs-held-out.tsv"))];
const KINDS: [&str; 5] = ["same", "negated", "figure", "other", "unrelated"];

pub fn report(embedder: &Embedder) -> Outcome {
    for (name, text) in SETS {
        let rows: Vec<Vec<_>> = text.lines().map(|line| line.split('\t').collect()).collect();
        let (kinds, rows) = (&rows[0], &rows[1..]);
        let mut pairs = Vec::new();
        for (index, row) in rows.iter().enumerate() {
            let replies = kinds.iter().zip(row).skip(1).filter(|(_, reply)| !reply.is_empty());
            pairs.extend(replies.map(|(&kind, &reply)| (kind, row[0], reply)));
            pairs.push(("unrelated", row[0], rows[(index + 1) % rows.len()][2]));
        }
        println!("{name:<10} pairs  mean score  wrong by score alone  wrong");
        for kind in KINDS {
            let (mut count, mut total, mut wrong_by_score, mut wrong) = (0, 0.0, 0, 0);
            for (_, expected, reply) in pairs.iter().filter(|pair| pair.0 == kind) {
                let likeness = embedder.likeness(expected, reply)?;
                count += 1;
                total += likeness.score;
                wrong_by_score += u32::from((likeness.score >= CLOSE_ENOUGH) != (kind == "same"));
                if likeness.passes(CLOSE_ENOUGH) != (kind == "same") {
                    wrong += 1;
                    if name == "tuning" {
                        eprintln!("    {expected} | {reply} | {likeness:.2?}");
                    }
                }
            }
            println!("{kind:<10} {count:>5} {:>11.2} {wrong_by_score:>21} {wrong:>6}", total / count as f32);
        }
    }
    Ok(())
}
