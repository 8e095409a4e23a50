import type { Scoped } from "../engine/protocol";

const example = (expression: string, bindings = "", module = ""): Scoped<string> => ({ expression, bindings, module });

export const examples = {
  "A validation": example(
    'try(contains(range(16, 21), tonumber(split("/", var.cidr)[1])), false)',
    '# Take the /18 away, to see try catch an error.\nvar.cidr = "10.0.0.0/18"',
  ),
  "Every pair, with setproduct": example(
    '{\n  for pair in setproduct(tiers, zones) :\n  "${pair[0]}-${pair[1]}" => upper(pair[1])\n}',
    'tiers = ["web", "db"]\nzones = ["a", "b"]',
  ),
  "Automatic conversions": example('enabled ? port + 1 : "none"', 'enabled = "true"\nport    = "8080"'),
  "What is known of an unknown": example('startswith("ami-${id}", "ami-")', "id = unknown(string)"),
  "A secret spreads": example('length("user:${password}") > 8', 'password = sensitive("hunter2")'),
  "In a module": example(
    '"${aws_vpc.main.id} has ${cidrsubnet(aws_vpc.main.cidr_block, 8, 1)}"',
    "",
    'resource "aws_vpc" "main" {\n  cidr_block = "10.0.0.0/16"\n}\n',
  ),
};
