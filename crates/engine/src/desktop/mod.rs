//! What the window keeps: its preferences, and work that is not yet saved.

use model::{
    Event, Result,
    desktop::{GetPreferences, GetUnfinished, Preferences, SetPreferences, SetUnfinished, Unfinished},
};

use crate::{Context, Engine, Handle, Table, blocking};

pub(crate) fn register(table: &mut Table) {
    table.add::<GetPreferences>().add::<SetPreferences>().add::<GetUnfinished>().add::<SetUnfinished>();
}

impl Engine {
    /// A file that cannot be read gives the defaults: it must keep neither the window nor an alert from showing.
    pub fn preferences(&self) -> Preferences {
        let saved = self.home().setting::<Preferences>().and_then(|saved| saved.check().map(|()| saved));
        saved.inspect_err(|error| tracing::warn!(%error, "unreadable preferences")).unwrap_or_default()
    }
}

impl Handle for GetPreferences {
    async fn handle(self, context: &Context) -> Result<Preferences> {
        Ok(context.engine().preferences())
    }
}

impl Handle for SetPreferences {
    async fn handle(self, context: &Context) -> Result<()> {
        self.0.check()?;
        let engine = context.engine().clone();
        blocking(move || {
            engine.home().put_setting(&self.0)?;
            engine.emit(Event::new(None, &self.0));
            Ok(())
        })
        .await
    }
}

impl Handle for GetUnfinished {
    async fn handle(self, context: &Context) -> Result<Option<String>> {
        context.read(move |db| Ok(db.setting::<Unfinished>()?.0.remove(&self.name))).await
    }
}

impl Handle for SetUnfinished {
    async fn handle(self, context: &Context) -> Result<()> {
        let write = move |tx: &store::Tx<'_>| {
            let mut all: Unfinished = tx.setting()?;
            all.0.insert(self.name, self.json);
            tx.put_setting(&all)
        };
        context.write(write).await
    }
}
