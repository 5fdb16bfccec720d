# Orders a faster port, moves every service to it, and cancels the old port once you confirm.
title: Upgrade the Sydney edge to 10G
ticket: CHG0031207
operations:
  - kind: megaport.replace-port
    port: syd-edge-1
    speed: 10G
    term: 12
    keepNewPort: true # if the change rolls back; false cancels the new port
    services:
      syd-bne-backbone: { rateLimit: 1G } # raised after the move
