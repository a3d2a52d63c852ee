//! Alerts: which waits have had theirs, and which have been shown.
//!
//! Invariant: an alert is stored in the transaction that marks its wait as alerted, so no restart repeats or loses it.

use std::time::Duration;

use model::{Alert, AlertKind, AlertedThread, ConversationId, Time, Topic, attention::WaitKind, visitor_label};

use crate::{
    Db, Result, Tx,
    sql::{Columns, Json, Sql},
};

/// An alert that nobody claimed for this long is no longer news, and joins a summary.
const FRESH: Duration = Duration::from_secs(60);

/// Who is told. Each hears of every alert once.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    Window,
    Terminal,
}

impl Audience {
    fn name(self) -> &'static str {
        match self {
            Self::Window => "window",
            Self::Terminal => "terminal",
        }
    }
}

/// A thread that may be due an alert.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Candidate {
    pub id: ConversationId,
    pub wait: Option<(WaitKind, Time)>,
    /// When it was seen passing to a human, if its messages have not been read since.
    pub flipped_at: Option<Time>,
    pub stale: bool,
    pub mine: bool,
    pub alerted: bool,
    /// A reply, saved or still on its way from this desk, may be what passed it to a human.
    pub replied: bool,
    pub snoozed_until: Option<Time>,
    /// Its visitor wrote, or it was closed, during the snooze.
    pub snooze_broken: bool,
}

impl Db<'_> {
    pub fn alert_candidates(&self) -> Result<Vec<Candidate>> {
        let sql = "SELECT t.id, t.wait_kind, t.waiting_since, t.flipped_at, t.revision <> t.fetched_revision, t.mine,
                       m.alerted IS 1, m.snoozed_until, t.snoozed_until IS NULL,
                       EXISTS (SELECT 1 FROM outbox WHERE conversation = t.id AND kind = 'reply'
                           AND (state = 'sending' OR doubted AND state <> 'sent'))
                           OR t.first_human_at IS NOT NULL AND t.wait_kind IS NOT 'handoff'
                   FROM threads t LEFT JOIN marks m ON m.conversation = t.id
                   WHERE t.key IN (SELECT key FROM threads WHERE waiting_since IS NOT NULL
                       UNION ALL SELECT key FROM threads WHERE flipped_at IS NOT NULL
                       UNION ALL SELECT key FROM marks JOIN threads ON id = conversation WHERE marks.snoozed_until IS NOT NULL)
                   AND NOT t.test AND (m.reminded IS NOT 1 OR m.snoozed_until IS NOT NULL)";
        self.all(sql, [], |row| {
            Ok(Candidate {
                id: row.at(0)?,
                wait: row.at::<Option<_>>(1)?.zip(row.at(2)?),
                flipped_at: row.at(3)?,
                stale: row.get(4)?,
                mine: row.get(5)?,
                alerted: row.get(6)?,
                snoozed_until: row.at(7)?,
                snooze_broken: row.get(8)?,
                replied: row.get(9)?,
            })
        })
    }

    /// The last alert that this audience was given.
    pub fn claimed_through(&self, audience: Audience) -> Result<i64> {
        self.value("SELECT coalesce(max(through), 0) FROM alerts_claimed WHERE audience = ?", [audience.name()])
    }
}

impl Tx<'_> {
    /// Marks a thread's wait as alerted and, if it is `overdue` already, as needing no reminder.
    pub fn mark_alerted(&self, id: ConversationId, overdue: bool, now: Time) -> Result<()> {
        let server_now = now.plus_seconds(self.sync_state()?.skew_seconds);
        let assignments = "alerted = 1, alerted_at = ?3, reminded = reminded OR ?2,
                           alerted_count = (SELECT message_count FROM threads WHERE id = ?1 AND flipped_at IS NULL)";
        self.mark(id, assignments, (Sql(id), overdue, Sql(server_now)))
    }

    /// Lets a wait that needed no alert have its reminder all the same.
    pub fn allow_reminder(&self, id: ConversationId) -> Result<()> {
        self.mark(id, "reminded = 0", [Sql(id)])
    }

    pub fn add_alert(&self, threads: &[(ConversationId, AlertKind)], summary: bool, now: Time) -> Result<()> {
        self.run("INSERT INTO alerts (at, summary, threads) VALUES (?, ?, ?)", (Sql(now), summary, Json(threads)))?;
        self.announce(Topic::Alerts);
        Ok(())
    }

    /// Takes the alerts after `through`, moving it past them. Old ones come as one summary of those still waiting.
    pub fn claim_alerts(&self, audience: Audience, through: &mut i64, now: Time) -> Result<Vec<Alert>> {
        type Stored = (i64, Time, bool, Vec<(ConversationId, AlertKind)>);
        let rows: Vec<Stored> =
            self.all("SELECT id, at, summary, threads FROM alerts WHERE id > ? ORDER BY id", [*through], |row| {
                Ok((row.get(0)?, row.at(1)?, row.get(2)?, row.json(3)?))
            })?;
        let Some(&(last, ..)) = rows.last() else { return Ok(Vec::new()) };
        self.run("REPLACE INTO alerts_claimed VALUES (?, ?)", (audience.name(), last))?;

        let mut alerts = vec![Alert { at: now, summary: true, threads: Vec::new() }];
        let mut summed_up = std::collections::HashSet::new();
        for (_, at, summary, threads) in rows {
            for (id, kind) in threads {
                let Some(thread) = self.summary(id)? else { continue };
                let unread_handoff = thread.fetched_at.is_none() && thread.conversation.is_with_human();
                let waiting = thread.waiting_since.is_some() || unread_handoff;
                let alerted = AlertedThread {
                    conversation: id,
                    kind,
                    visitor: visitor_label(&thread.conversation),
                    preview: thread.preview,
                };
                if !summary && now.since(at) < FRESH {
                    alerts.push(Alert { at, summary, threads: vec![alerted] });
                } else if waiting && summed_up.insert(id) {
                    alerts[0].threads.push(alerted);
                }
            }
        }
        alerts.retain(|alert| !alert.threads.is_empty());
        *through = last;
        Ok(alerts)
    }

    pub fn prune_alerts(&self, before: Time) -> Result<()> {
        self.run("DELETE FROM alerts WHERE at < ?", [Sql(before)]).map(drop)
    }
}
