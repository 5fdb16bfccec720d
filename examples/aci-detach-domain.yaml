# Takes one domain off an AAEP. The plan is refused if a VLAN on the AAEP's ports still needs it.
title: Take wide-domain off aaep2
operations:
  - kind: aci.detach-domain
    aaep: aaep2
    domain: wide-domain
