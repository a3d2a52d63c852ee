name: A blank message is refused
tags: [errors]
steps:
  - say: ""
  - expect: { error: validation_failed }
