//! A client for AssistLoop's Conversations API.
