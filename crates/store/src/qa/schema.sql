-- The conversations that this desk's own visitor started. Any other may be a real customer's.
CREATE TABLE own_chats (
    conversation TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;
