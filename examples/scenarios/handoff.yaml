name: Asking for a person hands off
tags: [smoke, handoff]
steps:
  - say: Can I talk to a person?
  - expect: { mode: human }
  - say: Is anyone there?
  - expect: { no_reply: true, within: 2s }
  - operator: Hello, how can I help?
  - expect: { role: human, matches: "how can I help" }
  - mode: ai
  - say: Thanks
  - expect: { role: assistant }
