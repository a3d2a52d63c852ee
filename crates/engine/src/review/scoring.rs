//! Scorecards, reviews, samples and reports.

use model::{
    Result,
    review::{
        DeleteReview, Draw, DrawSample, GetQuality, GetReport, GetSample, GetScorecards, ListSamples, LoadScorecards,
        QualityReport, Report, Review, Sample, SaveReview, Scorecards, SetScorecards,
    },
};

use super::reviewer::{author, reviewer};
use crate::{Context, Handle, blocking, search::calendar};

impl Handle for GetScorecards {
    async fn handle(self, context: &Context) -> Result<Scorecards> {
        context.read(|db| db.setting()).await
    }
}

impl Handle for SetScorecards {
    async fn handle(self, context: &Context) -> Result<()> {
        self.0.check()?;
        context.write(move |tx| tx.put_setting(&self.0)).await
    }
}

impl Handle for LoadScorecards {
    async fn handle(self, context: &Context) -> Result<()> {
        context.call(SetScorecards(blocking(move || review::read_scorecards(&self.path)).await?)).await
    }
}

impl Handle for SaveReview {
    async fn handle(self, context: &Context) -> Result<Review> {
        let author = author(context)?;
        context.write(move |tx| author.save_review(tx, self)).await
    }
}

impl Handle for DeleteReview {
    async fn handle(self, context: &Context) -> Result<()> {
        let reviewer = reviewer(context)?;
        context.write(move |tx| tx.delete_review(self.id, &reviewer, self.subject)).await
    }
}

impl Handle for GetSample {
    async fn handle(self, context: &Context) -> Result<Option<Sample>> {
        let reviewer = reviewer(context)?;
        context.read(move |db| review::sample(db, &self.query, &reviewer)).await
    }
}

impl Handle for DrawSample {
    async fn handle(self, context: &Context) -> Result<Sample> {
        let (reviewer, store) = (reviewer(context)?, context.workspace()?.store().clone());
        blocking(move || Ok(review::draw_sample(&store, &self, &reviewer, &calendar())?)).await
    }
}

impl Handle for ListSamples {
    async fn handle(self, context: &Context) -> Result<Vec<Draw>> {
        context.read(|db| db.latest_draws()).await
    }
}

impl Handle for GetReport {
    async fn handle(self, context: &Context) -> Result<Report> {
        context.read(move |db| review::report(db, &self.query, &calendar())).await
    }
}

impl Handle for GetQuality {
    async fn handle(self, context: &Context) -> Result<QualityReport> {
        context.read(move |db| review::quality(db, &self.query, &calendar())).await
    }
}
