//! Apps reached over MCP.
