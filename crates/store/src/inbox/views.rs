//! Saved views.

use model::{Error, Topic, inbox::SavedView};

use crate::{Db, Result, Tx};

impl Db<'_> {
    pub fn saved_views(&self) -> Result<Vec<SavedView>> {
        self.all("SELECT name, query FROM saved_views ORDER BY id", [], |row| {
            Ok(SavedView { name: row.get(0)?, query: row.get(1)? })
        })
    }

    fn saved_view_id(&self, name: Option<&str>) -> Result<Option<i64>> {
        self.first("SELECT id FROM saved_views WHERE name = ?", [name], |row| row.get(0))
    }
}

impl Tx<'_> {
    /// A changed view keeps its place.
    pub fn put_saved_view(&self, view: &SavedView, replaces: Option<&str>) -> Result<()> {
        let id = self.saved_view_id(replaces)?;
        if self.saved_view_id(Some(&view.name))?.is_some_and(|named| Some(named) != id) {
            return Err(Error::invalid(format!("There is already a view named “{}”.", view.name)).into());
        }
        self.announce(Topic::SavedViews);
        self.run("REPLACE INTO saved_views VALUES (?, ?, ?)", (id, &view.name, &view.query)).map(drop)
    }

    pub fn delete_saved_view(&self, name: &str) -> Result<()> {
        self.announce(Topic::SavedViews);
        match self.run("DELETE FROM saved_views WHERE name = ?", [name.trim()])? {
            0 => Err(Error::not_found(format!("There is no view named “{name}”.")).into()),
            _ => Ok(()),
        }
    }
}
