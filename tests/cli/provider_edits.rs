//! Edits whose verdicts the oracle has corrected. Each answer is the real provider's.

use crate::folder::Folder;

const SERVICE: &str = "name = \"a\"\ncapacity_provider_strategy {\ncapacity_provider = \"FARGATE\"\nbase = 1\n}";
const SUBNET: &str =
    "vpc_id = \"vpc-1\"\nassign_ipv6_address_on_creation = true\nipv6_cidr_block = \"2001:db8:1::/64\"";
const TABLE: &str = "name = \"abc\"\nhash_key = \"k\"\nattribute {\nname = \"k\"\ntype = \"S\"\n}\n\
                     billing_mode = \"PROVISIONED\"\nread_capacity = 1\nwrite_capacity = 1";
const ENDPOINT: &str = "vpc_id = \"vpc-1\"\nservice_name = \"com.amazonaws.us-east-1.s3\"\nprivate_dns_enabled = false";

/// What is planned for one resource when `old` becomes `new` in its arguments.
fn verdict(major: u8, type_name: &str, arguments: &str, (old, new): (&str, &str)) -> &'static str {
    assert!(arguments.contains(old));
    let code = |arguments: &str| {
        format!(
            "terraform {{\nrequired_providers {{\naws = {{ version = \"~> {major}.0\" }}\n}}\n}}\n\
             resource \"aws_{type_name}\" \"a\" {{\n{arguments}\n}}\n"
        )
    };
    let folder = Folder::with(&[("old/main.tf", &code(arguments)), ("main.tf", &code(&arguments.replace(old, new)))]);
    let run = folder.run("plan -from=./old");
    let said = [&*run.stdout, &run.stderr].concat();
    let verdicts = ["must be replaced", "will be updated", "No changes.", "Error:"];
    verdicts.into_iter().find(|verdict| said.contains(verdict)).unwrap_or_else(|| panic!("{said}"))
}

#[test]
fn versions_5_and_6_differ() {
    let cases = [
        ("ecs_service", SERVICE, ("base = 1", "base = 2"), ["must be replaced", "Error:"]),
        ("subnet", SUBNET, ("db8:1", "db8:2"), ["will be updated", "must be replaced"]),
        ("vpc_endpoint", ENDPOINT, ("false", "true"), ["will be updated", "must be replaced"]),
        ("dynamodb_table", TABLE, ("PROVISIONED", "PAY_PER_REQUEST"), ["will be updated", "Error:"]),
        (
            "elasticache_serverless_cache",
            "name = \"a\"\nengine = \"valkey\"\nmajor_engine_version = \"7\"",
            ("\"7\"", "\"8\""),
            ["must be replaced", "will be updated"],
        ),
        (
            "vpclattice_resource_gateway",
            "name = \"gateway\"\nvpc_id = \"vpc-1\"\nsubnet_ids = [\"subnet-1\"]\ntags = { a = \"old\" }",
            ("old", "new"),
            ["must be replaced", "will be updated"],
        ),
    ];
    for (type_name, arguments, edit, wanted) in cases {
        assert_eq!([5, 6].map(|major| verdict(major, type_name, arguments, edit)), wanted, "{type_name}");
    }
}

#[test]
fn removing_these_is_a_change() {
    let scaling = "serverlessv2_scaling_configuration {\nmin_capacity = 0.5\nmax_capacity = 4\n}";
    let cases = [
        ("rds_cluster", "engine = \"aurora-postgresql\"\n", scaling),
        ("api_gateway_rest_api", "name = \"a\"\n", "put_rest_api_mode = \"merge\""),
        ("vpn_connection", "type = \"ipsec.1\"\ncustomer_gateway_id = \"cgw-1\"\n", "tunnel1_replay_window_size = 64"),
    ];
    for (type_name, rest, removed) in cases {
        assert_eq!(verdict(6, type_name, &[rest, removed].concat(), (removed, "")), "will be updated", "{type_name}");
    }
}

#[test]
fn these_edits_change_nothing() {
    let cases = [
        ("sqs_queue", "sqs_managed_sse_enabled = false\nkms_data_key_reuse_period_seconds = 60", ("60", "600")),
        (
            "apigatewayv2_integration",
            "api_id = \"a\"\nintegration_type = \"AWS_PROXY\"\nintegration_method = \"POST\"",
            ("integration_method = \"POST\"", "passthrough_behavior = \"WHEN_NO_MATCH\""),
        ),
    ];
    for (type_name, arguments, edit) in cases {
        assert_eq!(verdict(6, type_name, arguments, edit), "No changes.", "{type_name}");
    }
}

#[test]
fn these_names_are_refused() {
    assert_eq!(verdict(6, "cloudwatch_event_bus", "name = \"own\"", ("own", "default")), "Error:");
    assert_eq!(verdict(6, "sqs_queue", "name_prefix = \"a-\"", ("a-", "a.")), "Error:");
}

#[test]
fn what_a_mock_apply_fills_in_is_neither_refused_nor_replaced() {
    let main = r#"
        resource "aws_api_gateway_rest_api" "a" {
          name = "private"
          endpoint_configuration { types = ["PRIVATE"] }
        }
        resource "aws_elasticache_cluster" "a" {
          cluster_id      = "a"
          engine          = "memcached"
          node_type       = "cache.t4g.micro"
          num_cache_nodes = 1
        }
        resource "aws_spot_fleet_request" "a" {
          iam_fleet_role  = "arn:aws:iam::123456789012:role/fleet"
          target_capacity = 1
          launch_specification {
            ami           = "ami-0123456789abcdef0"
            instance_type = "t3.small"
          }
        }"#;
    let folder = Folder::with(&[("main.tf", main)]);
    folder.ok("apply -auto-approve");
    folder.run("plan -detailed-exitcode").exits(0);
    folder.run("state show aws_api_gateway_rest_api.a").says(&["\"dualstack\""]);
}

#[test]
fn a_made_up_id_passes_the_checks_of_what_refers_to_it() {
    let main = r#"
        resource "aws_fsx_ontap_file_system" "a" {
          deployment_type     = "SINGLE_AZ_1"
          storage_capacity    = 1024
          throughput_capacity = 128
          subnet_ids          = ["subnet-0123456789abcdef0"]
          preferred_subnet_id = "subnet-0123456789abcdef0"
        }
        resource "aws_fsx_ontap_storage_virtual_machine" "a" {
          name           = "a"
          file_system_id = aws_fsx_ontap_file_system.a.id
        }
        resource "aws_fsx_ontap_volume" "a" {
          name                       = "a"
          size_in_megabytes          = 1024
          storage_virtual_machine_id = aws_fsx_ontap_storage_virtual_machine.a.id
        }
        resource "aws_appconfig_application" "a" { name = "not-its-id" }
        resource "aws_appconfig_environment" "a" {
          name           = "a"
          application_id = aws_appconfig_application.a.id
        }
        resource "aws_fsx_backup" "a" { volume_id = aws_fsx_ontap_volume.a.id }"#;
    let edited = |old: &str, new: &str| {
        let main = main.replace(old, new);
        Folder::with(&[("old/main.tf", &main), ("main.tf", &main)])
    };
    let id = "aws_fsx_ontap_file_system.a.id";
    edited(id, id).run("plan -from=old -detailed-exitcode").exits(0);
    // No table has the form of this one.
    let other =
        "aws_fsx_backup.b.id\n}\nresource \"aws_fsx_backup\" \"b\" {\nfile_system_id = aws_fsx_ontap_file_system.a.id";
    edited(id, other).run("plan -from=old -detailed-exitcode").exits(0);
    edited(id, "\"fs-1\"").run("plan").fails(&["expected length of file_system_id"]);
}
