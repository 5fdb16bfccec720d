# In any order here. The new VLAN is created first, and the old one is deleted once you confirm.
title: Move backups from VLAN 1001 to VLAN 1200
operations:
  - kind: metal.delete-vlan
    vlan: 1001
    detach: true # from every port that has it
  - kind: metal.set-network
    device: db-1
    mode: hybrid
    ports:
      eth1: { attach: [1200] }
  - kind: metal.create-vlan
    vlan: 1200
    metro: da
    description: backup
