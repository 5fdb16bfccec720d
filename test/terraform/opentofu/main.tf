# Applied with speed = 1, then planned with speed = 10. record.sh keeps the result as plan.json.
variable "speed" {
  type = number
}

variable "secret" {
  default   = "hunter2-key"
  sensitive = true
}

locals {
  port = terraform_data.port.id
}

resource "terraform_data" "port" {
  input            = { name = var.secret, speed = var.speed }
  triggers_replace = var.speed
  lifecycle {
    create_before_destroy = true
  }
}

resource "terraform_data" "vxc" {
  count = 2
  input = { uid = terraform_data.port.id, list = [1, terraform_data.port.id] }
}

resource "terraform_data" "gone" {
  count = var.speed > 1 ? 0 : 1
}

resource "terraform_data" "old_by_local" {
  input = local.port
}

resource "terraform_data" "new_by_local" {
  count = var.speed > 1 ? 1 : 0
  input = local.port
}

resource "terraform_data" "device" {
  for_each = toset(["a.b", "q\"$${x}] '"])
}

resource "terraform_data" "by_each" {
  for_each = terraform_data.device
  input    = each.value.id
}

module "site" {
  source     = "./site"
  for_each   = terraform_data.device
  device     = terraform_data.device[each.key].id
  depends_on = [terraform_data.vxc]
}

resource "terraform_data" "by_output" {
  input = module.site["a.b"].mode
}

resource "terraform_data" "after_module" {
  depends_on = [module.site]
}
