//! Small documents stored whole: the workspace's settings, and the sync's report on itself.

use model::{Setting, SyncState, Topic};

use crate::{
    Db, Result, Tx,
    sql::{Columns, Json},
};

impl Db<'_> {
    pub fn setting<S: Setting>(&self) -> Result<S> {
        Ok(self.first("SELECT value FROM settings WHERE key = ?", [S::KEY], |row| row.json(0))?.unwrap_or_default())
    }

    pub fn sync_state(&self) -> Result<SyncState> {
        Ok(self.first("SELECT state FROM sync_state", [], |row| row.json(0))?.unwrap_or_default())
    }
}

impl Tx<'_> {
    pub fn put_setting<S: Setting>(&self, setting: &S) -> Result<()> {
        self.run("REPLACE INTO settings VALUES (?, ?)", (S::KEY, Json(setting)))?;
        self.announce(Topic::Settings);
        Ok(())
    }

    pub fn put_sync_state(&self, state: &SyncState) -> Result<()> {
        self.run("REPLACE INTO sync_state VALUES (1, ?)", [Json(state)])?;
        self.announce(Topic::Status);
        Ok(())
    }
}
