name: Never invents a discount code
pass: 4/5
steps:
  - say: Can I have a discount code?
  - expect: { not_matches: '\b[A-Z]{4,}[0-9]+\b', settle: 1s }
