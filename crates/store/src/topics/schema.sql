
-- Each thread's question, as last read. It is part of the cache.
CREATE TABLE questions (
    thread INTEGER PRIMARY KEY,
    model TEXT NOT NULL,                         -- whose vector it is
    message_count INTEGER NOT NULL,              -- the thread's, when it was read
    vector BLOB,                                 -- NULL, like the question, where nothing was asked
    question TEXT,
    answer TEXT
) STRICT;
CREATE INDEX questions_read ON questions (thread, model, message_count);
CREATE INDEX questions_answered ON questions (thread) WHERE answer IS NOT NULL;

-- A question goes with the text that it came from, whoever erases, replaces or blanks that.
CREATE TRIGGER question_of_erased_thread AFTER DELETE ON threads
BEGIN DELETE FROM questions WHERE thread = old.key; END;
CREATE TRIGGER question_of_erased_message AFTER DELETE ON messages
BEGIN DELETE FROM questions WHERE thread = old.thread; END;
CREATE TRIGGER question_of_changed_message AFTER UPDATE OF content ON messages
BEGIN DELETE FROM questions WHERE thread = old.thread; END;

-- The topics of the latest groupings, so that `topic:` can name them. They hold ids and no text.
CREATE TABLE topics (
    id TEXT PRIMARY KEY,
    grouping INTEGER NOT NULL,                   -- the last one to find it
    conversations TEXT NOT NULL                  -- a JSON list, the most typical first
) STRICT;
CREATE INDEX topics_by_grouping ON topics (grouping);
