name: A disabled agent starts no chat
tags: [errors]
sandbox: { agent_disabled: true }
steps:
  - expect: { error: agent_unavailable }
