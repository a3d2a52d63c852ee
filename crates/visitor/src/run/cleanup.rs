//! Finding and closing the conversations that a killed run left open. It needs nothing but the server.

use assistloop::{ApiError, ApiErrorKind, Call, ConversationId, ListFilter, Origin, Paging, Status, Update};
use model::is_test_visitor;

use super::Stage;

/// `on_page` hears how many pages have been read, and of how many.
pub async fn open_test_threads(stage: &Stage, on_page: impl Fn(u32, u32)) -> Result<Vec<ConversationId>, ApiError> {
    let (mut line, open) = (stage.line(), ListFilter { status: Some(Status::Open), mode: None });
    let (mut found, mut next) = (Vec::new(), Some(Paging::FIRST));
    while let Some(paging) = next {
        let page = line.call(&Call::list(&open, paging)).await?;
        on_page(paging.page, page.last_page);
        let tests = page.readable().filter(|it| it.origin == Origin::PublicApi && is_test_visitor(&it.chat_user));
        found.extend(tests.filter(|it| it.is_open()).map(|conversation| conversation.id));
        next = page.next().filter(|next| next.page > paging.page);
    }
    found.sort();
    found.dedup();
    Ok(found)
}

pub async fn close_test_thread(stage: &Stage, id: ConversationId) -> Result<(), ApiError> {
    match stage.line().call(&Call::update(id, &Update { status: Some(Status::Closed), ..Update::default() })).await {
        Err(error) if error.kind != ApiErrorKind::NotFound => Err(error),
        _ => Ok(()),
    }
}
