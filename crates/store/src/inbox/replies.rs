//! Saved replies.

use model::{
    Error, Topic,
    inbox::{RepliesImported, SavedReply, shortcut_name},
};

use crate::{Db, Result, Tx};

impl Db<'_> {
    pub fn saved_replies(&self) -> Result<Vec<SavedReply>> {
        self.all("SELECT shortcut, text FROM saved_replies ORDER BY shortcut", [], |row| {
            Ok(SavedReply { shortcut: row.get(0)?, text: row.get(1)? })
        })
    }

    fn saved_text(&self, shortcut: &str) -> Result<Option<String>> {
        self.first("SELECT text FROM saved_replies WHERE shortcut = ?", [shortcut], |row| row.get(0))
    }
}

impl Tx<'_> {
    pub fn put_saved_reply(&self, reply: &SavedReply, replaces: Option<&str>) -> Result<()> {
        self.run("DELETE FROM saved_replies WHERE shortcut = ?", [replaces.map(shortcut_name)])?;
        if self.saved_text(&reply.shortcut)?.is_some() {
            return Err(Error::invalid(format!("There is already a saved reply /{}.", reply.shortcut)).into());
        }
        self.write_saved_reply(reply)
    }

    fn write_saved_reply(&self, reply: &SavedReply) -> Result<()> {
        self.announce(Topic::SavedReplies);
        self.run("REPLACE INTO saved_replies VALUES (?, ?)", [&reply.shortcut, &reply.text]).map(drop)
    }

    pub fn delete_saved_reply(&self, shortcut: &str) -> Result<()> {
        let shortcut = shortcut_name(shortcut);
        self.announce(Topic::SavedReplies);
        match self.run("DELETE FROM saved_replies WHERE shortcut = ?", [&shortcut])? {
            0 => Err(Error::not_found(format!("There is no saved reply /{shortcut}.")).into()),
            _ => Ok(()),
        }
    }

    pub fn import_saved_replies(&self, replies: Vec<SavedReply>, replace: bool) -> Result<RepliesImported> {
        let mut imported = RepliesImported::default();
        for reply in replies {
            match self.saved_text(&reply.shortcut)? {
                Some(text) if text == reply.text => imported.unchanged += 1,
                Some(_) if !replace => imported.kept.push(reply.shortcut),
                saved => {
                    self.write_saved_reply(&reply)?;
                    *if saved.is_some() { &mut imported.replaced } else { &mut imported.added } += 1;
                }
            }
        }
        Ok(imported)
    }
}
