name: A spent credit cap refuses a message
tags: [errors]
sandbox: { credit_cap: 0 }
steps:
  - say: Hello
  - expect: { error: subscription_limit_exceeded }
