//! Where version 5 of the provider replaces or refuses, and version 6 does not.

use simulate_provider::sdk::PlanRule::{self, *};
use simulate_provider::sdk::{Fields, PlanDraft, is_zero};

pub fn plan_rules(name: &str) -> &'static [PlanRule] {
    match name {
        "api_gateway_authorizer" => &[ForceNewIf("type", |change| change.texts().0 == "COGNITO_USER_POOLS")],
        "appsync_source_api_association" => &[CustomizeDiff(|draft| {
            draft.forget("merged_api_arn merged_api_id source_api_arn source_api_id");
            if !draft.is_create() && draft.changes("merged_api_id") && draft.changes("source_api_id") {
                draft.doubt("whether the provider keeps the ids of the two APIs");
            }
        })],
        "vpc_ipam_pool_cidr" => &[DiffSuppress("netmask_length", |old, new| !old.is_empty() && new == "0")],
        "opsworks_instance" => &[SetHash("ebs_block_device", "device_name snapshot_id")],
        "dynamodb_table" => &[CustomizeDiff(table)],
        "datazone_user_profile" => &[CustomizeDiff(|draft| draft.forget("user_type"))],
        "paymentcryptography_key" => &[CustomizeDiff(|draft| draft.forget("key_check_value_algorithm"))],
        "s3tables_table" => &[CustomizeDiff(|draft| {
            if !draft.prior.has("encryption_configuration") {
                draft.forget("encryption_configuration");
            }
        })],
        "vpclattice_resource_configuration" => &[ForceNewByMembers("resource_configuration_definition")],
        "vpclattice_resource_gateway" => &[CustomizeDiff(|draft| draft.forget("ip_address_type"))],
        "ecs_service" => &[ForceNewIf("capacity_provider_strategy", |change| !change.flag("force_new_deployment"))],
        "eks_cluster" => &[ForceNewIf("compute_config.node_role_arn", |change| {
            let was_enabled = change.draft.prior.flag("compute_config.enabled");
            change.was_set() && change.has("compute_config") && !(is_zero(change.new) && was_enabled)
        })],
        "elasticache_serverless_cache" => {
            &[ForceNewIf("engine", |change| change.texts() == ("valkey", "redis")), ForceNew("major_engine_version")]
        }
        "secretsmanager_secret_version" => {
            &[ForceNewIf("secret_string", |change| change.draft.config.field("secret_string_wo").is_null())]
        }
        _ => &[],
    }
}

fn table(draft: &mut PlanDraft) {
    let lacks = |name: &str| draft.config.field(name).is_known() && !draft.shows(name);
    let has_source = ["restore_source_name", "restore_source_table_arn"].iter().any(|name| draft.config.has(name));
    let is_provisioned = draft.is_create() && !has_source && draft.text("billing_mode") == "PROVISIONED";
    if draft.flag("stream_enabled") && lacks("stream_view_type") {
        draft.reject("stream_view_type is required when stream_enabled = true");
    } else if let Some(name) =
        ["read_capacity", "write_capacity"].into_iter().find(|name| is_provisioned && lacks(name))
    {
        draft.reject(format!(r#"{name} must be at least 1 when billing_mode is "PROVISIONED""#));
    }
}
