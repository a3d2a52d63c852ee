//! Every operation by name, for the window's one generic command.

use std::{collections::HashMap, sync::LazyLock};

use futures_util::future::BoxFuture;
use model::{Error, Result};
use serde_json::value::RawValue;

use crate::{Context, Handle};

type Row = for<'a> fn(&'a Context, &'a str) -> BoxFuture<'a, Result<Box<RawValue>>>;

#[derive(Default)]
pub(crate) struct Table(HashMap<&'static str, Row>);

impl Table {
    pub(crate) fn add<O: Handle>(&mut self) -> &mut Self {
        let earlier = self.0.insert(O::NAME, |context, json| {
            Box::pin(async move {
                let request: O =
                    serde_json::from_str(json).map_err(|error| Error::invalid(format!("{}: {error}", O::NAME)))?;
                serde_json::value::to_raw_value(&context.call(request).await?).map_err(Error::failed)
            })
        });
        debug_assert!(earlier.is_none(), "two operations are named {}", O::NAME);
        self
    }
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::default();
    crate::handlers::register(&mut table);
    crate::search::register(&mut table);
    crate::inbox::register(&mut table);
    crate::review::register(&mut table);
    crate::topics::register(&mut table);
    crate::qa::register(&mut table);
    crate::apps::register(&mut table);
    crate::sandbox::register(&mut table);
    crate::upkeep::register(&mut table);
    crate::desktop::register(&mut table);
    table
});

impl Context {
    /// Runs the operation of this name on its JSON, and gives its output as JSON.
    pub async fn dispatch(&self, name: &str, json: &str) -> Result<Box<RawValue>> {
        TABLE.0.get(name).ok_or_else(|| Error::invalid(format!("There is no operation {name}.")))?(self, json).await
    }
}
