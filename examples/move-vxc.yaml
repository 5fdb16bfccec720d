# Moves one end of a VXC to another port in the same metro. The VXC keeps its UID.
title: Move the Brisbane backbone to the Sydney core
operations:
  - kind: megaport.move-vxc
    vxc: syd-bne-backbone
    from: syd-edge-1 # both ends are ours, so say which one moves
    to: syd-core-1
    vlan: 220 # leave it out to keep the VLAN
