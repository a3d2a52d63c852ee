//! The writes that were asked of apps.

use model::{
    Time, Topic,
    apps::{Activity, ActivityId, AppWrite, ListActivity, Outcome},
};

use crate::{
    Db, Result, Tx,
    sql::{Columns, Json, Sql},
};

impl Db<'_> {
    pub fn app_activity(&self, page: &ListActivity) -> Result<Vec<Activity>> {
        let sql = "SELECT id, at, write, outcome FROM app_activity WHERE id < ? ORDER BY id DESC LIMIT ?";
        self.all(sql, (page.before.map_or(i64::MAX, |id| id.0), page.limit), |row| {
            Ok(Activity { id: ActivityId(row.get(0)?), at: row.at(1)?, write: row.json(2)?, outcome: row.json(3)? })
        })
    }
}

impl Tx<'_> {
    pub fn record_app_write(&self, write: &AppWrite, outcome: Outcome, now: Time) -> Result<ActivityId> {
        self.announce(Topic::Apps);
        let sql = "INSERT INTO app_activity (at, write, outcome) VALUES (?, ?, ?) RETURNING id";
        self.value(sql, (Sql(now), Json(write), Json(outcome))).map(ActivityId)
    }

    pub fn settle_app_write(&self, id: ActivityId, outcome: Outcome) -> Result<()> {
        self.announce(Topic::Apps);
        self.run("UPDATE app_activity SET outcome = ? WHERE id = ?", (Json(outcome), id.0)).map(drop)
    }
}
