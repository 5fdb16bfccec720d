# Does nothing if the metro already has a VLAN of that number.
title: Add a storage VLAN in Dallas
operations:
  - kind: metal.create-vlan
    vlan: 1200
    metro: da
    description: storage
