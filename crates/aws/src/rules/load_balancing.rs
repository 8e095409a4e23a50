//! Plan rules for load balancers, listeners and target groups. Most of their arguments count only for some types and
//! protocols.

use simulate_provider::sdk::PlanRule::{self, *};
use simulate_provider::sdk::{Edit, Fields, PlanDraft, is_zero};
use simulate_value::{Step, Value};

pub fn plan_rules(name: &str) -> &'static [PlanRule] {
    match name {
        "elb" => &[NoForceNew("subnets"), CustomizeDiff(classic_subnets)],
        "lb" => LOAD_BALANCER,
        "lb_listener" => LISTENER,
        "lb_listener_rule" => RULE,
        "lb_target_group" => TARGET_GROUP,
        _ => &[],
    }
}

pub fn rules_since_6(name: &str) -> &'static [PlanRule] {
    if name == "lb_listener" { &[CustomizeDiff(check_trust_store)] } else { &[] }
}

fn check_trust_store(draft: &mut PlanDraft) {
    let written = draft.config.field("mutual_authentication");
    let (mode, at) = (written.text("mode").to_lowercase(), |name: &str| format!("mutual_authentication[0].{name}"));
    let fault = |name: &str, verb: &str, path: &str| {
        let detail = format!(r#"Attribute "{}" {verb} be specified when "{}" is "{mode}"."#, at(name), at("mode"));
        combination(&detail, &at(path))
    };
    let faults = match &*mode {
        "verify" if !draft.has("mutual_authentication.trust_store_arn") => {
            vec![fault("trust_store_arn", "must", "mode")]
        }
        "off" | "passthrough" => {
            let of_verify = ["trust_store_arn", "ignore_client_certificate_expiry", "advertise_trust_store_ca_names"];
            of_verify.into_iter().filter(|name| written.shows(name)).map(|name| fault(name, "cannot", name)).collect()
        }
        _ => Vec::new(),
    };
    reject_all(draft, faults);
}

/// A classic load balancer is replaced only if it keeps none of its subnets.
fn classic_subnets(draft: &mut PlanDraft) {
    let keeps_one = draft.prior.items("subnets").iter().any(|subnet| draft.items("subnets").contains(subnet));
    draft.replace_if("subnets", draft.prior.has("subnets") && !keeps_one);
}

const LOAD_BALANCER: &[PlanRule] = &[
    DiffSuppressIf(
        "client_keep_alive desync_mitigation_mode drop_invalid_header_fields enable_http2 \
         enable_tls_version_and_cipher_suite_headers enable_waf_fail_open enable_xff_client_port idle_timeout \
         ipam_pools preserve_host_header xff_header_processing_mode",
        |edit| edit.text("load_balancer_type") != "application",
    ),
    DiffSuppressIf(
        "dns_record_client_routing_policy enforce_security_group_inbound_rules_on_private_link_traffic \
         secondary_ips_auto_assigned_per_subnet",
        |edit| edit.text("load_balancer_type") != "network",
    ),
    DiffSuppressIf("enable_cross_zone_load_balancing", |edit| edit.text("load_balancer_type") == "application"),
    DiffSuppressIf("enable_zonal_shift", |edit| !matches!(edit.text("load_balancer_type"), "application" | "network")),
    DiffSuppressIf(
        "access_logs.bucket access_logs.prefix connection_logs.bucket connection_logs.prefix \
         health_check_logs.bucket health_check_logs.prefix",
        |edit| !edit.enclosing(2).flag("enabled"),
    ),
    KeepEmptyBlock("access_logs connection_logs health_check_logs"),
    DiffSuppressIf("minimum_load_balancer_capacity", |edit| edit.text("load_balancer_type") == "gateway"),
    Default("dns_record_client_routing_policy", "any_availability_zone"),
    Default("enable_cross_zone_load_balancing", "false"),
    NoForceNew(
        "dns_record_client_routing_policy enable_cross_zone_load_balancing access_logs.bucket access_logs.prefix \
         enforce_security_group_inbound_rules_on_private_link_traffic",
    ),
    UseStateForUnknown("subnets subnet_mapping"),
    Decides("subnets subnet_mapping security_groups"),
    CustomizeDiff(placement),
];

/// A network load balancer can gain subnets but not lose them, and cannot start or stop having security groups.
fn placement(draft: &mut PlanDraft) {
    let is_network = draft.text("load_balancer_type") == "network";
    let changed =
        [("subnets", "subnet_mapping"), ("subnet_mapping", "subnets")].map(|pair| (pair, draft.updates(pair.0)));
    for ((name, other), _) in changed.into_iter().filter(|(_, is_changed)| *is_changed) {
        let place = |item: &Value| match item.as_mapping() {
            Some(_) => {
                ["subnet_id", "allocation_id", "private_ipv4_address", "ipv6_address"].map(|m| item.text(m)).join(" ")
            }
            None => item.as_str().unwrap_or_default().to_owned(),
        };
        let kept: Vec<String> = draft.items(name).iter().map(place).collect();
        let loses = draft.prior.items(name).iter().any(|item| !kept.contains(&place(item)));
        let (old, new) = (draft.prior.items(name).len(), draft.config.items(name).len());
        // Exchanging one mapping for another goes unnoticed, and so does a lost subnet among more new ones.
        let is_noticed = if name == "subnets" { new <= old } else { new != old };
        let drops_mapping = draft.text("load_balancer_type") == "application" && name == "subnet_mapping" && new < old;
        let is_known = draft.config.field(name).is_wholly_known();
        draft.replace_if(name, (is_network || drops_mapping) && loses && is_noticed && is_known);
        if !is_network && name == "subnet_mapping" && loses && is_noticed {
            draft.doubt("whether the load balancer can lose a subnet mapping");
        }
        if draft.text("load_balancer_type") != "gateway" {
            draft.recompute(other);
        }
    }
    let is_known = draft.config.field("security_groups").is_wholly_known();
    let toggles = draft.prior.has("security_groups") != draft.has("security_groups");
    draft.replace_if("security_groups", is_network && is_known && toggles);
}

const LISTENER: &[PlanRule] = &[
    StateFunc("protocol", str::to_uppercase),
    DiffSuppressIf("default_action", belongs_to_another_action),
    DiffSuppressIf("tcp_idle_timeout_seconds", |edit| !speaks(edit, &["TCP", "GENEVE"])),
    DiffSuppressIf(
        "routing_http_request_x_amzn_mtls_clientcert_header_name \
         routing_http_request_x_amzn_mtls_clientcert_issuer_header_name \
         routing_http_request_x_amzn_mtls_clientcert_leaf_header_name \
         routing_http_request_x_amzn_mtls_clientcert_serial_number_header_name \
         routing_http_request_x_amzn_mtls_clientcert_subject_header_name \
         routing_http_request_x_amzn_mtls_clientcert_validity_header_name \
         routing_http_request_x_amzn_tls_cipher_suite_header_name routing_http_request_x_amzn_tls_version_header_name",
        |edit| !speaks(edit, &["HTTPS"]),
    ),
    DiffSuppressIf(
        "routing_http_response_access_control_allow_credentials_header_value \
         routing_http_response_access_control_allow_headers_header_value \
         routing_http_response_access_control_allow_methods_header_value \
         routing_http_response_access_control_allow_origin_header_value \
         routing_http_response_access_control_expose_headers_header_value \
         routing_http_response_access_control_max_age_header_value \
         routing_http_response_content_security_policy_header_value routing_http_response_server_enabled \
         routing_http_response_strict_transport_security_header_value \
         routing_http_response_x_content_type_options_header_value routing_http_response_x_frame_options_header_value",
        |edit| !speaks(edit, &["HTTP", "HTTPS"]),
    ),
    NoForceNew("default_action"),
    CustomizeDiff(|draft| check_actions(draft, "default_action")),
    Default("default_action.redirect.host", "#{host}"),
    Default("default_action.redirect.path", "/#{path}"),
    Default("default_action.redirect.port", "#{port}"),
    Default("default_action.redirect.protocol", "#{protocol}"),
    Default("default_action.redirect.query", "#{query}"),
];

const RULE: &[PlanRule] = &[
    DiffSuppressIf("action", belongs_to_another_action),
    NoForceNew("action"),
    CustomizeDiff(|draft| check_actions(draft, "action")),
    Default("action.redirect.host", "#{host}"),
    Default("action.redirect.path", "/#{path}"),
    Default("action.redirect.port", "#{port}"),
    Default("action.redirect.protocol", "#{protocol}"),
    Default("action.redirect.query", "#{query}"),
    Default("action.authenticate_cognito.scope action.authenticate_oidc.scope", "openid"),
    Default(
        "action.authenticate_cognito.session_cookie_name action.authenticate_oidc.session_cookie_name",
        "AWSELBAuthSessionCookie",
    ),
    Default("action.authenticate_cognito.session_timeout action.authenticate_oidc.session_timeout", "604800"),
];

fn speaks(edit: &Edit, protocols: &[&str]) -> bool {
    protocols.iter().any(|protocol| edit.text("protocol").eq_ignore_ascii_case(protocol))
}

/// An action's `type` says which one of its blocks counts.
fn belongs_to_another_action(edit: &Edit) -> bool {
    let action = edit.enclosing(2);
    let kind = action.text("type").replace('-', "_");
    match edit.path.get(2).and_then(Step::name) {
        None | Some("type" | "order") => false,
        Some("target_group_arn") => kind != "forward",
        Some("forward") if kind != "forward" && action.has("target_group_arn") && !action.has("forward") => true,
        Some("forward") if edit.path.last().and_then(Step::name) == Some("stickiness") => is_zero(edit.new),
        Some("forward") => false,
        Some(block) => kind != block,
    }
}

const TARGET_GROUP: &[PlanRule] = &[
    StateFunc("protocol_version health_check.protocol", str::to_uppercase),
    ForceNew("port protocol vpc_id protocol_version"),
    DiffSuppressIf("port protocol vpc_id health_check.port health_check.protocol", is_for_lambda),
    DiffSuppressIf("protocol_version", |edit| is_for_lambda(edit) || !speaks(edit, &["HTTP", "HTTPS"])),
    DiffSuppressIf("stickiness.cookie_duration", |edit| speaks(edit, &["TCP", "UDP", "TCP_UDP", "TLS", "GENEVE"])),
    UnsetMeans("preserve_client_ip", "false"),
    CustomizeDiff(target_group),
];

fn is_for_lambda(edit: &Edit) -> bool {
    edit.text("target_type") == "lambda" && !edit.is_create()
}

fn target_group(draft: &mut PlanDraft) {
    let (config, kind) = (draft.config, draft.text("target_type").to_owned());
    if config.text("health_check.protocol").eq_ignore_ascii_case("TCP") {
        let misplaced =
            ["matcher", "path"].into_iter().filter(|name| !config.field("health_check").text(name).is_empty());
        let faults = misplaced.map(|name| {
            let path = format!("health_check[0].{name}");
            combination(
                &format!(r#"Attribute "{path}" cannot be specified when "health_check[0].protocol" is "TCP"."#),
                &path,
            )
        });
        reject_all(draft, faults.collect());
        let (name, value) =
            if kind == "lambda" { ("target_type", "lambda") } else { ("protocol", config.text("protocol")) };
        if matches!(value, "lambda" | "HTTP" | "HTTPS") {
            draft.reject(format!(
                r#"Attribute "health_check[0].protocol" cannot have value "TCP" when "{name}" is "{value}"."#
            ));
        }
    }
    if kind != "lambda" && !kind.is_empty() {
        let missing = ["port", "protocol", "vpc_id"].into_iter().filter(|name| config.field(name).is_null());
        let fault = |name| format!(r#"Attribute "{name}" must be specified when "target_type" is "{kind}"."#);
        reject_all(draft, missing.map(|name| combination(&fault(name), "target_type")).collect());
    }
}

/// Each action needs the block that its `type` names.
fn check_actions(draft: &mut PlanDraft, name: &str) {
    let fault = |(index, action): (usize, &Value)| {
        let (at, kind) = (format!("{name}[{index}]"), action.text("type"));
        let [one, listed] = ["target_group_arn", "forward.target_group.arn"].map(|name| action.text(name));
        if !one.is_empty() && !listed.is_empty() && one != listed {
            let both = format!(
                r#"You can specify both a top-level target group ARN ("{at}.target_group_arn") and, with "{at}.forward", a target group list with ARNs, only if the ARNs match."#
            );
            return Some(combination(&both, &at));
        }
        let validator = match kind {
            "forward" if !action.field("target_group_arn").is_null() || action.has("forward") => return None,
            "forward" => format!(r#"Either "{at}.target_group_arn" or "{at}.forward""#),
            _ => {
                let block = kind.replace('-', "_");
                action.get(&block).filter(|block| is_zero(block))?;
                format!(r#"Attribute "{at}.{block}""#)
            }
        };
        Some(combination(
            &format!(r#"{validator} must be specified when "{at}.type" is "{kind}"."#),
            &format!("{at}.type"),
        ))
    };
    reject_all(draft, draft.config.items(name).iter().enumerate().filter_map(fault).collect());
}

/// The provider flattens these errors into one summary, detail and all.
fn combination(detail: &str, path: &str) -> String {
    format!("Invalid Attribute Combination\n\n{detail}\n\nPath: {path}")
}

fn reject_all(draft: &mut PlanDraft, faults: Vec<String>) {
    if !faults.is_empty() {
        draft.reject(faults.join("\n"));
    }
}
