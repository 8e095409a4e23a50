//! Caches.

use crate::provider::packed::Habit::{self, *};
use crate::provider::packed::{Draft, Fields};

pub fn habits(name: &str) -> &'static [Habit] {
    match name {
        "elasticache_cluster" => &[
            Rewrites("cluster_id maintenance_window", str::to_lowercase),
            Steady("security_group_ids"),
            InPlace("engine_version"),
            Adjust(downgrade),
            Adjust(|draft| draft.replace_if("node_type", draft.text("engine") == "memcached")),
        ],
        "elasticache_replication_group" => &[
            Rewrites("replication_group_id maintenance_window", str::to_lowercase),
            IgnoredIf("engine engine_version parameter_group_name", |edit| {
                !edit.is_create() && edit.config.has("global_replication_group_id")
            }),
            InPlace("engine engine_version parameter_group_name multi_az_enabled"),
            Adjust(downgrade),
            Adjust(replication_group),
        ],
        "elasticache_subnet_group" | "elasticache_parameter_group" => &[Rewrites("name", str::to_lowercase)],
        _ => &[],
    }
}

fn downgrade(draft: &mut Draft) {
    // An `x`, as in `6.x`, stands for the latest.
    let parts = |version: &str| version.split('.').map(|part| part.parse().unwrap_or(u64::MAX)).collect::<Vec<_>>();
    let (old, new) = (parts(draft.prior.text("engine_version")), parts(draft.text("engine_version")));
    let first_difference = old.iter().zip(&new).find(|(old, new)| old != new && **old != u64::MAX);
    draft.replace_if("engine_version", first_difference.is_some_and(|(old, new)| new < old));
}

fn replication_group(draft: &mut Draft) {
    if draft.flag("multi_az_enabled") && !draft.has("automatic_failover_enabled") {
        draft.reject("automatic_failover_enabled must be true if multi_az_enabled is true");
    }
    if draft.flag("automatic_failover_enabled") && draft.config.int("num_cache_clusters") == 1 {
        draft.reject(r#""num_cache_clusters": must be at least 2 if automatic_failover_enabled is true"#);
    }
    draft.replace_if("engine", draft.prior.text("engine") != "redis" || draft.text("engine") != "valkey");
}
