name: Finds an order in two messages
steps:
  - say: Where is my order?
  # The first message is only "One moment". Both checks cover the whole turn.
  - expect: { contains: tracking link, not_matches: '(?i)error|unable' }
