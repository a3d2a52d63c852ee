name: A wrongly signed token is refused
tags: [errors, identity]
visitor: { identity: wrongly_signed }
steps:
  - expect: { error: validation_failed }
