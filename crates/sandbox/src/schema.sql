CREATE TABLE IF NOT EXISTS document (name TEXT PRIMARY KEY, json TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS thread (
    n INTEGER PRIMARY KEY,
    id BLOB NOT NULL UNIQUE,
    session_id BLOB NOT NULL,
    origin TEXT NOT NULL,
    status TEXT NOT NULL,
    mode TEXT NOT NULL,
    visitor_id TEXT NOT NULL,
    visitor_name TEXT,
    visitor_email TEXT,
    verified INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    deleted_at INTEGER
);

-- One index for each filter and order of the list.
CREATE INDEX IF NOT EXISTS by_created ON thread (created_at) WHERE deleted_at IS NULL;
CREATE INDEX IF NOT EXISTS by_updated ON thread (updated_at) WHERE deleted_at IS NULL;
CREATE INDEX IF NOT EXISTS by_status_created ON thread (status, created_at) WHERE deleted_at IS NULL;
CREATE INDEX IF NOT EXISTS by_status_updated ON thread (status, updated_at) WHERE deleted_at IS NULL;
CREATE INDEX IF NOT EXISTS by_mode_created ON thread (mode, created_at) WHERE deleted_at IS NULL;
CREATE INDEX IF NOT EXISTS by_mode_updated ON thread (mode, updated_at) WHERE deleted_at IS NULL;
CREATE INDEX IF NOT EXISTS by_both_created ON thread (status, mode, created_at) WHERE deleted_at IS NULL;
CREATE INDEX IF NOT EXISTS by_both_updated ON thread (status, mode, updated_at) WHERE deleted_at IS NULL;
CREATE INDEX IF NOT EXISTS by_api_visitor ON thread (visitor_id) WHERE origin = 'public_api';

CREATE TABLE IF NOT EXISTS message (
    n INTEGER PRIMARY KEY,
    thread BLOB NOT NULL,
    id BLOB NOT NULL,
    role TEXT NOT NULL,
    content TEXT NOT NULL,
    action TEXT,
    created_at INTEGER NOT NULL
);
CREATE INDEX IF NOT EXISTS by_thread ON message (thread);

CREATE TABLE IF NOT EXISTS shop_order (id INTEGER PRIMARY KEY, email TEXT NOT NULL COLLATE NOCASE, json TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS by_email ON shop_order (email);
