//! Ids, threads, queries, operations and events. No I/O.
