name: A second open chat is refused
tags: [errors]
steps:
  - start
  - start
  - expect: { error: conversation_conflict }
