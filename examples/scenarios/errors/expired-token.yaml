name: An expired token is refused
tags: [errors, identity]
visitor: { identity: expired }
steps:
  - expect: { error: validation_failed }
