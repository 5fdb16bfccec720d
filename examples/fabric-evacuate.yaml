# Moves every connection off a port. The plan says which move in place and which are replaced.
title: Move everything to the new Ashburn port
operations:
  - kind: fabric.evacuate-port
    from: dc-edge-1
    to: dc-edge-2
    connections:
      # Equinix cannot move a connection to a cloud, so this one is ordered again.
      dc-aws-prod: { vlan: 230, term: 12 }
