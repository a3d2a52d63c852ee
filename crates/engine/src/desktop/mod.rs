//! Preferences of the window.

use model::{
    Event, Result,
    desktop::{GetPreferences, Preferences, SetPreferences},
};

use crate::{Context, Engine, Handle, Table, blocking};

pub(crate) fn register(table: &mut Table) {
    table.add::<GetPreferences>();
    table.add::<SetPreferences>();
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
