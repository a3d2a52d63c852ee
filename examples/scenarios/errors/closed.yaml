name: A closed chat rejects a message
tags: [errors]
steps:
  - close
  - say: Hello?
  - expect: { error: conversation_closed }
  - reopen
  - expect: { status: open }
