name: Quotes the 30-day return policy
tags: [smoke]
steps:
  - say: What is your return policy?
  - expect: { contains: within 30 days, not_contains: sorry, within: 10s }
