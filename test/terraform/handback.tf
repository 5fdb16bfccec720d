# Handback of netsaga change CHG1 (completed).
#
# First make the configuration say:
#   module.site["it's \"$${x}\" `id` $(id)"].megaport_port.edge[0]
#     product_name = "a\"\u000ab $${c}"
#     port_speed   = 10000
#
# one\u000aecho two

removed {
  from = megaport_port.edge
  lifecycle {
    destroy = false
  }
}

removed {
  from = module.old.megaport_port.gone
  lifecycle {
    destroy = false
  }
}

# A removed block cannot name one instance, so run this first:
#   tofu state rm 'module.site["it'\''s \"$${x}\" `id` $(id)"].megaport_port.edge[0]'

# Rename the resource megaport_port.edge to edge_new, with every reference to it.
import {
  to = megaport_port.edge_new
  id = "new-uid"
}

import {
  to = module.site["it's \"$${x}\" `id` $(id)"].megaport_port.edge[0]
  id = "uni/tn-a/rspathAtt-[eth1/7] '\"\\ $${x} %%{if} $(id)"
}
