-- Times are microseconds since the Unix epoch. A position is a message's place in the server's order, from 0.

-- The cache: all of it can be fetched again.

CREATE TABLE threads (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    session_id TEXT,
    origin TEXT NOT NULL,
    status TEXT NOT NULL,
    mode TEXT NOT NULL,
    visitor_id TEXT,
    visitor_name TEXT,
    visitor_email TEXT,
    verified INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    updated_at INTEGER,
    extra TEXT,                                  -- fields that the reference does not list
    visitor_extra TEXT,

    message_count INTEGER NOT NULL DEFAULT 0,
    fetched_at INTEGER,                          -- NULL until its messages have been read once
    revision INTEGER NOT NULL DEFAULT 1,         -- goes up with each sign that its messages may have changed
    fetched_revision INTEGER NOT NULL DEFAULT 0,
    flipped_at INTEGER,                          -- seen passing to a human, its messages not read since
    ai_seen INTEGER,                             -- message_count when last seen in ai mode
    deleted_at INTEGER,

    -- Derived before each commit from the columns above, the messages and the marks.
    last_activity INTEGER NOT NULL DEFAULT 0,
    preview TEXT NOT NULL DEFAULT '',
    preview_role TEXT,
    has_visitor INTEGER NOT NULL DEFAULT 0,
    has_action INTEGER NOT NULL DEFAULT 0,
    pending_action INTEGER,                      -- the first position with action_required
    handed_off INTEGER NOT NULL DEFAULT 0,
    handoff_at INTEGER,                          -- where the first human reply is timed from
    first_human_at INTEGER,
    waiting_since INTEGER,
    wait_kind TEXT,
    unread INTEGER NOT NULL DEFAULT 0,
    snoozed_until INTEGER,                       -- snoozed while this is in the future
    mine INTEGER NOT NULL DEFAULT 0,
    test INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX threads_by_visitor ON threads (visitor_id);
CREATE INDEX threads_waiting ON threads (waiting_since) WHERE waiting_since IS NOT NULL;
CREATE INDEX threads_flipped ON threads (flipped_at) WHERE flipped_at IS NOT NULL;
CREATE INDEX threads_deleted ON threads (deleted_at) WHERE deleted_at IS NOT NULL;

CREATE TABLE messages (
    thread INTEGER NOT NULL,
    position INTEGER NOT NULL,
    id TEXT NOT NULL,
    role TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    action_required INTEGER NOT NULL,
    action TEXT,
    extra TEXT,
    content TEXT,
    PRIMARY KEY (thread, position)
) STRICT, WITHOUT ROWID;

-- What passes between processes.

CREATE TABLE changes (id INTEGER PRIMARY KEY, changed TEXT NOT NULL) STRICT;

CREATE TABLE wishes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    slot TEXT NOT NULL UNIQUE,
    wish TEXT NOT NULL,
    expires_at INTEGER NOT NULL,
    answer TEXT
) STRICT;

CREATE TABLE alerts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL,
    summary INTEGER NOT NULL,
    threads TEXT NOT NULL
) STRICT;
CREATE TABLE alerts_claimed (audience TEXT PRIMARY KEY, through INTEGER NOT NULL) STRICT;

CREATE TABLE sync_state (id INTEGER PRIMARY KEY CHECK (id = 1), state TEXT NOT NULL) STRICT;

-- The user's own work.

CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

CREATE TABLE marks (
    conversation TEXT PRIMARY KEY,
    seen_human_at INTEGER,                       -- an observed handoff
    mine INTEGER NOT NULL DEFAULT 0,
    read_count INTEGER NOT NULL DEFAULT 0,
    dismissed_count INTEGER,
    snoozed_until INTEGER,
    snoozed_count INTEGER,
    forgotten_at INTEGER,                        -- the visitor's details, and text up to then, are never stored
    alerted INTEGER NOT NULL DEFAULT 0,          -- the present wait has had its alert
    alerted_at INTEGER,                          -- when, by the server's clock
    alerted_count INTEGER,                       -- how many messages it had then, once they are known
    reminded INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;
CREATE INDEX marks_snoozed ON marks (snoozed_until) WHERE snoozed_until IS NOT NULL;

CREATE TABLE answered_actions (
    conversation TEXT NOT NULL,
    message TEXT NOT NULL,
    PRIMARY KEY (conversation, message)
) STRICT, WITHOUT ROWID;

CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation TEXT NOT NULL,
    kind TEXT NOT NULL,
    content TEXT,
    state TEXT NOT NULL,
    reason TEXT,
    request_id TEXT,
    queued_at INTEGER NOT NULL,
    bulk INTEGER NOT NULL,
    message TEXT,
    seen_count INTEGER,                          -- how the thread stood for the person; NULL if they saw no messages
    seen_open INTEGER NOT NULL,
    seen_at INTEGER NOT NULL,
    delayed INTEGER NOT NULL DEFAULT 0,
    doubted INTEGER NOT NULL DEFAULT 0,          -- some attempt may have arrived
    known TEXT                                   -- the human messages from before that attempt
) STRICT;
CREATE INDEX outbox_by_thread ON outbox (conversation);
CREATE INDEX outbox_by_state ON outbox (state, bulk);
