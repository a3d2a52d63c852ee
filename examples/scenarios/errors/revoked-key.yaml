name: A revoked key is refused
tags: [errors]
sandbox: { fault: revoked }
steps:
  - expect: { error: unauthenticated }
