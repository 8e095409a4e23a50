//! Edits that the provider takes as no change, in services that have no file of their own.

use simulate_provider::sdk::PlanRule::{self, *};
use simulate_provider::sdk::{Edit, Fields, is_or_unset, is_zero, is_zero_block};
use simulate_value::Value;

use super::common::adds_blank_block;

const VARIANT_WEIGHTS: &str =
    "production_variants.initial_variant_weight shadow_production_variants.initial_variant_weight";

pub fn plan_rules(name: &str) -> &'static [PlanRule] {
    match name {
        "amplify_app" | "amplify_branch" => &[
            DiffSuppressIf("basic_auth_credentials", |edit| !edit.flag("enable_basic_auth")),
            DiffSuppressIf("auto_branch_creation_patterns", |edit| !edit.flag("enable_auto_branch_creation")),
            DiffSuppressIf("auto_branch_creation_config.basic_auth_credentials", |edit| {
                !edit.is_create() && !edit.enclosing(2).flag("enable_basic_auth")
            }),
        ],
        "acmpca_certificate_authority" => &[DiffSuppressIf(
            "revocation_configuration.crl_configuration.custom_cname \
             revocation_configuration.crl_configuration.custom_path \
             revocation_configuration.crl_configuration.expiration_in_days \
             revocation_configuration.crl_configuration.s3_bucket_name \
             revocation_configuration.crl_configuration.s3_object_acl",
            |edit| !edit.is_create() && !edit.config.has("revocation_configuration.crl_configuration.enabled"),
        )],
        "apigatewayv2_integration" => &[
            DiffSuppressIf("integration_method", |edit| {
                edit.text("integration_type").starts_with("AWS")
                    && edit.old.as_str() == Some("POST")
                    && edit.new.is_null()
            }),
            DiffSuppressIf("passthrough_behavior", |edit| {
                let [old, new] = [edit.old, edit.new].map(|side| side.as_str().unwrap_or_default());
                !edit.is_create() && edit.new.is_known() && is_or_unset("WHEN_NO_MATCH", old, new)
            }),
        ],
        "appstream_fleet" => &[DiffSuppressIf("domain_join_info", adds_blank_block)],
        "athena_workgroup" => &[DiffSuppressIf(
            "configuration.monitoring_configuration.cloud_watch_logging_configuration \
             configuration.monitoring_configuration.managed_logging_configuration \
             configuration.monitoring_configuration.s3_logging_configuration",
            |edit| {
                let is_on = |side: &Value| side.at(&edit.path[..5]).is_some_and(|logging| logging.has("enabled"));
                edit.prior.has("configuration.monitoring_configuration") && !is_on(edit.prior) && !is_on(edit.config)
            },
        )],
        "codebuild_project" => &[DiffSuppressIf("artifacts.name", |edit| {
            edit.new.is_null() && edit.old.as_str() == Some(edit.text("name"))
        })],
        "codegurureviewer_repository_association" => &[
            DiffSuppress("kms_key_details.encryption_option", |old, new| {
                new == "AWS_OWNED_CMK" || is_or_unset("AWS_OWNED_CMK", old, new)
            }),
            DiffSuppressIf("kms_key_details", |edit| {
                let written = edit.config.field("kms_key_details");
                let was_owned = is_or_unset("AWS_OWNED_CMK", edit.prior.text("kms_key_details.encryption_option"), "");
                let brings_key = !edit.prior.has("kms_key_details") && written.has("kms_key_id");
                !edit.is_create() && was_owned && !brings_key && written.text("encryption_option") == "AWS_OWNED_CMK"
            }),
        ],
        "ec2_fleet" => &[DiffSuppressIf("excess_capacity_termination_policy", |edit| {
            !edit.is_create() && edit.text("type") != "maintain"
        })],
        "elasticsearch_domain_saml_options" | "opensearch_domain_saml_options" => {
            &[DiffSuppressIf("saml_options.session_timeout_minutes saml_options.subject_key", |edit| {
                let is_off = |side: &Value| side.field("saml_options.enabled").as_bool() == Some(false);
                is_off(edit.prior) && is_off(edit.config)
            })]
        }
        "mq_broker" => &[DiffSuppressIf("logs.audit", |edit| edit.old.as_str() == Some("false") && edit.new.is_null())],
        "pipes_pipe" => &[DiffSuppressIf("source_parameters.filter_criteria", |edit| {
            edit.prior.has("source_parameters") && adds_blank_block(edit)
        })],
        "db_instance" => &[DiffSuppress("replicate_source_db", |old, new| {
            [(old, new), (new, old)]
                .iter()
                .any(|(arn, other)| arn.rsplit_once(":db:").is_some_and(|(_, name)| name == *other))
        })],
        "db_proxy" => &[SetHash("auth", "auth_scheme description iam_auth secret_arn username")],
        "vpn_connection" => &[
            NoForceNew("tunnel1_replay_window_size tunnel2_replay_window_size"),
            UnsetMeans("tunnel1_replay_window_size tunnel2_replay_window_size", "1024"),
            UnsetMeans("tunnel1_phase2_lifetime_seconds tunnel2_phase2_lifetime_seconds", "3600"),
            UnsetMeans("tunnel1_phase1_lifetime_seconds tunnel2_phase1_lifetime_seconds", "28800"),
            UnsetMeans("tunnel1_dpd_timeout_seconds tunnel2_dpd_timeout_seconds", "30"),
            UnsetMeans("tunnel1_rekey_fuzz_percentage tunnel2_rekey_fuzz_percentage", "100"),
            UnsetMeans("tunnel1_rekey_margin_time_seconds tunnel2_rekey_margin_time_seconds", "540"),
            DiffSuppress("tunnel1_dpd_timeout_action tunnel2_dpd_timeout_action", |old, new| {
                (old, new) == ("clear", "")
            }),
            DiffSuppress("tunnel1_startup_action tunnel2_startup_action", |old, new| (old, new) == ("add", "")),
        ],
        "dax_cluster" => {
            &[DiffSuppress("cluster_endpoint_encryption_type", |old, new| old == "NONE" && new.is_empty())]
        }
        "sagemaker_endpoint_configuration" => &[
            Default(VARIANT_WEIGHTS, "1"),
            DiffSuppressIf(VARIANT_WEIGHTS, |edit| !edit.enclosing(2).has("model_name")),
        ],
        "sagemaker_app_image_config" => &[
            Default(
                "jupyter_lab_image_config.file_system_config.default_gid \
                 kernel_gateway_image_config.file_system_config.default_gid",
                "100",
            ),
            Default(
                "jupyter_lab_image_config.file_system_config.default_uid \
                 kernel_gateway_image_config.file_system_config.default_uid",
                "1000",
            ),
            Default(
                "jupyter_lab_image_config.file_system_config.mount_path \
                 kernel_gateway_image_config.file_system_config.mount_path",
                "/home/sagemaker-user",
            ),
        ],
        "ssmincidents_replication_set" => &[Default("regions.kms_key_arn", "DefaultKey")],
        "vpclattice_listener_rule" => {
            &[KeepEmptyBlock("match.http_match.path_match match.http_match.path_match.match")]
        }
        // Too deep to probe.
        "bedrockagentcore_gateway_target" => &[Default(
            "target_configuration.mcp.lambda.tool_schema.inline_payload.input_schema.property.required \
             target_configuration.mcp.lambda.tool_schema.inline_payload.input_schema.property.property.required \
             target_configuration.mcp.lambda.tool_schema.inline_payload.input_schema.property.items.property.required \
             target_configuration.mcp.lambda.tool_schema.inline_payload.input_schema.items.property.required \
             target_configuration.mcp.lambda.tool_schema.inline_payload.output_schema.property.required \
             target_configuration.mcp.lambda.tool_schema.inline_payload.output_schema.property.property.required \
             target_configuration.mcp.lambda.tool_schema.inline_payload.output_schema.property.items.property.required \
             target_configuration.mcp.lambda.tool_schema.inline_payload.output_schema.items.property.required",
            "false",
        )],
        "budgets_budget" => {
            &[DiffSuppress("limit_amount", |old, new| old.parse::<f64>().is_ok_and(|old| new.parse() == Ok(old)))]
        }
        "connect_quick_connect" => &[
            DiffSuppressIf("quick_connect_config.phone_config", |edit| connects_otherwise(edit, "PHONE_NUMBER")),
            DiffSuppressIf("quick_connect_config.queue_config", |edit| connects_otherwise(edit, "QUEUE")),
            DiffSuppressIf("quick_connect_config.user_config", |edit| connects_otherwise(edit, "USER")),
        ],
        "docdb_cluster" | "neptune_cluster" => &[
            NoForceNew("storage_type"),
            DiffSuppress("storage_type", |old, new| [old, new].iter().all(|kind| matches!(*kind, "" | "standard"))),
            DiffSuppressIf("snapshot_identifier", |edit| edit.new.is_null()),
        ],
        "route53_health_check" => &[DiffSuppressIf("triggers", |edit| !is_zero(edit.old) && !edit.new.is_known())],
        "mq_configuration" => &[DiffSuppress("data", |old, new| xml(old).is_some_and(|old| Some(old) == xml(new)))],
        "redshift_cluster" => &[DiffSuppressIf("aqua_configuration_status", |_| true)],
        "wafv2_web_acl_logging_configuration" => &[DiffSuppressIf("redacted_fields", |edit| {
            let is_blank = |side: &Value| match side.items("redacted_fields") {
                [only] => is_zero_block(only),
                all => all.is_empty(),
            };
            let loses_the_last = edit.prior.items("redacted_fields").len() == 1 && !edit.config.has("redacted_fields");
            loses_the_last || (is_blank(edit.prior) && is_blank(edit.config))
        })],
        _ => &[],
    }
}

fn connects_otherwise(edit: &Edit, kind: &str) -> bool {
    edit.text("quick_connect_config.quick_connect_type") != kind
}

/// The tags and texts of a document, without comments or the white space between tags. `None` if a tag is left open.
fn xml(document: &str) -> Option<Vec<String>> {
    let (mut parts, mut rest) = (Vec::new(), document);
    while let Some((text, tail)) = rest.split_once('<') {
        parts.extend(Some(text.trim().to_owned()).filter(|text| !text.is_empty()));
        let (tag, tail) = tail.split_once(if tail.starts_with("!--") { "-->" } else { ">" })?;
        rest = tail;
        if tag.starts_with("!--") {
            continue;
        }
        let words: Vec<&str> = tag.trim_end_matches('/').split_whitespace().collect();
        parts.push(format!("<{}", words.join(" ")));
        parts.extend(words.first().filter(|_| tag.ends_with('/')).map(|name| format!("</{name}")));
    }
    parts.push(rest.trim().to_owned());
    Some(parts)
}
