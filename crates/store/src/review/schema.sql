CREATE TABLE notes (
    id TEXT PRIMARY KEY,
    conversation TEXT NOT NULL,
    text TEXT NOT NULL,
    author TEXT NOT NULL,
    message TEXT,
    criterion TEXT,
    created_at INTEGER NOT NULL,
    edited_at INTEGER
) STRICT;
CREATE INDEX notes_by_thread ON notes (conversation, created_at);

CREATE TABLE tags (
    conversation TEXT NOT NULL,
    tag TEXT NOT NULL,
    PRIMARY KEY (conversation, tag)
) STRICT, WITHOUT ROWID;
CREATE INDEX tags_by_name ON tags (tag);

CREATE TABLE reviews (
    conversation TEXT NOT NULL,
    reviewer TEXT NOT NULL,
    subject TEXT NOT NULL,
    reviewed_at INTEGER NOT NULL,
    score REAL NOT NULL,
    passed INTEGER NOT NULL,
    missed TEXT NOT NULL,                        -- the criteria that were less than met, as `missed:` spells them
    review TEXT NOT NULL,
    PRIMARY KEY (conversation, reviewer, subject)
) STRICT;

CREATE TABLE samples (
    query TEXT PRIMARY KEY,
    drawn_at INTEGER NOT NULL,
    draw TEXT NOT NULL,
    threads TEXT NOT NULL
) STRICT;
