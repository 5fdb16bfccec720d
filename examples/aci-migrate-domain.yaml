# Puts the new domain on every AAEP and EPG of the old one, verifies it, then takes the old one off.
title: Replace legacy-domain with physical-domain
operations:
  - kind: aci.migrate-domain
    from: legacy-domain
    to: physical-domain
    snapshot: true # of APIC's configuration, before the cutover
