name: Answers common questions
rows: phrasings.csv
steps:
  - say: "{{question}}"
  - expect: { contains: "{{answer}}", within: 10s }
