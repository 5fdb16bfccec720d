# Orders a port and waits for light. Nothing is moved to it.
title: Order a second Sydney edge port
operations:
  - kind: megaport.order-port
    name: syd-edge-2
    speed: 10G
    location: Sydney DC1
    diversityZone: blue
    term: 12
    costCentre: net-ops
    tags: { env: prod, role: edge }
