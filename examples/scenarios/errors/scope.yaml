name: A key without the scope is refused
tags: [errors]
sandbox: { fault: scope }
steps:
  - expect: { error: insufficient_scope }
