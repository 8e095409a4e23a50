//! Arguments that force replacement only for some values, in services that have no file of their own.

use simulate_provider::sdk::PlanRule::{self, *};
use simulate_provider::sdk::{Change, Fields, PlanDraft, is_or_unset};
use simulate_value::{Type, Value};

use super::versions::{is_older, major};

pub fn plan_rules(name: &str) -> &'static [PlanRule] {
    match name {
        // What cannot be taken away once it is there.
        "amplify_app" => &[ForceNewIf("description iam_service_role_arn", is_cleared)],
        "docdb_cluster" => &[ForceNewIf("serverless_v2_scaling_configuration", is_cleared)],
        "kendra_experience" => &[ForceNewIf("description", is_cleared)],
        "kinesis_analytics_application" => &[ForceNewIf("inputs", is_cleared)],
        "kinesisanalyticsv2_application" => {
            &[ForceNewIf("application_configuration.sql_application_configuration.input", is_cleared)]
        }
        "prometheus_workspace" => &[ForceNewIf("alias", is_cleared)],
        "route53_resolver_rule" => &[ForceNewIf("resolver_endpoint_id", is_cleared)],
        "storagegateway_gateway" => &[ForceNewIf("smb_active_directory_settings", is_cleared)],
        "transcribe_vocabulary_filter" => &[ForceNewIf("words vocabulary_filter_file_uri", is_cleared)],
        "keyspaces_table" => &[
            ForceNewIf("client_side_timestamps", is_cleared),
            ForceNewIf("schema_definition.column", |change| {
                change.resizes() && change.old.elements().iter().any(|column| !change.new.elements().contains(column))
            }),
            NoForceNew("schema_definition.column"),
        ],

        // What makes another kind of object by being there.
        "cognito_user_pool_domain" => &[ForceNewIf("certificate_arn", comes_or_goes)],
        "glue_classifier" => &[Decides(CLASSIFIERS), CustomizeDiff(classifier)],
        "config_configuration_aggregator" => {
            &[ForceNewIf("account_aggregation_source organization_aggregation_source", |change| !change.was_set())]
        }
        "api_gateway_authorizer" => &[ForceNewIf("type", |change| {
            change.new.is_known() && <[&str; 2]>::from(change.texts()).contains(&"COGNITO_USER_POOLS")
        })],
        "networkfirewall_firewall_policy" => {
            &[ForceNewIf("firewall_policy.stateful_engine_options.rule_order", changes_strictness)]
        }
        "networkfirewall_rule_group" => {
            &[ForceNewIf("rule_group.stateful_rule_options.rule_order", changes_strictness)]
        }
        "cloudwatch_log_delivery_destination" => {
            &[ForceNewIf("delivery_destination_configuration.destination_resource_arn", |change| {
                let (old, new) = change.texts();
                old.split(':').nth(2) != new.split(':').nth(2) && change.text("delivery_destination_type") != "XRAY"
            })]
        }

        "chime_voice_connector" => &[CustomizeDiff(connector_region)],
        "lightsail_certificate" | "lightsail_lb_certificate" => &[CustomizeDiff(certificate_names)],

        // Sets that tell their elements apart by some members, and overlook the rest.
        "ami" => &[SetHash("ebs_block_device", "device_name snapshot_id")],
        "ecs_task_definition" => &[
            SetHash("volume.docker_volume_configuration", "autoprovision driver driver_opts labels scope"),
            DiffSuppress("volume.docker_volume_configuration.scope", |old, new| is_or_unset("task", old, new)),
            DiffSuppress("volume.docker_volume_configuration.driver", |old, new| is_or_unset("local", old, new)),
        ],
        "emr_cluster" => &[SetHash(
            "core_instance_fleet.instance_type_configs master_instance_fleet.instance_type_configs",
            INSTANCE_TYPE_CONFIG,
        )],
        "emr_instance_fleet" => &[SetHash("instance_type_configs", INSTANCE_TYPE_CONFIG)],
        "spot_fleet_request" => &[
            SetHash("launch_specification", "ami availability_zone instance_type spot_price subnet_id"),
            StateFunc("launch_specification.user_data", super::ec2::fingerprint),
        ],

        // What goes only one way.
        "msk_cluster" => &[
            // Version 5 cannot compare a version such as `3.7.x`.
            ForceNewIf("kafka_version", |change| is_downgrade(change) && !has_letters(change)),
            ForceNewIf("storage_mode", |change| change.texts().1 == "LOCAL"),
        ],
        "mwaa_environment" => &[ForceNewIf("airflow_version", |change| {
            major(change.texts().0).zip(major(change.texts().1)).is_some_and(|(old, new)| old < new)
        })],
        "organizations_organization" => {
            &[ForceNewIf("feature_set", |change| change.texts() == ("ALL", "CONSOLIDATED_BILLING"))]
        }
        "sagemaker_notebook_instance" => &[ForceNewIf("volume_size", |change| change.shrinks())],
        "transfer_server" => &[ForceNewIf("endpoint_details.vpc_id", |change| change.was_set())],

        // What depends on the object's state, or on what only AWS knows.
        "networkmanager_vpc_attachment" => &[ForceNewIf(
            "options.appliance_mode_support options.dns_support options.ipv6_support \
             options.security_group_referencing_support",
            |change| change.draft.prior.text("state") == "PENDING_ATTACHMENT_ACCEPTANCE",
        )],
        "dx_gateway_association_proposal" => &[DoubtIf("allowed_prefixes", "whether the proposal is still open")],
        "cloudcontrolapi_resource" => &[DoubtIf("desired_state", "which properties the type lets an update change")],

        // What the plugin framework replaces on a condition.
        "bedrockagentcore_agent_runtime" => &[ForceNewIf("agent_runtime_artifact", |change| {
            change.old.has("code_configuration") != change.new.has("code_configuration")
        })],
        "bedrockagentcore_gateway_target" => &[ForceNew("gateway_identifier name")],
        "bcmdataexports_export" => &[ForceNewByMembers("export export.data_query")],
        "ec2_capacity_block_reservation" => &[ForceNew("instance_platform")],
        "ecs_capacity_provider" => {
            &[ForceNew("managed_instances_provider.instance_launch_template.capacity_option_type")]
        }
        "devopsguru_service_integration" => &[
            ForceNewIf("kms_server_side_encryption", |change| {
                let written = change.draft.config.field("kms_server_side_encryption");
                written.text("type") == "AWS_OWNED_KMS_KEY" && !written.has("kms_key_id")
            }),
            DoubtIf("kms_server_side_encryption region", "whether the provider takes the key for its default"),
        ],
        "bedrock_inference_profile" => &[ForceNewIf("model_source.copy_from", |change| change.was_set())],
        "paymentcryptography_key" => &[
            ForceNewByMembers("key_attributes.key_modes_of_use"),
            DoubtIf("key_attributes", "which of the key's attributes change"),
        ],
        "lakeformation_opt_in" => &[
            ForceNewByMembers("resource_data.lf_tag_policy"),
            DoubtIf("resource_data", "which kind of resource comes or goes"),
        ],
        "m2_deployment" => &[CustomizeDiff(|draft| {
            draft.forget("region");
            draft.replace_if_unknown("region", true);
        })],
        "transfer_web_app" => &[ForceNewIf("web_app_endpoint_policy", |change| {
            !change.draft.config.field("web_app_endpoint_policy").is_null()
        })],
        _ => &[],
    }
}

pub fn rules_since_6(name: &str) -> &'static [PlanRule] {
    match name {
        "datasync_location_object_storage" => &[ForceNewIf("agent_arns", comes_or_goes)],
        "msk_cluster" => &[ForceNewIf("kafka_version", is_downgrade)],
        "vpclattice_resource_configuration" => &[ForceNewIf("resource_configuration_definition", |change| {
            change.was_set() && !change.is_cleared() && !change.new.has("ip_resource")
        })],
        _ => &[],
    }
}

fn is_downgrade(change: &Change) -> bool {
    change.new.is_known() && is_older(change.texts().1, change.texts().0)
}

fn has_letters(change: &Change) -> bool {
    <[&str; 2]>::from(change.texts()).iter().any(|version| version.contains(char::is_alphabetic))
}

fn is_cleared(change: &Change) -> bool {
    change.is_cleared()
}

pub fn comes_or_goes(change: &Change) -> bool {
    !change.was_set() || change.is_cleared()
}

fn changes_strictness(change: &Change) -> bool {
    let is_usual = |order| matches!(order, "" | "DEFAULT_ACTION_ORDER");
    is_usual(change.texts().0) != is_usual(change.texts().1)
}

const INSTANCE_TYPE_CONFIG: &str =
    "bid_price bid_price_as_percentage_of_on_demand_price instance_type weighted_capacity";
const CLASSIFIERS: &str = "csv_classifier grok_classifier json_classifier xml_classifier";

fn classifier(draft: &mut PlanDraft) {
    let changed: Vec<&str> = CLASSIFIERS.split(' ').filter(|name| draft.updates(name)).collect();
    changed.iter().for_each(|name| draft.replace_if(name, changed.len() > 1));
}

fn connector_region(draft: &mut PlanDraft) {
    let written = draft.config.field("aws_region");
    if draft.shows("region") && (!written.is_known() || (written.is_null() && draft.is_create())) {
        draft.set("aws_region", draft.field("region").clone());
    }
}

/// A certificate's domain is always one of its names.
fn certificate_names(draft: &mut PlanDraft) {
    const NAMES: &str = "subject_alternative_names";
    let (domain, written) = (draft.config.field("domain_name"), draft.config.field(NAMES));
    if domain.as_str().is_some() && !written.is_null() && draft.updates("domain_name subject_alternative_names") {
        let others = if written.is_wholly_known() { written.elements() } else { &[] };
        draft.set(NAMES, Value::set(Type::String, others.iter().chain([domain]).cloned()));
        draft.replace_if(NAMES, true);
    }
    draft.replace_if_unknown(
        NAMES,
        draft.prior.items(NAMES).iter().any(|name| name != draft.prior.field("domain_name")),
    );
}
