# One change on three providers. If any part fails, the others are undone too.
title: Replicate db-1 to Brisbane
operations:
  # netsaga cannot know that the server needs the two paths below, so `after` says so.
  - kind: metal.set-network
    after: [backbone, storage]
    device: db-1
    mode: hybrid
    ports:
      eth1: { attach: [1200] }
  # It does know that a VLAN must exist before it is attached.
  - kind: metal.create-vlan
    vlan: 1200
    metro: da
  # These two do not wait for each other.
  - kind: megaport.move-vxc
    id: backbone
    vxc: syd-bne-backbone
    from: syd-edge-1
    to: syd-core-1
  - kind: aci.move-bindings
    id: storage
    from: 101/eth1/1
    to: 101/eth1/2
    vlans: [130]
