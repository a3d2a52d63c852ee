//! Pages sized for an assistant's context.

use schemars::JsonSchema;
use serde::Serialize;

/// Some 8,000 tokens.
const PAGE_BYTES: usize = 32_000;

#[derive(Serialize, JsonSchema)]
pub(super) struct Page<T> {
    pub data: Vec<T>,
    /// Pass it as `after` for the next page. Null on the last.
    pub next: Option<String>,
}

/// As many of `items` as fit a page, and one at least.
pub(super) fn fitting<T: Serialize>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut used = 0;
    let fits = |item: &T| {
        let is_first = used == 0;
        used += serde_json::json!(item).to_string().len();
        is_first || used <= PAGE_BYTES
    };
    items.into_iter().take_while(fits).collect()
}

/// A page of a list that is read whole, and so can be paged by offset.
pub(super) fn page<T: Serialize>(items: Vec<T>, after: Option<&str>) -> model::Result<Page<T>> {
    let start = after
        .map_or(Ok(0), str::parse::<usize>)
        .map_err(|_| model::Error::invalid("`after` takes the `next` of the page before."))?;
    let total = items.len();
    let data = fitting(items.into_iter().skip(start));
    let end = start.saturating_add(data.len());
    Ok(Page { data, next: (end < total).then(|| end.to_string()) })
}
