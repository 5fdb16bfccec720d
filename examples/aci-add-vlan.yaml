# Makes whichever of these is missing: the pool's block, the domain on the AAEPs and on the EPG, the bindings.
title: Bring the cache VLAN to the servers
operations:
  - kind: aci.add-vlan
    vlan: 240
    epg: shop/store/cache # tenant/profile/EPG
    domain: legacy-domain
    ports: [101/eth1/2, vpc-esx]
