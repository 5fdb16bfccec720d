# A change says what you want, and netsaga works out the order. This one runs against the simulator.
# `netsaga inventory` lists the names to use, and `netsaga plan change.yaml` shows the steps.
title: Upgrade the Sydney edge to 10G
ticket: CHG0031207 # optional

# The cutover waits for this window. Without one, it starts as soon as it can.
# window: { start: 2027-01-16 02:00, end: 2027-01-16 04:00, timezone: Australia/Sydney }

# Cleanup goes ahead this long after the cutover. Without it, cleanup waits for `netsaga confirm`.
# soak: 24h

operations:
  - kind: megaport.replace-port
    port: syd-edge-1 # name or UID
    speed: 10G
