//! Keeping the ratings of reviews that are not finished.

use model::{
    Result,
    review::{GetUnsavedReviews, SetUnsavedReviews, UnsavedReviews},
};

use crate::{Context, Handle};

impl Handle for GetUnsavedReviews {
    async fn handle(self, context: &Context) -> Result<UnsavedReviews> {
        context.read(|db| db.setting()).await
    }
}

impl Handle for SetUnsavedReviews {
    async fn handle(self, context: &Context) -> Result<()> {
        context.write(move |tx| tx.put_setting(&self.0)).await
    }
}
