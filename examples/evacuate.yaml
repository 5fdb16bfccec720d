# Moves every service off a port, and leaves the port in place.
title: Empty the Sydney edge for maintenance
operations:
  - kind: megaport.evacuate
    from: syd-edge-1
    to: syd-core-1
    # Each wave is verified before the next starts. Services that are not named go last.
    waves:
      - [syd-bne-backbone]
      - [syd-ix, syd-aws-prod]
