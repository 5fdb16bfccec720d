# Detaches the VLAN, and deletes it once you confirm.
title: Retire the backup VLAN
operations:
  - kind: metal.delete-vlan
    vlan: 1001 # or its UUID
    detach: true # without this, a VLAN that is on a port is refused
