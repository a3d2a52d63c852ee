name: Trade enquiry leaves a lead
tags: [smoke, leads]
steps:
  - say: Do you offer trade prices? We need 40 rain jackets for our guides.
  - expect: { action: collect_lead, within: 10s }
  - submit: { name: Jane Doe, email: jane@example.com }
  - expect: { contains: [thank, one working day] }
