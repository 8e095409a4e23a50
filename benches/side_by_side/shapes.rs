//! Configurations of any size, each large in its own way. A size is a multiple of 100.

type Files = Vec<(&'static str, String)>;

pub struct Shape {
    pub name: &'static str,
    pub files: fn(usize) -> Files,
    pub flags: &'static str,
    /// If not, the plan ends in an error.
    pub plans: bool,
}

const fn shape(name: &'static str, files: fn(usize) -> Files) -> Shape {
    Shape { name, files, flags: "", plans: true }
}

pub const WIDE: Shape = shape("one wide for_each", |size| vec![("main.tf", wide(size, "new"))]);
pub const NESTED: Shape = shape("chained through nested modules", nested);
pub const ALL: [&Shape; 9] = [
    &WIDE,
    &NESTED,
    &shape("indexing another resource", indexing),
    &shape("module instances", module_instances),
    &shape("chain of locals", locals),
    &shape("prior state", |size| vec![("main.tf", wide(size, "new")), ("terraform.tfstate", state(size))]),
    &Shape {
        flags: "-from=before",
        ..shape("from a folder", |size| vec![("main.tf", wide(size, "new")), ("before/main.tf", wide(size, "old"))])
    },
    &Shape { flags: "-from=before", ..shape("from a folder with a rename", renamed) },
    &Shape { plans: false, ..shape("unknown for_each", unknown_keys) },
];

/// `range` stops at 1,024. Every hundredth instance has `edition` as its input.
fn wide(size: usize, edition: &str) -> String {
    format!(
        r#"
locals {{
  keys = toset([for pair in setproduct(range({}), range(100)) : "${{pair[0]}}-${{pair[1]}}"])
}}

resource "terraform_data" "item" {{
  for_each = local.keys
  input    = endswith(each.key, "-0") ? "{edition}" : each.key
}}
"#,
        size / 100
    )
}

/// What applying the `old` edition of [`wide`] leaves.
fn state(size: usize) -> String {
    let instance = |n: usize| {
        let key = format!("{}-{}", n / 100, n % 100);
        let input = format!(r#"{{"value": "{}", "type": "string"}}"#, if key.ends_with("-0") { "old" } else { &key });
        let attributes =
            format!(r#"{{"id": "id-{n}", "input": {input}, "output": {input}, "triggers_replace": null}}"#);
        format!(r#"{{"index_key": "{key}", "schema_version": 0, "attributes": {attributes}}}"#)
    };
    format!(
        r#"{{"version": 4, "terraform_version": "1.15.5", "serial": 1, "lineage": "bench", "outputs": {{}}, "resources": [{{
"mode": "managed", "type": "terraform_data", "name": "item", "provider": "provider[\"terraform.io/builtin/terraform\"]",
"instances": [{}]}}]}}"#,
        (0..size).map(instance).collect::<Vec<_>>().join(",\n")
    )
}

/// A module that hands its variable to `count` instances of `source`, and their outputs back.
fn caller(count: usize, source: &str) -> String {
    format!(
        r#"
variable "seed" {{
  default = "root"
}}

module "part" {{
  count  = {count}
  source = "{source}"
  seed   = "${{var.seed}}-${{count.index}}"
}}

output "result" {{
  value = module.part[*].result
}}
"#
    )
}

/// A module of `length` resources, each of which takes the output of the one before.
fn chain(length: usize) -> String {
    let link = |n: usize| {
        let input = n.checked_sub(1).map_or("var.seed".into(), |before| format!("terraform_data.link{before}.output"));
        format!("resource \"terraform_data\" \"link{n}\" {{\n  input = {input}\n}}\n")
    };
    let (links, last) = ((0..length).map(link).collect::<String>(), length - 1);
    format!("variable \"seed\" {{}}\n{links}output \"result\" {{\n  value = terraform_data.link{last}.id\n}}\n")
}

fn nested(size: usize) -> Files {
    vec![
        ("main.tf", caller(size / 100, "./middle")),
        ("middle/main.tf", caller(10, "../leaf")),
        ("leaf/main.tf", chain(10)),
    ]
}

fn module_instances(size: usize) -> Files {
    vec![("main.tf", caller(size, "./leaf")), ("leaf/main.tf", chain(1))]
}

fn indexing(size: usize) -> Files {
    let follower = r#"
resource "terraform_data" "follower" {
  for_each = local.keys
  input    = terraform_data.item[each.key].id
}
"#;
    vec![("main.tf", wide(size / 2, "new") + follower)]
}

fn renamed(size: usize) -> Files {
    vec![("main.tf", wide(size, "new").replace("item", "renamed")), ("before/main.tf", wide(size, "new"))]
}

fn locals(size: usize) -> Files {
    let links: String = (1..=size).map(|n| format!("  step{n} = local.step{} + 1\n", n - 1)).collect();
    vec![(
        "main.tf",
        format!("locals {{\n  step0 = 0\n{links}}}\noutput \"last\" {{\n  value = local.step{size}\n}}\n"),
    )]
}

fn unknown_keys(size: usize) -> Files {
    let follower = r#"
resource "terraform_data" "follower" {
  for_each = toset([for item in terraform_data.item : item.id])
  input    = each.value
}
"#;
    vec![("main.tf", wide(size, "new") + follower)]
}
