//! Notes, tags, reviews, reports, import and export.

mod notes;
mod reviewer;
mod scoring;
mod transfer;

use model::review::*;

use crate::Table;

pub(crate) fn register(table: &mut Table) {
    table.add::<GetLocalWork>().add::<AddNote>().add::<EditNote>().add::<DeleteNote>();
    table.add::<TagThread>().add::<TagThreads>().add::<ListTags>();
    table.add::<GetReviewer>().add::<RenameReviewer>().add::<GetScorecards>().add::<SetScorecards>();
    table.add::<LoadScorecards>();
    table.add::<SaveReview>().add::<DeleteReview>().add::<GetSample>().add::<DrawSample>().add::<ListSamples>();
    table.add::<GetReport>().add::<GetQuality>().add::<Export>().add::<Import>().add::<ForgetVisitor>();
}
