//! Plan rules for EC2 instances, volumes, network interfaces and launch templates.

use base64::prelude::{BASE64_STANDARD, Engine};
use sha1::{Digest, Sha1};
use simulate_provider::sdk::PlanRule::{self, *};
use simulate_provider::sdk::{Edit, Fields, PlanDraft, is_zero};
use simulate_stdlib::hex;
use simulate_value::Value;

const PRIMARY_IPV6: PlanRule = ForceNewIf("enable_primary_ipv6", |change| change.was_set());
const CPU_OPTIONS: PlanRule =
    DiffSuppressIf("cpu_options.amd_sev_snp cpu_options.nested_virtualization", |edit| edit.spells_out("disabled"));
const SOURCE_CHECK: PlanRule =
    DiffSuppressIf("source_dest_check", |edit| edit.has("network_interface") || edit.prior.has("network_interface"));

pub fn plan_rules(name: &str) -> &'static [PlanRule] {
    match name {
        "instance" => &[
            SetHash("ebs_block_device", "device_name snapshot_id"),
            NoForceNew("launch_template.version user_data user_data_base64 instance_type ipv6_addresses"),
            // Version 5 stored a hash, which a refresh turns into the text.
            DiffSuppress("user_data", |old, new| old == fingerprint(new)),
            CPU_OPTIONS,
            SOURCE_CHECK,
            KeepEmptyBlock("credit_specification"),
            DiffSuppressIf("credit_specification.cpu_credits", keeps_credits),
            DiffSuppressIf("root_block_device.iops", |edit| {
                reads_as_zero(edit) && !matches!(edit.text("root_block_device.volume_type"), "io1" | "io2" | "gp3")
            }),
            DiffSuppressIf("root_block_device.throughput", |edit| {
                reads_as_zero(edit) && edit.text("root_block_device.volume_type") != "gp3"
            }),
            UnsetMeans("root_block_device.iops root_block_device.throughput", "0"),
            PRIMARY_IPV6,
            UseStateForUnknown("public_ip public_dns"),
            CustomizeDiff(instance),
        ],
        "spot_instance_request" => &[
            CPU_OPTIONS,
            DiffSuppressIf("spot_price", |edit| {
                let price = |side: &Value| side.as_str().and_then(|text| text.parse::<f64>().ok()).unwrap_or_default();
                !edit.is_create() && price(edit.old) == price(edit.new)
            }),
            SetHash("ebs_block_device", "device_name snapshot_id"),
            SOURCE_CHECK,
            KeepEmptyBlock("credit_specification"),
            DiffSuppressIf("credit_specification.cpu_credits", keeps_credits),
        ],
        "launch_configuration" => &[StateFunc("user_data", fingerprint), ForceNewByMembers("root_block_device")],
        "launch_template" => &[UseStateForUnknown("latest_version default_version"), CustomizeDiff(launch_template)],
        "ebs_volume" => &[
            NoForceNew("iops throughput volume_initialization_rate"),
            ForceNew("multi_attach_enabled"),
            CustomizeDiff(volume),
        ],
        "key_pair" => &[StateFunc("public_key", |key| key.trim().to_owned())],
        "network_interface" => &[
            NoForceNew("private_ips private_ip_list ipv6_address_list"),
            UseStateForUnknown("private_ips private_ips_count private_ip_list"),
            UseStateForUnknown("ipv6_addresses ipv6_address_count ipv6_address_list"),
            PRIMARY_IPV6,
            CustomizeDiff(network_interface),
        ],
        _ => &[],
    }
}

/// Until version 6, state held only a hash of an instance's user data.
pub fn rules_before_6(name: &str) -> &'static [PlanRule] {
    match name {
        "instance" | "spot_instance_request" => &[
            StateFunc("user_data", fingerprint),
            DiffSuppress("user_data", |old, new| {
                [old, new].iter().all(|hash| hash.is_empty() || *hash == fingerprint(""))
            }),
        ],
        _ => &[],
    }
}

/// The hash of user data, which is decoded first if it can be.
pub fn fingerprint(user_data: &str) -> String {
    let bytes = BASE64_STANDARD.decode(user_data).unwrap_or_else(|_| user_data.into());
    hex(&Sha1::digest(bytes))
}

fn reads_as_zero(edit: &Edit) -> bool {
    edit.new.as_i64() == Some(0) || (!edit.new.is_known() && !edit.is_create())
}

fn keeps_credits(edit: &Edit) -> bool {
    !edit.is_create() && is_zero(edit.new)
}

fn unknown_primary_ipv6(draft: &mut PlanDraft) {
    draft.replace_if_unknown("enable_primary_ipv6", draft.prior.flag("enable_primary_ipv6"));
}

fn instance(draft: &mut PlanDraft) {
    unknown_primary_ipv6(draft);
    for name in ["user_data", "user_data_base64"] {
        draft.replace_if(name, draft.flag("user_data_replace_on_change"));
    }
    draft.replace_if(
        "ipv6_addresses",
        draft.config.field("ipv6_addresses").is_wholly_known() && draft.config.has("ipv6_addresses"),
    );
    if draft.updates("ipv6_addresses") && !draft.config.field("ipv6_addresses").is_known() {
        draft.doubt("whether the IPv6 addresses change");
    }
    // These changes stop the instance, which gives up its public address.
    if draft.updates("instance_type user_data user_data_base64") && draft.prior.has("public_ip") {
        draft.recompute("public_ip public_dns");
    }
    // The provider asks EC2 for each type's processors; the name tells the same.
    let (old, new) = (draft.prior.text("instance_type"), draft.text("instance_type"));
    draft.replace_if("instance_type", !old.is_empty() && !new.is_empty() && is_arm(old) != is_arm(new));
    // It also asks which version an alias stands for, which cannot be known here.
    let version = "launch_template.version";
    let is_alias = |version: &str| version.starts_with('$');
    draft.replace_if(version, !is_alias(draft.prior.text(version)) && !is_alias(draft.text(version)));
}

/// Graviton families have a `g` right after their generation, as in `m7gd`.
fn is_arm(instance_type: &str) -> bool {
    let family = instance_type.split('.').next().unwrap_or_default();
    let options = family.trim_start_matches(char::is_alphabetic).trim_start_matches(char::is_numeric);
    family == "a1" || family.starts_with("mac2") || options.starts_with('g')
}

fn launch_template(draft: &mut PlanDraft) {
    let unversioned = ["name", "name_prefix", "description", "default_version", "update_default_version"];
    if !draft.is_create() && draft.changed_members().any(|name| !unversioned.contains(&name)) {
        draft.recompute("latest_version");
    }
    let is_new_version = draft.updates("latest_version update_default_version");
    if is_new_version && draft.flag("update_default_version") {
        draft.recompute("default_version");
    }
}

fn volume(draft: &mut PlanDraft) {
    let kind = draft.text("type").to_owned();
    let (has_iops, is_provisioned) = (draft.int("iops") != 0, kind == "io1" || kind == "io2");
    if !draft.is_create() {
        if draft.changes("iops") && !has_iops && draft.field("iops").is_known() && !is_provisioned && kind != "gp3" {
            draft.keep("iops");
        }
        return;
    }
    if is_provisioned && !has_iops {
        draft.reject(format!("'iops' must be set when 'type' is '{kind}'"));
    } else if !is_provisioned && kind != "gp3" && has_iops {
        draft.reject(format!("'iops' must not be set when 'type' is '{kind}'"));
    } else if !is_provisioned && draft.flag("multi_attach_enabled") {
        draft.reject(format!("'multi_attach_enabled' must not be set when 'type' is '{kind}'"));
    } else if kind != "gp3" && draft.int("throughput") > 0 {
        draft.reject(format!("'throughput' must not be set when 'type' is '{kind}'"));
    } else if draft.shows("volume_initialization_rate") && !draft.config.has("snapshot_id") {
        draft.reject("'volume_initialization_rate' must not be set unless 'snapshot_id' is set");
    }
}

/// The primary address cannot change, and each way of giving addresses is worked out from the one that is used.
fn network_interface(draft: &mut PlanDraft) {
    unknown_primary_ipv6(draft);
    let primary = draft.prior.field("private_ip");
    if draft.flag("private_ip_list_enabled") {
        draft.replace_if("private_ip_list", draft.items("private_ip_list").first() != Some(primary));
    } else if !draft.config.field("private_ips").is_null() {
        draft.replace_if("private_ips", !draft.config.items("private_ips").contains(primary));
    }
    for [set, count, list] in [
        ["private_ips", "private_ips_count", "private_ip_list"],
        ["ipv6_addresses", "ipv6_address_count", "ipv6_address_list"],
    ] {
        let [by_set, by_count, by_list] = [set, count, list].map(|name| draft.updates(name));
        let is_listed = draft.flag(&format!("{list}_enabled"));
        let outdated = [
            (set, if is_listed { by_list } else { by_count && !by_set }),
            (count, if is_listed { by_list } else { by_set && !by_count }),
            (list, !is_listed && (by_set || by_count || by_list)),
        ];
        outdated.iter().filter(|(_, is_outdated)| *is_outdated).for_each(|(name, _)| draft.recompute(name));
    }
}
