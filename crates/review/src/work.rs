//! Writing notes, tags and reviews, and forgetting a visitor.

use model::{
    ConversationId, Error, Time, one_line,
    review::{
        AddNote, EditNote, ForgetVisitor, Forgotten, Note, NoteId, Review, Reviewer, SaveReview, check_note, check_tag,
    },
};
use store::{Db, Result, Store, Tx};
use uuid::Uuid;

/// Who is writing, and when.
#[derive(Debug, Clone)]
pub struct Author {
    pub reviewer: Reviewer,
    pub now: Time,
}

fn require_thread(db: &Db<'_>, id: ConversationId) -> Result<()> {
    Ok(db.summary(id)?.map(drop).ok_or_else(|| Error::unknown_thread(id))?)
}

impl Author {
    pub fn add_note(&self, tx: &Tx<'_>, request: &AddNote) -> Result<Note> {
        require_thread(tx, request.id)?;
        if let Some(message) = request.message
            && !tx.has_message(request.id, message)?
        {
            return Err(Error::not_found(format!("This conversation has no message {message}.")).into());
        }
        let note = Note {
            id: NoteId(Uuid::new_v4()),
            text: check_note(&request.text)?.to_owned(),
            author: self.reviewer.name.clone(),
            message: request.message,
            criterion: request.criterion.as_deref().map(|name| one_line(name, 120)),
            created_at: self.after(tx.notes_erased_until(request.id)?),
            edited_at: None,
        };
        tx.put_note(request.id, &note, false)?;
        Ok(note)
    }

    pub fn edit_note(&self, tx: &Tx<'_>, request: &EditNote) -> Result<Note> {
        let (id, note) = tx.note(request.note)?;
        let edited_at = Some(self.after(note.edited_at.max(Some(note.created_at))));
        let note = Note { text: check_note(&request.text)?.to_owned(), edited_at, ..note };
        tx.put_note(id, &note, true)?;
        Ok(note)
    }

    pub fn save_review(&self, tx: &Tx<'_>, request: SaveReview) -> Result<Review> {
        let SaveReview { id, subject, scorecard, ratings } = request;
        require_thread(tx, id)?;
        scorecard.check()?;
        let earlier = tx
            .local_work(id)?
            .reviews
            .into_iter()
            .find(|it| it.reviewer.id == self.reviewer.id && it.subject == subject);
        let review = Review {
            reviewer: self.reviewer.clone(),
            subject,
            verdict: scorecard.verdict(&ratings)?,
            scorecard,
            ratings,
            reviewed_at: self.after(earlier.map(|review| review.reviewed_at)),
        };
        tx.put_review(id, &review)?;
        Ok(review)
    }

    /// Later work wins a merge, so it must be dated later even when the clock has gone back.
    fn after(&self, earlier: Option<Time>) -> Time {
        earlier.map_or(self.now, |earlier| self.now.max(earlier + std::time::Duration::from_micros(1)))
    }
}

/// Gives the threads that changed.
pub fn set_tags(tx: &Tx<'_>, ids: &[ConversationId], add: &[String], remove: &[String]) -> Result<Vec<ConversationId>> {
    let wanted = remove.iter().map(|tag| (tag, false)).chain(add.iter().map(|tag| (tag, true)));
    let wanted = wanted.map(|(tag, present)| Ok((check_tag(tag)?, present))).collect::<model::Result<Vec<_>>>()?;
    let mut changed = Vec::new();
    for &id in ids {
        require_thread(tx, id)?;
        let mut any = false;
        for (tag, present) in &wanted {
            any |= tx.set_tag(id, tag, *present)?;
        }
        changed.extend(any.then_some(id));
    }
    Ok(changed)
}

pub fn forget(store: &Store, request: &ForgetVisitor, now: Time) -> Result<Forgotten> {
    let find = |db: &Db<'_>| {
        let ids = db.threads_of_visitor(request.visitor.trim())?;
        if ids.is_empty() || request.visitor.trim().is_empty() {
            let visitor = one_line(&request.visitor, 120);
            return Err(Error::not_found(format!(
                "No saved conversation has the id, visitor id or email address “{visitor}”."
            ))
            .into());
        }
        Ok((db.at_stake(&ids)?, ids))
    };
    if request.dry_run {
        return Ok(store.read(find)?.0);
    }
    let forgotten = store.write(|tx| {
        let (forgotten, ids) = find(tx)?;
        ids.into_iter().try_for_each(|id| tx.forget_with_notes(id, now))?;
        Ok(forgotten)
    })?;
    store.purge()?;
    Ok(forgotten)
}
