//! Takes in the notes, tags, reviews and scorecards of an imported line.
//!
//! Invariant: it removes nothing, and brings back nothing that was removed here.

use model::{
    ConversationId, Time,
    review::{Imported, Scorecards},
};
use store::{Result, Tx, review::Work};

use crate::{mask, record::Local};

pub(crate) fn merge_work(
    tx: &Tx<'_>,
    id: ConversationId,
    local: Local,
    now: Time,
    imported: &mut Imported,
) -> Result<()> {
    imported.read += 1;
    let tags = local.tags.iter().filter(|tag| !(local.masked && mask::has_blanks(tag))).map(|tag| Work::Tag(tag));
    for work in local.notes.iter().map(Work::Note).chain(tags).chain(local.reviews.iter().map(Work::Review)) {
        match work {
            _ if tx.was_removed(id, work)? => imported.removed += u32::from(!is_back(tx, id, work)?),
            Work::Note(note) => imported.notes += u32::from(tx.put_note(id, note, !local.masked)?),
            Work::Tag(tag) => imported.tags += u32::from(tx.set_tag(id, tag, true)?),
            Work::Review(review) => imported.reviews += u32::from(tx.put_review(id, review)?),
        }
    }
    if local.seen_with_human {
        tx.observe_handoff(id, now)?;
    }
    local.scorecards.map_or(Ok(()), |theirs| merge_scorecards(tx, theirs))
}

/// Whether what was removed has since been added again, or restored from a backup.
fn is_back(tx: &Tx<'_>, id: ConversationId, work: Work<'_>) -> Result<bool> {
    let here = tx.local_work(id)?;
    Ok(match work {
        Work::Note(note) => here.notes.iter().any(|it| it.id == note.id),
        Work::Tag(tag) => here.tags.iter().any(|it| it == tag),
        Work::Review(review) => {
            here.reviews.iter().any(|it| it.reviewer.id == review.reviewer.id && it.subject == review.subject)
        }
    })
}

/// A workspace that never edited its scorecard takes the sender's. Any other only gains those it has no name for.
fn merge_scorecards(tx: &Tx<'_>, theirs: Scorecards) -> Result<()> {
    let own: Scorecards = tx.setting()?;
    let mut merged = if own == Scorecards::default() { Scorecards(Vec::new()) } else { own.clone() };
    for scorecard in theirs.0 {
        if merged.named(&scorecard.name).is_none() {
            merged.0.push(scorecard);
        }
    }
    merged.check()?;
    if merged == own { Ok(()) } else { tx.put_setting(&merged) }
}
