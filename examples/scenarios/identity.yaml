name: A signed token verifies the visitor
tags: [identity]
visitor: { identity: valid, name: Jane Doe, email: jane@example.com }
steps:
  - expect: { verified: true }
  - say: Hello
  - expect: { role: assistant }
