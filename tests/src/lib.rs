//! End-to-end tests: the real window, the command line, MCP clients and faults.
