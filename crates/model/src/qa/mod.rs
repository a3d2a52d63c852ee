//! The visitor preview and the QA lab.
