//! Who signs the work done on this computer, in every workspace.

use model::{
    Result, Setting, Time,
    review::{GetReviewer, RenameReviewer, Reviewer, check_name},
};
use parking_lot::Mutex;
use review::Author;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{Context, Handle};

#[derive(Default, Serialize, Deserialize)]
struct Signature(Option<Reviewer>);

impl Setting for Signature {
    const KEY: &'static str = "reviewer";
}

/// Held while the signature is read or made, so that two first uses do not make two.
#[derive(Default)]
struct Signing(Mutex<()>);

pub(super) fn reviewer(context: &Context) -> Result<Reviewer> {
    let (home, signing) = (context.engine().home(), context.engine().state::<Signing>());
    let _turn = signing.0.lock();
    if let Signature(Some(reviewer)) = home.setting()? {
        return Ok(reviewer);
    }
    let login = ["USER", "USERNAME"].into_iter().find_map(|name| std::env::var(name).ok()).unwrap_or_default();
    let reviewer = Reviewer { id: Uuid::new_v4(), name: check_name(&login, "a reviewer").unwrap_or("Reviewer").into() };
    home.put_setting(&Signature(Some(reviewer.clone())))?;
    Ok(reviewer)
}

pub(super) fn author(context: &Context) -> Result<Author> {
    Ok(Author { reviewer: reviewer(context)?, now: Time::now() })
}

impl Handle for GetReviewer {
    async fn handle(self, context: &Context) -> Result<Reviewer> {
        reviewer(context)
    }
}

impl Handle for RenameReviewer {
    async fn handle(self, context: &Context) -> Result<Reviewer> {
        let reviewer = Reviewer { name: check_name(&self.name, "a reviewer")?.into(), ..reviewer(context)? };
        context.engine().home().put_setting(&Signature(Some(reviewer.clone())))?;
        Ok(reviewer)
    }
}
