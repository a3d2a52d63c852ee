//! The MCP tools apps and app_api: contracts, calls, server and client.
