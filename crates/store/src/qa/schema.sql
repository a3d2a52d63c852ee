-- The conversations that this desk's own visitor started. Any other may be a real customer's.
CREATE TABLE own_chats (
    conversation TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;

CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- NULL until the run has ended.
    summary TEXT
) STRICT;

CREATE TABLE run_results (
    run INTEGER NOT NULL,
    position INTEGER NOT NULL,
    key TEXT NOT NULL,
    outcome TEXT NOT NULL,
    result TEXT NOT NULL,
    -- Transcripts and requests, which are dropped from old results.
    attempts TEXT,
    PRIMARY KEY (run, position)
) STRICT;
CREATE INDEX run_results_by_key ON run_results (key, run);
