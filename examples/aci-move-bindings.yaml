# Binds the VLANs to the new port, waits to see no new fault, then unbinds them from the old one.
title: Move the shop's servers onto the vPC
operations:
  - kind: aci.move-bindings
    from: 101/eth1/1
    to: vpc-esx
    vlans: [110, 120-129] # leave it out to move them all
