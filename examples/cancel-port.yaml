# Cancels a port once you confirm. The plan is refused if anything is still on the port.
title: Retire the unused Sydney core port
operations:
  - kind: megaport.cancel-port
    port: syd-core-1
