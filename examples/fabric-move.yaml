# Moves one side of a port-to-port connection, which keeps its UUID and its VLANs.
title: Move the Chicago backbone to the new Ashburn port
operations:
  - kind: fabric.move-connection
    connection: dc-ch-backbone
    to: dc-edge-2
    # Without this, a move that Equinix refuses is planned as a replacement instead.
    method: in-place
