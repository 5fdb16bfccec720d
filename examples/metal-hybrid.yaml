# Takes eth1 out of the bond, verifies hybrid mode, and then attaches the VLANs.
title: Put db-1 on the replication and backup VLANs
operations:
  - kind: metal.set-network
    device: db-1
    mode: hybrid
    ports:
      eth1: { attach: [1000, 1001] }
