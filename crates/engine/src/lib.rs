//! Workspaces, keys, locks and budgets, and one handler per operation.
