variable "s" { const = true }
