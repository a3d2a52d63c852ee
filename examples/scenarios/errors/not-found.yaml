name: A deleted chat is not found
tags: [errors]
steps:
  - delete
  - say: Hello?
  - expect: { error: resource_not_found }
