name: Greets a new visitor
tags: [smoke]
steps:
  - start
  - expect: { role: assistant, any_of: [hello, welcome] }
