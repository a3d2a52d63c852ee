//! The columns that lists, reports and alerts read, worked out from a thread's fields, messages and marks.

use model::{
    Mode, Role, ThreadSummary, Time,
    attention::{Turn, Turns, Wait},
    is_test_visitor, one_line, plain_text,
};
use rusqlite::params;

use crate::{
    Result, ThreadKey, Tx,
    sql::{Columns, Sql},
    threads::read::{SUMMARY_COLUMNS, summary_from},
};

const PREVIEW_CHARS: usize = 160;
/// Leaves room for the markup and white space that a preview drops.
const PREVIEW_SOURCE_BYTES: usize = 4000;

struct Inputs {
    thread: ThreadSummary,
    ai_seen: Option<u32>,
    flipped: bool,
    seen_human: bool,
    mine: bool,
    read_count: u32,
    dismissed_count: Option<u32>,
    snooze: Option<(Time, u32)>,
    alerted: bool,
    alerted_count: Option<u32>,
    alerted_at: Option<Time>,
}

impl Tx<'_> {
    /// Says whether the thread is still there.
    pub(crate) fn derive(&self, key: ThreadKey) -> Result<bool> {
        let Some(inputs) = self.inputs(key)? else { return Ok(false) };
        let Inputs { thread, .. } = &inputs;
        let conversation = &thread.conversation;
        let turns = self.turns(key)?;
        let turns = Turns(&turns);
        let present = thread.deleted_at.is_none();

        let wait = turns.wait(conversation, inputs.ai_seen, inputs.dismissed_count).filter(|_| present);
        let shown = wait.and(turns.unanswered().last(Role::Visitor)).or(turns.0.last());
        let preview = shown.map_or(Ok(None), |turn| self.preview(key, turn))?.unwrap_or_default();
        let sql = "SELECT count(*) > 0, min(position) FILTER (WHERE action_required) FROM messages
                   WHERE thread = ? AND (action_required OR action IS NOT NULL)";
        let (has_action, pending_action): (bool, Option<u32>) =
            self.first(sql, [key], |row| Ok((row.get(0)?, row.get(1)?)))?.unwrap_or_default();
        let (handoff_at, first_human_at) = turns.first_handoff();
        let handed_off = first_human_at.is_some() || conversation.response_mode == Mode::Human || inputs.seen_human;
        let unread = turns.unanswered().from(inputs.read_count).first(Role::Visitor).is_some();
        let snooze = inputs
            .snooze
            .filter(|&(_, count)| conversation.is_open() && turns.from(count).first(Role::Visitor).is_none());

        self.run(
            "UPDATE threads SET last_activity = ?, preview = ?, preview_role = ?, has_visitor = ?, has_action = ?,
                 pending_action = ?, handed_off = ?, handoff_at = ?, first_human_at = ?, waiting_since = ?,
                 wait_kind = ?, unread = ?, snoozed_until = ?, mine = ?, test = ? WHERE key = ?",
            params![
                Sql(turns.0.last().map_or(conversation.created_at, |turn| turn.at)),
                preview,
                shown.map(|turn| turn.role.as_str()),
                turns.first(Role::Visitor).is_some(),
                has_action,
                pending_action,
                handed_off,
                Sql(handoff_at.filter(|_| handed_off)),
                Sql(first_human_at),
                Sql(wait.map(|wait| wait.since)),
                Sql(wait.map(|wait| wait.kind)),
                unread && present && conversation.is_with_human(),
                Sql(snooze.map(|(until, _)| until)),
                inputs.mine,
                is_test_visitor(&conversation.chat_user),
                key,
            ],
        )?;
        if inputs.alerted && !inputs.flipped {
            self.follow_alerted_wait(&inputs, wait, turns)?;
        }
        Ok(true)
    }

    fn preview(&self, key: ThreadKey, turn: &Turn) -> Result<Option<String>> {
        self.first("SELECT content FROM messages WHERE thread = ? AND position = ?", (key, turn.position), |row| {
            // Cut here, since SQLite's own functions stop at a NUL.
            let text = row.get_ref(0)?.as_str_or_null()?.unwrap_or_default();
            let text = &text[..text.floor_char_boundary(PREVIEW_SOURCE_BYTES)];
            Ok(match turn.role {
                Role::Visitor => one_line(text, PREVIEW_CHARS),
                _ => one_line(&plain_text(text), PREVIEW_CHARS),
            })
        })
    }

    /// An alert covers one wait: it lapses when that wait ends, even if another has begun since.
    fn follow_alerted_wait(&self, inputs: &Inputs, wait: Option<Wait>, turns: Turns<'_>) -> Result<()> {
        let ended = match inputs.alerted_count.map(|count| turns.from(count)) {
            Some(since) => since.first(Role::Human).is_some() || since.ai_answered(),
            // It was marked before its messages were read. Their times are rounded down to the second.
            None => {
                turns.last(Role::Human).zip(inputs.alerted_at).is_some_and(|(reply, at)| reply.at.plus_seconds(1) > at)
            }
        };
        let lasting = wait.filter(|_| !ended).map(|_| inputs.alerted_count.unwrap_or(inputs.thread.message_count));
        let sql =
            "UPDATE marks SET alerted = ?2 IS NOT NULL, alerted_count = ?2, reminded = reminded AND ?2 IS NOT NULL
                   WHERE conversation = ?1";
        self.run(sql, (Sql(inputs.thread.conversation.id), lasting)).map(drop)
    }

    fn inputs(&self, key: ThreadKey) -> Result<Option<Inputs>> {
        static SELECT: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| {
            format!(
                "SELECT {SUMMARY_COLUMNS}, t.ai_seen, t.flipped_at IS NOT NULL, m.seen_human_at IS NOT NULL, m.mine IS 1,
                     coalesce(m.read_count, 0), m.dismissed_count, m.snoozed_until, m.snoozed_count, m.alerted IS 1,
                     m.alerted_count, m.alerted_at
                 FROM threads t LEFT JOIN marks m ON m.conversation = t.id WHERE t.key = ?"
            )
        });
        self.first(&SELECT, [key], |row| {
            let at = row.as_ref().column_count() - 11;
            Ok(Inputs {
                thread: summary_from(row)?,
                ai_seen: row.get(at)?,
                flipped: row.get(at + 1)?,
                seen_human: row.get(at + 2)?,
                mine: row.get(at + 3)?,
                read_count: row.get(at + 4)?,
                dismissed_count: row.get(at + 5)?,
                snooze: row.at::<Option<Time>>(at + 6)?.zip(row.get(at + 7)?),
                alerted: row.get(at + 8)?,
                alerted_count: row.get(at + 9)?,
                alerted_at: row.at(at + 10)?,
            })
        })
    }
}
