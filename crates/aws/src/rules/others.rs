//! Plan rules for the services that have too few for a file of their own.

use simulate_provider::sdk::PlanRule::{self, *};
use simulate_provider::sdk::{Fields, PlanDraft, json_text};

use super::common::POLICY;

const SAME_TEMPLATE: PlanRule = DiffSuppress("template_body", |old, new| template(old) == template(new));

pub fn plan_rules(name: &str) -> &'static [PlanRule] {
    match name {
        "appstream_stack" => &[CustomizeDiff(|draft| {
            if draft.prior.flag("application_settings.enabled") && !draft.config.has("application_settings") {
                draft.set("application_settings.enabled", false);
                draft.set("application_settings.settings_group", "");
            }
        })],
        "cloudformation_stack" => &[StateFunc("template_body", template), SAME_TEMPLATE],
        "cloudformation_stack_set" => &[SAME_TEMPLATE],
        "cloudfront_distribution" => &[Default("origin.origin_path", "")],
        "kinesis_firehose_delivery_stream" => {
            &[ForceNew("extended_s3_configuration.dynamic_partitioning_configuration.enabled")]
        }
        "kinesis_stream" => &[CustomizeDiff(stream)],
        "api_gateway_rest_api" => {
            const {
                &[
                    POLICY[0],
                    POLICY[1],
                    Default("put_rest_api_mode", "overwrite"),
                    DiffSuppress("put_rest_api_mode", |old, new| old.is_empty() && new == "overwrite"),
                ]
            }
        }
        "pipes_pipe" => &[ForceNewByMembers(
            "source_parameters.activemq_broker_parameters source_parameters.dynamodb_stream_parameters \
             source_parameters.kinesis_stream_parameters source_parameters.managed_streaming_kafka_parameters \
             source_parameters.rabbitmq_broker_parameters source_parameters.self_managed_kafka_parameters",
        )],
        // Too deep to probe.
        "wafv2_rule_group" | "wafv2_web_acl" => &[NoForceNew("rule")],
        "api_gateway_rest_api_policy" => POLICY,
        _ => &[],
    }
}

/// A CloudFormation template as the provider stores it. Of YAML, only the line endings change.
fn template(text: &str) -> String {
    json_text::sorted(text).replace("\r\n", "\n")
}

fn stream(draft: &mut PlanDraft) {
    let (config, mode) = (draft.config, "stream_mode_details.stream_mode");
    if draft.text(mode) == "ON_DEMAND" && config.int("shard_count") > 0 {
        draft.reject("shard_count must not be set when stream_mode is ON_DEMAND");
    } else if draft.text(mode) != "ON_DEMAND"
        && (config.field("stream_mode_details").is_wholly_known() || !draft.is_create())
        && !config.shows("shard_count")
    {
        draft.reject("shard_count must be at least 1 when stream_mode is PROVISIONED");
    }
}
