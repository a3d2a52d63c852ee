-- The second of a thread's last message, then its key: one number that orders every list. It is also the rowid of the
-- thread's index entry, so the index gives matches newest first and stops after a page.
ALTER TABLE threads ADD COLUMN recency INTEGER
    GENERATED ALWAYS AS (min(max(last_activity / 1000000, 0), 0xFFFFFFFFF) << 26 | key);

-- Common filters are answered within these three; each rare state has a small index of its own.
CREATE INDEX threads_by_recency ON threads (recency, created_at, last_activity, origin, handed_off, deleted_at);
CREATE INDEX threads_by_key ON threads (key, created_at, last_activity, origin, status, mode, handed_off, deleted_at);
CREATE INDEX threads_by_status ON threads (status, recency, mode, waiting_since, deleted_at);
CREATE INDEX threads_unread ON threads (recency) WHERE unread;
CREATE INDEX threads_mine ON threads (recency) WHERE mine;
CREATE INDEX threads_test ON threads (recency) WHERE test;
CREATE INDEX threads_with_action ON threads (recency) WHERE has_action;
CREATE INDEX threads_snoozed ON threads (recency) WHERE snoozed_until IS NOT NULL;
CREATE INDEX threads_unfetched ON threads (recency) WHERE fetched_at IS NULL;

-- An entry a thread, of text already folded. Without the prefixes, a short word would read much of the index.
CREATE VIRTUAL TABLE search USING fts5 (
    visitor, assistant, human, other, email, who,
    content = '', contentless_delete = 1, tokenize = 'ascii', prefix = '1 2 3'
);
INSERT INTO search (search, rank) VALUES ('hashsize', 16777216);
CREATE TABLE search_entries (thread INTEGER PRIMARY KEY, entry INTEGER NOT NULL) STRICT;
