//! Caches.

use simulate_provider::sdk::PlanRule::{self, *};
use simulate_provider::sdk::{Fields, PlanDraft};

use super::versions::{is_older, major};

const DOWNGRADE: PlanRule = ForceNewIf("engine_version", |change| is_downgrade(change.draft));
const USUAL_PORT: PlanRule =
    DiffSuppressIf("port", |edit| matches!(edit.old.as_i64(), Some(6379 | 11211)) && edit.new.as_i64() == Some(0));
const UNKNOWN_VERSION: PlanRule = RejectIf(
    |draft| {
        draft.prior.has("engine_version")
            && !draft.config.field("engine_version").is_known()
            && !draft.field("engine_version").is_known()
    },
    "parsing new engine_version: malformed version: ",
);

pub fn plan_rules(name: &str) -> &'static [PlanRule] {
    match name {
        "elasticache_cluster" => &[
            StateFunc("cluster_id maintenance_window", str::to_lowercase),
            UseStateForUnknown("security_group_ids"),
            DOWNGRADE,
            USUAL_PORT,
            ForceNewIf("node_type", |change| change.text("engine") == "memcached"),
            RejectIf(
                |draft| draft.text("az_mode") == "cross-az" && draft.int("num_cache_nodes") == 1,
                r#"az_mode "cross-az" is not supported with num_cache_nodes = 1"#,
            ),
            CustomizeDiff(check_cluster),
        ],
        "elasticache_replication_group" => &[
            StateFunc("replication_group_id maintenance_window", str::to_lowercase),
            DiffSuppressIf("engine engine_version parameter_group_name", |edit| {
                !edit.is_create() && edit.config.has("global_replication_group_id")
            }),
            NoForceNew("parameter_group_name multi_az_enabled node_group_configuration"),
            DOWNGRADE,
            USUAL_PORT,
            ForceNewIf("engine", |change| change.texts() != ("redis", "valkey")),
            ForceNewIf("transit_encryption_enabled", |change| is_older(running_version(change.draft), "7.0.5")),
            CustomizeDiff(|draft| {
                let is_at_stake =
                    draft.prior.flag("transit_encryption_enabled") && is_older(running_version(draft), "7.0.5");
                draft.replace_if_unknown("transit_encryption_enabled", is_at_stake);
            }),
            SetHash("node_group_configuration", "node_group_id"),
            ForceNewIf("node_group_configuration", |change| {
                change.old.elements().len() != change.draft.config.items("node_group_configuration").len()
            }),
            DoubtIf("node_group_configuration", "how the provider pairs node groups that lack an id"),
            ComputedIf("member_clusters", "num_cache_clusters num_node_groups replicas_per_node_group"),
            RejectIf(
                |draft| draft.flag("multi_az_enabled") && !draft.has("automatic_failover_enabled"),
                "automatic_failover_enabled must be true if multi_az_enabled is true",
            ),
            RejectIf(
                |draft| draft.flag("automatic_failover_enabled") && draft.config.int("num_cache_clusters") == 1,
                r#""num_cache_clusters": must be at least 2 if automatic_failover_enabled is true"#,
            ),
        ],
        "elasticache_global_replication_group" => &[
            NoForceNew("engine engine_version parameter_group_name"),
            ComputedIf("global_node_groups", "num_node_groups"),
            CustomizeDiff(check_global_group),
        ],
        "elasticache_serverless_cache" => &[
            ForceNewIf("engine", |change| !matches!(change.texts(), ("redis" | "valkey", "redis" | "valkey"))),
            ForceNewIf("major_engine_version", |change| {
                change.text("engine") != "valkey" || !is_older(change.texts().0, change.texts().1)
            }),
        ],
        "elasticache_subnet_group" | "elasticache_parameter_group" => &[StateFunc("name", str::to_lowercase)],
        _ => &[],
    }
}

pub fn rules_since_6(name: &str) -> &'static [PlanRule] {
    match name {
        "elasticache_cluster" | "elasticache_global_replication_group" => &[UNKNOWN_VERSION],
        "elasticache_serverless_cache" => &[RejectIf(
            |draft| draft.prior.has("major_engine_version") && !draft.config.field("major_engine_version").is_known(),
            r#"incorrect major_engine_version format strconv.ParseFloat: parsing "": invalid syntax"#,
        )],
        "elasticache_replication_group" => &[
            UNKNOWN_VERSION,
            CustomizeDiff(|draft| {
                match (draft.config.text("auth_token_update_strategy"), draft.config.has("auth_token")) {
                    ("DELETE", true) => {
                        draft.reject(
                            r#""auth_token" must not be specified when "auth_token_update_strategy" is "DELETE""#,
                        );
                    }
                    ("SET" | "ROTATE", false) => {
                        draft.reject(r#""auth_token_update_strategy": "auth_token" must be specified"#)
                    }
                    _ => {}
                }
            }),
        ],
        _ => &[],
    }
}

fn running_version<'a>(draft: &PlanDraft<'a>) -> &'a str {
    draft.prior.text("engine_version_actual")
}

/// An `x`, as in `6.x`, stands for the latest when it is asked for, and for what is running once it is in state.
fn is_downgrade(draft: &PlanDraft) -> bool {
    let old = draft.prior.text("engine_version");
    let old: Vec<&str> = match old.ends_with(".x") {
        true => running_version(draft).split('.').take(2).collect(),
        false => vec![old],
    };
    is_older(&draft.text("engine_version").replace(".x", ".999"), &old.join("."))
}

fn check_cluster(draft: &mut PlanDraft) {
    let (engine, version) = (draft.text("engine").to_owned(), draft.text("engine_version").to_owned());
    let parts: Vec<&str> = version.split('.').collect();
    let has_numbers = |count| parts.len() == count && parts.iter().all(|part| part.parse::<u64>().is_ok());
    match (&*engine, major(&version)) {
        _ if version.is_empty() => {}
        ("redis", Some(..6)) if has_numbers(3) => {}
        ("redis", Some(6..)) if has_numbers(2) || parts[1..] == ["x"] => {}
        ("redis", _) => draft.reject(format!(
            "engine_version: {version} is invalid. For Redis v6 or higher, use <major>.<minor>. For Redis v5 or lower, \
             use <major>.<minor>.<patch>."
        )),
        ("memcached" | "", _) if !has_numbers(3) => {
            draft.reject("engine_version: must be a version string matching <major>.<minor>.<patch>");
        }
        _ => {}
    }
    if matches!(&*engine, "redis" | "valkey") && draft.int("num_cache_nodes") > 1 {
        draft.reject(format!("engine {engine:?} does not support num_cache_nodes > 1"));
    }
    if engine == "memcached" && draft.shows("final_snapshot_identifier") {
        draft.reject(r#"engine "memcached" does not support final_snapshot_identifier"#);
    }
}

fn check_global_group(draft: &mut PlanDraft) {
    if draft.is_create()
        && draft.shows("parameter_group_name")
        && !draft.config.has("engine_version")
        && !draft.config.has("engine")
    {
        draft.reject("cannot change parameter group name without upgrading major engine version");
    }
    if draft.updates("engine_version") && draft.shows("engine_version") && is_downgrade(draft) {
        draft.reject(format!(
            "Downgrading ElastiCache Global Replication Group ({}) engine version requires replacement\n\
             of the Global Replication Group and all Replication Group members. The AWS provider cannot handle this \
             internally.\n\nPlease use the \"-replace\" option on the terraform plan and apply commands (see \
             https://www.terraform.io/cli/commands/plan#replace-address).",
            draft.prior.text("id")
        ));
    }
    let (old, new) = (draft.prior.text("engine_version"), draft.text("engine_version").to_owned());
    if !draft.updates("parameter_group_name") || draft.updates("engine") || major(old) != major(&new) {
    } else if old == new {
        draft.reject("cannot change parameter group name without upgrading major engine version");
    } else {
        draft.reject(format!(
            "cannot change parameter group name on minor engine version upgrade, upgrading from {old}.0 to {new}.0"
        ));
    }
}
