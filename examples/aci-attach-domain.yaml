# Adds one domain to an AAEP. Its other domains are left alone, and a second run writes nothing.
title: Attach physical-domain to aaep1
operations:
  - kind: aci.attach-domain
    aaep: aaep1
    domain: physical-domain
