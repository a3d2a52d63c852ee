//! Diagnosis, backups and webhook hints.
