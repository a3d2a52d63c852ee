
-- Notes, tags and reviews that were removed here, so that an import does not bring them back.
CREATE TABLE removals (
    conversation TEXT NOT NULL,
    kind TEXT NOT NULL,
    item TEXT NOT NULL,
    at INTEGER NOT NULL,                         -- when what was removed had last been changed; 0 for a tag
    PRIMARY KEY (conversation, kind, item)
) STRICT, WITHOUT ROWID;
