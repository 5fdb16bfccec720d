variable "device" {}

variable "unset" {
  default = null
}

resource "terraform_data" "mode" {
  input            = var.device
  triggers_replace = var.unset
}

resource "terraform_data" "attachment" {
  count = 2
  input = var.device
}

output "mode" {
  value = terraform_data.mode.id
}
