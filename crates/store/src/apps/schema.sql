-- Apps over MCP. No credential is stored here.

CREATE TABLE apps (
    id TEXT PRIMARY KEY,
    registered_at INTEGER NOT NULL,
    app TEXT NOT NULL,
    contract TEXT NOT NULL
) STRICT;

CREATE TABLE app_servers (name TEXT PRIMARY KEY, server TEXT NOT NULL) STRICT;

CREATE TABLE app_pins (id INTEGER PRIMARY KEY AUTOINCREMENT, lookup TEXT NOT NULL) STRICT;

CREATE TABLE app_activity (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    write TEXT NOT NULL,
    outcome TEXT NOT NULL
) STRICT;

-- Caches.

CREATE TABLE app_contracts (
    server TEXT NOT NULL,
    app TEXT NOT NULL,
    hash TEXT NOT NULL,
    document TEXT NOT NULL,
    PRIMARY KEY (server, app)
) STRICT;

CREATE TABLE app_lookups (
    conversation TEXT NOT NULL,
    pin INTEGER NOT NULL,
    target TEXT NOT NULL,                        -- what was asked: the answer is void once the visitor's details change
    answer TEXT NOT NULL,
    PRIMARY KEY (conversation, pin)
) STRICT;

-- What apps said of a visitor goes when their thread is erased or they are forgotten.

CREATE TRIGGER app_lookups_erased AFTER DELETE ON threads BEGIN
    DELETE FROM app_lookups WHERE conversation = old.id;
END;

CREATE TRIGGER app_lookups_forgotten AFTER UPDATE OF forgotten_at ON marks BEGIN
    DELETE FROM app_lookups WHERE conversation = new.conversation;
    UPDATE app_activity SET write = json_remove(write, '$.body') WHERE instr(lower(write ->> 'target'), new.conversation);
END;
