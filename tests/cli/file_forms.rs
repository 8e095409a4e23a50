//! Files as Windows and other editors save them give the same plan as clean ones.

use crate::folder::{Folder, real_state};

const CONFIG: &str = r#"# A comment.
variable "names" {
  type = list(string) // Another.
}

data "aws_ami" "base" {
  owners = ["self"]
}

resource "terraform_data" "a" {
  triggers_replace = [
    for name in var.names : "${name}-${data.aws_ami.base.id}-${local.suffix}"
  ]
}
"#;

fn plan_of(form: impl Fn(&str) -> String) -> String {
    let folder = Folder::with(&[]);
    for (name, text) in [
        ("main.tf", CONFIG),
        ("more.tf.json", "{\n  \"locals\": { \"suffix\": \"json\" }\n}\n"),
        ("terraform.tfvars", "names = [\n  \"one\",\n]\n"),
        ("data.tfmock.hcl", "mock_data \"aws_ami\" {\n  defaults = { id = \"ami-1\" }\n}\n"),
        ("terraform.tfstate", &real_state("a")),
        (".terraform/environment", "default\n"),
    ] {
        folder.write(name, form(text));
    }
    folder.ok("plan")
}

#[test]
fn line_endings_and_byte_order_marks_change_nothing() {
    let clean = plan_of(str::to_string);
    assert!(clean.contains("one-ami-1-json") && clean.contains("must be replaced"), "{clean}");
    assert_eq!(plan_of(|text| text.replace('\n', "\r\n")), clean);
    assert_eq!(plan_of(|text| format!("\u{feff}{text}")), clean);
    assert_eq!(plan_of(|text| text.trim_end().into()), clean);
}

#[test]
fn tabs_and_trailing_spaces_change_nothing() {
    assert_eq!(plan_of(|text| text.replace("  ", "\t").replace('\n', " \n")), plan_of(str::to_string));
}

#[test]
fn test_files_in_a_folder_with_spaces_and_accents() {
    let test = "\u{feff}\r\nrun \"a\" {\r\n\tassert {\r\n\t\tcondition = output.a == \"é\"\r\n\t\terror_message = \"No.\"\r\n\t}\r\n}";
    let folder =
        Folder::with(&[("mön dossier/é a.tf", "output \"a\" { value = \"é\" }"), ("mön dossier/é a.tftest.hcl", test)]);
    folder.run("'-chdir=mön dossier' test").exits(0).says(&["1 passed"]);
}

#[test]
fn stray_text_is_named_as_the_cause() {
    Folder::with(&[("main.tf", "locals {\n  a = <<EOT \nEOT\n}\n")]).run("plan").fails(&["line 2", "not even a space"]);
    Folder::with(&[("main.tf.json", "// Hello.\n{}")]).run("plan").fails(&["line 1", "JSON has no comments"]);
}

#[test]
fn utf_16_is_named_as_the_cause() {
    let utf_16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    for (name, text) in
        [("main.tf", "locals {}\n"), ("terraform.tfvars", "a = 1\n"), ("terraform.tfstate", &real_state("a"))]
    {
        let folder = Folder::with(&[("main.tf", "")]);
        folder.write(name, utf_16(text));
        folder.run("plan").fails(&[name, "UTF-8"]);
    }
}

#[test]
fn bare_carriage_returns_are_named_as_the_cause() {
    let folder =
        Folder::with(&[("main.tf", "variable \"a\" {\n  default = 1\n}\n"), ("terraform.tfvars", "# Set.\ra = 2\r")]);
    folder.run("plan").fails(&["terraform.tfvars line 1", "carriage return"]);
}
