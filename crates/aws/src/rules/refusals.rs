//! Arguments that the provider refuses together when it plans, in services that have no file of their own.
//!
//! The summaries are the provider's own. It reads an unknown as unset, and so do these rules.

use simulate_provider::sdk::PlanRule::{self, *};
use simulate_provider::sdk::{Fields, PlanDraft};
use simulate_value::Step;

pub fn plan_rules(name: &str) -> &'static [PlanRule] {
    match name {
        "api_gateway_authorizer" => &[CustomizeDiff(authorizer)],
        "api_gateway_rest_api" | "api_gateway_domain_name" => &[RejectIf(
            |draft| {
                draft.items("endpoint_configuration.types").first().and_then(|kind| kind.as_str()) == Some("PRIVATE")
                    && draft.text("endpoint_configuration.ip_address_type") == "ipv4"
            },
            r#"endpoint_configuration type "PRIVATE" requires ip_address_type "dualstack""#,
        )],
        "appstream_stack" => &[
            RejectIf(
                |draft| {
                    draft.flag("application_settings.enabled") && !draft.shows("application_settings.settings_group")
                },
                "application_settings.settings_group must be set when application_settings.enabled is true",
            ),
            RejectIf(
                |draft| {
                    !draft.flag("application_settings.enabled")
                        && draft.config.shows("application_settings.settings_group")
                },
                "application_settings.settings_group must not be set when application_settings.enabled is false",
            ),
        ],
        "athena_workgroup" => &[RejectIf(
            |draft| {
                draft.flag("configuration.managed_query_results_configuration.enabled")
                    && draft.shows("configuration.result_configuration.output_location")
            },
            "configuration.result_configuration.output_location cannot be specified when \
             configuration.managed_query_results_configuration.enabled is true",
        )],
        "codebuild_project" => &[RejectIf(
            |draft| draft.text("cache.type") == "S3" && !draft.has("cache.location"),
            r#"cache location is required when cache type is "S3""#,
        )],
        "comprehend_document_classifier" => &[RejectIf(
            |draft| draft.text("mode") == "MULTI_CLASS" && draft.config.has("input_data_config.label_delimiter"),
            "input_data_config.label_delimiter must not be set when mode is MULTI_CLASS",
        )],
        "comprehend_entity_recognizer" => &[CustomizeDiff(test_data)],
        "lightsail_instance" => &[CustomizeDiff(|draft| {
            let (zone, region) = (draft.text("availability_zone"), draft.text("region"));
            let is_judged = !(zone.is_empty() && draft.is_create());
            if is_judged && !zone.starts_with(region) {
                draft.reject(format!("availability_zone must be within the same region as provider region: {region}"));
            }
        })],
        "config_configuration_recorder" => &[CustomizeDiff(recorder)],
        "dms_endpoint" => &[KeepEmptyBlock("elasticsearch_settings"), CustomizeDiff(endpoint)],
        "dx_public_virtual_interface" | "dx_hosted_public_virtual_interface" => &[
            RejectIf(
                |draft| lacks_ipv4_address(draft, "customer_address"),
                "'customer_address' must be set when 'address_family' is 'ipv4'",
            ),
            RejectIf(
                |draft| lacks_ipv4_address(draft, "amazon_address"),
                "'amazon_address' must be set when 'address_family' is 'ipv4'",
            ),
        ],
        "ec2_fleet" => &[RejectIf(
            |draft| {
                draft.is_create()
                    && draft.text("type") != "maintain"
                    && draft.shows("spot_options.maintenance_strategies")
            },
            "EC2 Fleet has an invalid configuration and can not be created. Capacity Rebalance maintenance strategies \
             can only be specified for fleets of type maintain.",
        )],
        "glue_job" => &[CustomizeDiff(job)],
        "iot_authorizer" => &[
            RejectIf(
                |draft| !draft.flag("signing_disabled") && !draft.shows("token_key_name"),
                r#""token_key_name" is required when signing is enabled"#,
            ),
            RejectIf(
                |draft| !draft.flag("signing_disabled") && !draft.has("token_signing_public_keys"),
                r#""token_signing_public_keys" is required when signing is enabled"#,
            ),
        ],
        "iot_ca_certificate" => &[RejectIf(
            |draft| draft.text("certificate_mode") == "DEFAULT" && !draft.config.has("verification_certificate_pem"),
            r#""verification_certificate_pem" is required when certificate_mode is "DEFAULT""#,
        )],
        "kendra_data_source" => &[CustomizeDiff(|draft| {
            let misplaced = ["configuration", "role_arn", "schedule"].into_iter().find(|name| draft.shows(name));
            if let Some(name) = misplaced.filter(|_| draft.text("type") == "CUSTOM") {
                draft.reject(format!("{name} must not be set when type is CUSTOM"));
            }
        })],
        "kinesis_firehose_delivery_stream" => &[CustomizeDiff(|draft| {
            let destination = draft.text("destination").to_owned();
            let block = format!("{destination}_configuration");
            if destination.is_empty() {
                draft.reject("when destination is '',  is required");
            } else if draft.schema.blocks.contains_key(&*block) && !draft.has(&block) {
                draft.reject(format!("when destination is '{destination}', {block} is required"));
            }
        })],
        "ssmincidents_replication_set" => &[RejectIf(
            |draft| {
                draft.config.has("region") == draft.config.has("regions") && draft.schema.blocks.contains_key("regions")
            },
            "exactly one of `region` or `regions` must be set",
        )],
        "mq_broker" => &[RejectIf(
            |draft| {
                draft.text("engine_type").eq_ignore_ascii_case("RabbitMQ") && draft.config.text("logs.audit") == "true"
            },
            "logs.audit: Can not be configured when engine is RabbitMQ",
        )],
        "placement_group" => &[CustomizeDiff(placement_group)],
        "quicksight_data_set" => &[RejectIf(
            |draft| draft.text("import_mode") == "DIRECT_QUERY" && draft.shows("refresh_properties"),
            "refresh_properties cannot be set when import_mode is 'DIRECT_QUERY'",
        )],
        "sagemaker_domain" => &[RejectIf(
            |draft| {
                draft.text("domain_settings.trusted_identity_propagation_settings.status") == "ENABLED"
                    && draft.text("auth_mode") != "SSO"
            },
            "trusted_identity_propagation_settings status can only be 'ENABLED' when auth_mode is 'SSO'",
        )],
        "ssm_document" => &[RejectIf(
            |draft| draft.shows("permissions") && draft.field("permissions").get("type").is_none(),
            r#""permissions": "type" must be defined"#,
        )],
        "workspaces_directory" => &[CustomizeDiff(directory)],
        _ => &[],
    }
}

pub fn rules_since_6(name: &str) -> &'static [PlanRule] {
    match name {
        "api_gateway_integration" => &[CustomizeDiff(integration)],
        "budgets_budget" => &[CustomizeDiff(budget)],
        "ecs_capacity_provider" => &[CustomizeDiff(capacity_provider)],
        "ecs_service" => &[RejectIf(
            |draft| draft.updates("capacity_provider_strategy") && !draft.flag("force_new_deployment"),
            "force_new_deployment should be true when capacity_provider_strategy is being updated",
        )],
        "glue_job" => &[RejectIf(
            |draft| draft.text("command.name") == "glueray" && draft.config.field("timeout").as_i64().is_some(),
            "timeout must not be configured for Ray jobs",
        )],
        "route53_resolver_firewall_rule" => &[
            RejectIf(
                |draft| draft.config.shows("dns_threat_protection") && !draft.config.has("confidence_threshold"),
                "confidence_threshold is required when dns_threat_protection is specified",
            ),
            RejectIf(
                |draft| !draft.config.has("firewall_domain_list_id") && !draft.config.has("dns_threat_protection"),
                "one of firewall_domain_list_id or dns_threat_protection must be specified",
            ),
        ],
        "sagemaker_app_image_config" => &[RejectIf(
            |draft| {
                let kinds = ["code_editor_app_image_config", "jupyter_lab_image_config", "kernel_gateway_image_config"];
                kinds.iter().filter(|kind| draft.has(kind)).count() != 1
            },
            "exactly one `code_editor_app_image_config`, `jupyter_lab_image_config`, or `kernel_gateway_image_config` \
             block must be configured",
        )],
        _ => &[],
    }
}

fn lacks_ipv4_address(draft: &PlanDraft, name: &str) -> bool {
    draft.is_create() && draft.text("address_family") == "ipv4" && !draft.shows(name)
}

fn authorizer(draft: &mut PlanDraft) {
    let kind = draft.text("type").to_owned();
    let needed = if kind == "COGNITO_USER_POOLS" { "provider_arns" } else { "authorizer_uri" };
    if !kind.is_empty() && !draft.config.has(needed) {
        draft.reject(format!("{needed} must be set non-empty when authorizer type is {kind}"));
    }
}

fn integration(draft: &mut PlanDraft) {
    let is_streamed = draft.text("response_transfer_mode") == "STREAM";
    let (mode, most) = if is_streamed { ("STREAM", 900_000) } else { ("BUFFERED", 300_000) };
    match draft.int("timeout_milliseconds") {
        ..50 => draft.reject("timeout_milliseconds must be at least 50"),
        timeout if timeout > most => {
            draft.reject(format!("timeout_milliseconds must be at most {most} when response_transfer_mode is {mode}"));
        }
        _ => {}
    }
}

fn capacity_provider(draft: &mut PlanDraft) {
    let kinds = "auto_scaling_group_provider or managed_instances_provider";
    match (draft.has("auto_scaling_group_provider"), draft.has("managed_instances_provider")) {
        (false, false) => draft.reject(format!("exactly one of {kinds} must be specified")),
        (true, true) => draft.reject(format!("only one of {kinds} must be specified")),
        (true, _) if draft.shows("cluster") => {
            draft.reject("cluster must not be set when using auto_scaling_group_provider")
        }
        (_, true) if !draft.shows("cluster") => {
            draft.reject("cluster is required when using managed_instances_provider")
        }
        _ => {}
    }
}

fn endpoint(draft: &mut PlanDraft) {
    let engine = draft.text("engine_name").to_owned();
    let settings = format!("{}_settings", engine.replace("opensearch", "elasticsearch"));
    let needs_them = matches!(&*engine, "elasticsearch" | "opensearch" | "kafka" | "kinesis" | "mongodb" | "redis");
    if needs_them && !draft.has(&settings) {
        draft.reject(format!("{settings} must be set when engine_name = {engine:?}"));
    }
    let key = "redshift_settings.server_side_encryption_kms_key_id";
    match (draft.config.text("redshift_settings.encryption_mode"), draft.shows(key)) {
        _ if engine != "redshift" => {}
        ("SSE_S3", true) => draft.reject(format!(r#"{key} must not be set when encryption_mode is "SSE_S3""#)),
        ("SSE_KMS", false) if !draft.has(key) => {
            draft.reject(format!(r#"{key} is required when encryption_mode is "SSE_KMS""#))
        }
        _ => {}
    }
}

fn job(draft: &mut PlanDraft) {
    match (draft.text("command.name"), draft.config.field("timeout").as_i64()) {
        ("gluestreaming", _) | (_, None | Some(1..)) => {}
        (_, Some(timeout)) => draft.reject(format!("expected timeout to be at least (1), got {timeout}")),
    }
}

fn placement_group(draft: &mut PlanDraft) {
    let strategy = draft.text("strategy").to_owned();
    for (name, only_with) in [("partition_count", "partition"), ("spread_level", "spread")] {
        if draft.is_create() && draft.shows(name) && strategy != only_with {
            draft.reject(format!("{name} must not be set when strategy = {strategy:?}"));
        }
    }
}

fn recorder(draft: &mut PlanDraft) {
    let group = draft.config.field("recording_group");
    let (is_all, strategy) = (draft.flag("recording_group.all_supported"), group.text("recording_strategy.use_only"));
    let (excludes, includes) =
        (group.shows("exclusion_by_resource_types.resource_types"), group.shows("resource_types"));
    let faults = [
        (is_all && strategy != "ALL_SUPPORTED_RESOURCE_TYPES", "strategy  , all_supported must be set to true  "),
        (
            excludes && strategy != "EXCLUSION_BY_RESOURCE_TYPES",
            "strategy ,  use only must be set to EXCLUSION_BY_RESOURCE_TYPES",
        ),
        (excludes && includes, ", resource_types must not be set when exclusion_by_resource_types is set "),
        (
            includes && strategy != "INCLUSION_BY_RESOURCE_TYPES",
            "strategy ,  use only must be set to INCLUSION_BY_RESOURCE_TYPES",
        ),
    ];
    let is_checked = draft.is_create() && !strategy.is_empty();
    if let Some((_, fault)) = faults.iter().find(|(is_there, _)| *is_there && is_checked) {
        draft.reject(format!(" Invalid record group {fault}"));
    }
}

fn directory(draft: &mut PlanDraft) {
    let kind = draft.text("workspace_type").to_owned();
    let for_pools = ["user_identity_type", "workspace_directory_description", "workspace_directory_name"];
    let (needed, refused): (&[&str], &[&str]) = match &*kind {
        "PERSONAL" => (&["directory_id"], &["workspace_directory_description", "workspace_directory_name"]),
        "POOLS" => (&for_pools, &["directory_id", "self_service_permissions"]),
        _ => return,
    };
    if let Some(name) = refused.iter().find(|name| draft.config.shows(name)) {
        draft.reject(format!("`{name}` cannot be set when `workspace_type` is set to `{kind}`"));
    } else if let Some(name) = needed.iter().find(|name| !draft.config.has(name)) {
        draft.reject(format!("`{name}` must be set when `workspace_type` is set to `{kind}`"));
    }
}

fn test_data(draft: &mut PlanDraft) {
    let [documents, annotations] =
        ["documents", "annotations"].map(|part| format!("input_data_config.{part}.test_s3_uri"));
    let has_both = ["documents", "annotations"].iter().all(|part| draft.config.field("input_data_config").has(part));
    for (given, needed) in [(&documents, &annotations), (&annotations, &documents)] {
        if has_both && draft.config.has(given) && !draft.config.has(needed) {
            draft.reject(format!("{needed} must be set when {given} is set"));
        }
    }
}

fn budget(draft: &mut PlanDraft) {
    let mut place = None;
    draft.config.field("filter_expression").visit(&mut |path, value| {
        if value.as_str() == Some("ABSENT") && path.iter().any(|step| step.name() == Some("match_options")) {
            // The provider numbers all but the `not` and the expression itself.
            let spelt = |pair: &[Step]| match pair {
                [name, Step::Index(at)] if name.name() != Some("not") => {
                    format!(".{}[{at}]", name.name().unwrap_or_default())
                }
                _ => ".not".into(),
            };
            place.get_or_insert_with(|| String::from_iter(path[1..path.len() - 2].chunks(2).map(spelt)));
        }
        true
    });
    if let Some(place) = place {
        draft.reject(format!("filter_expression{place}: ABSENT match_option is not supported"));
    }
}
