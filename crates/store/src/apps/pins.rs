//! Pinned look-ups and their saved answers.

use model::{
    ConversationId, Topic,
    apps::{LookupAnswer, Pin, PinId, PinLookup},
};

use crate::{
    Db, Result, Tx,
    sql::{Columns, Json, Sql},
};

impl Db<'_> {
    /// Oldest first.
    pub fn pins(&self) -> Result<Vec<Pin>> {
        self.all("SELECT id, lookup FROM app_pins ORDER BY id", [], |row| {
            Ok(Pin { id: PinId(row.get(0)?), lookup: row.json(1)? })
        })
    }

    pub fn lookup_answer(
        &self,
        conversation: ConversationId,
        pin: PinId,
        target: &str,
    ) -> Result<Option<LookupAnswer>> {
        let sql = "SELECT answer FROM app_lookups WHERE conversation = ? AND pin = ? AND target = ?";
        self.first(sql, (Sql(conversation), pin.0, target), |row| row.json(0))
    }
}

impl Tx<'_> {
    pub fn add_pin(&self, lookup: &PinLookup) -> Result<PinId> {
        self.announce(Topic::Apps);
        self.value("INSERT INTO app_pins (lookup) VALUES (?) RETURNING id", [Json(lookup)]).map(PinId)
    }

    pub fn unpin_where(&self, goes: impl Fn(&Pin) -> bool) -> Result<()> {
        for pin in self.pins()?.into_iter().filter(goes) {
            self.run("DELETE FROM app_pins WHERE id = ?", [pin.id.0])?;
            self.run("DELETE FROM app_lookups WHERE pin = ?", [pin.id.0])?;
        }
        self.announce(Topic::Apps);
        Ok(())
    }

    pub fn put_lookup_answer(
        &self,
        conversation: ConversationId,
        pin: PinId,
        target: &str,
        answer: &LookupAnswer,
    ) -> Result<()> {
        let sql = "REPLACE INTO app_lookups SELECT ?1, id, ?3, ?4 FROM app_pins WHERE id = ?2";
        self.run(sql, (Sql(conversation), pin.0, target, Json(answer))).map(drop)
    }
}
