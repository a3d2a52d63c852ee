//! Reading a tool's reply, whose form Assembly shows only by example: structured content, or JSON text.

use model::{
    Error, Result,
    apps::{AppAnswer, AppDetail, AppOperation, AppSummary},
    one_line,
};
use rmcp::model::CallToolResult;
use serde::Deserialize;
use serde_json::Value;

use crate::server::{NOT_MODIFIED, STATUS_KEY};

pub(super) fn answer(result: CallToolResult) -> AppAnswer {
    let texts: Vec<_> = result.content.iter().filter_map(|block| Some(block.as_text()?.text.as_str())).collect();
    let data = texts.first().and_then(|text| serde_json::from_str(text).ok()).or(result.structured_content);
    let text = match &data {
        Some(data) if texts.is_empty() => data.to_string(),
        _ => texts.join("\n"),
    };
    let given = result.meta.and_then(|meta| u16::deserialize(meta.get(STATUS_KEY)?).ok());
    let spelled =
        || text.strip_prefix("HTTP ").or(text.starts_with(NOT_MODIFIED).then_some(&text))?.get(..3)?.parse().ok();
    let status = given.or_else(spelled);
    AppAnswer { ok: result.is_error != Some(true) && status.is_none_or(|status| status < 400), status, text, data }
}

pub(super) fn read<T>(answer: AppAnswer, parse: impl FnOnce(&Value) -> serde_json::Result<T>) -> Result<T> {
    let said = || one_line(&answer.text, 400);
    match &answer.data {
        _ if answer.status == Some(404) => Err(Error::not_found(said())),
        _ if !answer.ok => Err(Error::failed(said())),
        Some(data) => parse(data)
            .map_err(|cause| Error::failed(format!("The server's reply cannot be read ({cause}): {}", said()))),
        None => Err(Error::failed(format!("The server's reply is not JSON: {}", said()))),
    }
}

/// Leaves out operations that `app_api` could not call, such as a HEAD.
pub(super) fn detail(reply: &Value) -> serde_json::Result<AppDetail> {
    let listed = Vec::<Value>::deserialize(&reply["operations"])?;
    let operations = listed.iter().filter_map(|operation| AppOperation::deserialize(operation).ok()).collect();
    Ok(AppDetail { app: AppSummary::deserialize(reply)?, operations })
}
