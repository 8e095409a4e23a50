//! Plan rules for DynamoDB tables. The provider asks AWS when it plans an update, so probing learns little of them.

use std::collections::BTreeSet;

use simulate_provider::ProviderDiagnostic;
use simulate_provider::sdk::PlanRule::{self, *};
use simulate_provider::sdk::{Fields, PlanDraft, json_text};
use simulate_value::{Path, Step, Value};

pub fn plan_rules(name: &str) -> &'static [PlanRule] {
    match name {
        "dynamodb_table" => TABLE,
        "dynamodb_table_item" => &[DiffSuppress("item", json_text::same)],
        _ => &[],
    }
}

pub fn rules_since_6(name: &str) -> &'static [PlanRule] {
    match name {
        "dynamodb_table" => &[DiffSuppressIf("ttl.attribute_name", |edit| {
            !edit.flag("ttl.enabled") && edit.new.as_str().is_none_or(str::is_empty)
        })],
        _ => &[],
    }
}

const TABLE: &[PlanRule] = &[
    ForceNew(
        "name hash_key range_key local_secondary_index restore_date_time restore_to_latest_time \
         local_secondary_index.name local_secondary_index.range_key local_secondary_index.projection_type \
         local_secondary_index.non_key_attributes",
    ),
    NoForceNew(
        "attribute billing_mode deletion_protection_enabled global_secondary_index on_demand_throughput \
         point_in_time_recovery read_capacity write_capacity replica server_side_encryption stream_enabled \
         stream_view_type table_class tags ttl warm_throughput",
    ),
    ForceNewIf("restore_source_name restore_source_table_arn restore_backup_arn", |change| !change.is_cleared()),
    ForceNewIf("warm_throughput.read_units_per_second warm_throughput.write_units_per_second", |change| {
        change.shrinks() && !change.is_cleared()
    }),
    DiffSuppressIf("point_in_time_recovery.recovery_period_in_days", |edit| {
        !edit.flag("point_in_time_recovery.enabled")
    }),
    SetHash("attribute local_secondary_index", "name"),
    SetHash(
        "global_secondary_index",
        "name hash_key range_key key_schema projection_type non_key_attributes read_capacity write_capacity \
         on_demand_throughput warm_throughput",
    ),
    Computed("global_secondary_index.key_schema global_secondary_index.warm_throughput"),
    Default("table_class", "STANDARD"),
    Default("replica.consistency_mode", "EVENTUAL"),
    DiffSuppress("table_class", |old, new| old.is_empty() && new == "STANDARD"),
    StateFunc("stream_view_type", str::to_uppercase),
    CustomizeDiff(check_keys),
    CustomizeDiff(table),
];

fn check_keys(draft: &mut PlanDraft) {
    let config = draft.config;
    let parts = ["attribute", "hash_key", "range_key", "global_secondary_index", "local_secondary_index"];
    let is_restored =
        ["restore_source_name", "restore_source_table_arn", "restore_backup_arn"].iter().any(|name| config.has(name));
    if is_restored || parts.iter().any(|name| !config.field(name).is_wholly_known()) {
        return;
    }
    let indexes = config.items("global_secondary_index").iter().chain(config.items("local_secondary_index"));
    let keys = indexes.flat_map(|index| {
        let listed = index.items("key_schema").iter().map(|key| key.text("attribute_name"));
        listed.chain([index.text("hash_key"), index.text("range_key")])
    });
    let keys = keys.chain([draft.text("hash_key"), draft.text("range_key")]);
    let keys: BTreeSet<&str> = keys.filter(|key| !key.is_empty()).collect();
    let defined: BTreeSet<&str> = draft.items("attribute").iter().map(|attribute| attribute.text("name")).collect();
    let listed = |names: Vec<&&str>| names.iter().map(|name| format!("{name:?}")).collect::<Vec<_>>().join(" ");
    let faults = [
        ("all attributes must be indexed. Unused attributes", listed(defined.difference(&keys).collect())),
        ("all indexes must match a defined attribute. Unmatched indexes", listed(keys.difference(&defined).collect())),
    ];
    let faults =
        faults.iter().filter(|(_, names)| !names.is_empty()).map(|(fault, names)| format!("{fault}: [{names}]"));
    let summary = faults.collect::<Vec<_>>().join("\n");
    if !summary.is_empty() {
        draft.reject(summary);
    }
}

fn table(draft: &mut PlanDraft) {
    if draft.updates("stream_enabled stream_view_type") {
        draft.recompute("stream_arn");
    }
    for name in ["server_side_encryption", "point_in_time_recovery"] {
        let is_off = !draft.field(name).has("enabled") && !draft.prior.has(name);
        if draft.updates(name) && is_off {
            draft.keep(name);
        }
    }
}

pub fn validate(config: &Value, major_version: u64) -> Vec<ProviderDiagnostic> {
    let is_unset = |name| config.field(name).is_known() && !config.has(name);
    let is_on_demand = config.text("billing_mode") == "PAY_PER_REQUEST";
    let ttl = Path(vec![Step::Attribute("ttl".into()), Step::Index(0), Step::Attribute("enabled".into())]);
    let since_6 = [
        (
            is_on_demand && config.int("read_capacity") != 0,
            Path::attribute("read_capacity"),
            "A table that is paid per request has no read_capacity.",
        ),
        (
            is_on_demand && config.int("write_capacity") != 0,
            Path::attribute("write_capacity"),
            "A table that is paid per request has no write_capacity.",
        ),
        (
            config.flag("stream_enabled") && is_unset("stream_view_type"),
            Path::attribute("stream_enabled"),
            "A stream needs a stream_view_type.",
        ),
        (
            config.field("stream_enabled").is_null() && !config.text("stream_view_type").is_empty(),
            Path::attribute("stream_view_type"),
            "Set stream_enabled as well.",
        ),
    ];
    let of_expiry =
        (config.flag("ttl.enabled") && is_unset("ttl.attribute_name"), ttl, "Expiry needs an attribute_name.");
    let found =
        since_6.into_iter().filter(|_| major_version >= 6).chain([of_expiry]).filter(|(is_there, ..)| *is_there);
    found.map(|(_, path, detail)| ProviderDiagnostic::error("Invalid Attribute Combination", detail).at(path)).collect()
}
