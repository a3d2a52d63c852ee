//! One workspace's SQLite file.
