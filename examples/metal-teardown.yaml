# The reverse of metal-hybrid.yaml: detaches the VLANs, and then puts eth1 back in the bond.
title: Return db-1 to layer 3
operations:
  - kind: metal.set-network
    device: db-1
    mode: layer3
    ports:
      eth1: { detach: all }
