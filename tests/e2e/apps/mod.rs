//! Apps over MCP.
