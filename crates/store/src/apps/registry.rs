//! The user's own apps, the servers they have connected, and those servers' contracts.

use model::{
    Time, Topic,
    apps::{AppId, AppServer, RegisteredApp},
};

use crate::{
    Db, Result, Tx,
    sql::{Columns, Json, Sql},
};

impl Db<'_> {
    /// By name.
    pub fn registered_apps(&self) -> Result<Vec<RegisteredApp>> {
        self.all("SELECT app FROM apps ORDER BY lower(app ->> 'name')", [], |row| row.json(0))
    }

    /// It changes whenever the app is registered again.
    pub fn app_registered_at(&self, id: &AppId) -> Result<Option<Time>> {
        self.first("SELECT registered_at FROM apps WHERE id = ?", [&id.0], |row| row.at(0))
    }

    pub fn app_with_contract(&self, id: &AppId) -> Result<Option<(RegisteredApp, String)>> {
        self.first("SELECT app, contract FROM apps WHERE id = ?", [&id.0], |row| Ok((row.json(0)?, row.get(1)?)))
    }

    /// By name.
    pub fn app_servers(&self) -> Result<Vec<AppServer>> {
        self.all("SELECT server FROM app_servers ORDER BY name", [], |row| row.json(0))
    }

    pub fn app_server(&self, name: &str) -> Result<Option<AppServer>> {
        self.first("SELECT server FROM app_servers WHERE name = ?", [name.trim().to_lowercase()], |row| row.json(0))
    }

    /// The hash and the text of the contract last fetched from the server at this URL.
    pub fn cached_contract(&self, url: &str, app: &AppId) -> Result<Option<(String, String)>> {
        let sql = "SELECT hash, document FROM app_contracts WHERE server = ? AND app = ?";
        self.first(sql, (url, &app.0), |row| Ok((row.get(0)?, row.get(1)?)))
    }
}

impl Tx<'_> {
    pub fn put_app(&self, app: &RegisteredApp, contract: &str, now: Time) -> Result<()> {
        self.run("REPLACE INTO apps VALUES (?, ?, ?, ?)", (&app.app.app_id.0, Sql(now), Json(app), contract))?;
        self.announce(Topic::Apps);
        Ok(())
    }

    pub fn remove_app(&self, id: &AppId) -> Result<()> {
        self.run("DELETE FROM apps WHERE id = ?", [&id.0])?;
        self.unpin_where(|pin| pin.lookup.source.server.is_none() && pin.lookup.app == *id)
    }

    pub fn put_app_server(&self, server: &AppServer) -> Result<()> {
        self.run("REPLACE INTO app_servers VALUES (?, ?)", (server.name.to_lowercase(), Json(server)))?;
        self.announce(Topic::Apps);
        Ok(())
    }

    pub fn remove_app_server(&self, server: &AppServer) -> Result<()> {
        let name = server.name.to_lowercase();
        self.run("DELETE FROM app_servers WHERE name = ?", [&name])?;
        self.run("DELETE FROM app_contracts WHERE server = ?", [&server.url])?;
        self.unpin_where(|pin| pin.lookup.source.server.as_ref().is_some_and(|used| used.to_lowercase() == name))
    }

    pub fn cache_contract(&self, url: &str, app: &AppId, hash: &str, document: &str) -> Result<()> {
        self.run("REPLACE INTO app_contracts VALUES (?, ?, ?, ?)", (url, &app.0, hash, document)).map(drop)
    }
}
