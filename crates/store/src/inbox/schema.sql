-- What a manager keeps beside the queue. All of it is the user's own work.

CREATE TABLE drafts (
    conversation TEXT NOT NULL,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    seen INTEGER NOT NULL,                       -- the thread's message count when the writer began
    PRIMARY KEY (conversation, kind)
) STRICT, WITHOUT ROWID;

CREATE TABLE saved_replies (shortcut TEXT PRIMARY KEY, text TEXT NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE saved_views (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE COLLATE NOCASE, query TEXT NOT NULL) STRICT;
