//! Database instances and clusters.

use crate::provider::packed::Habit::{self, *};
use crate::provider::packed::{Draft, Edit, Fields};

pub fn habits(name: &str) -> &'static [Habit] {
    match name {
        "db_instance" => &[
            Rewrites("engine maintenance_window", str::to_lowercase),
            IgnoredIf("allocated_storage", has_grown_by_itself),
            IgnoredIf("max_allocated_storage", |edit| {
                edit.old.as_i64() == Some(0) && edit.new.as_i64() == Some(edit.int("allocated_storage"))
            }),
            IgnoredIf("snapshot_identifier", |edit| edit.new.is_null()),
            BlamesMembers("s3_import"),
            Adjust(instance),
        ],
        "rds_cluster" => &[
            Rewrites("preferred_maintenance_window", str::to_lowercase),
            IgnoredIf("snapshot_identifier", |edit| edit.new.is_null()),
            BlamesMembers("s3_import"),
            Adjust(cluster),
        ],
        "rds_cluster_instance" => &[Rewrites("preferred_maintenance_window", str::to_lowercase)],
        "db_parameter_group" | "rds_cluster_parameter_group" => &[
            Identity("parameter", "name value apply_method"),
            Same("parameter.name parameter.apply_method", str::eq_ignore_ascii_case),
        ],
        _ => &[],
    }
}

/// With storage autoscaling, an instance may have more than it was given.
fn has_grown_by_itself(edit: &Edit) -> bool {
    let (old, new) = (edit.old.as_i64(), edit.new.as_i64().unwrap_or_default());
    old.is_some_and(|old| edit.int("max_allocated_storage") > new && old > new)
}

/// Only Aurora can change its kind of storage.
fn cluster(draft: &mut Draft) {
    draft.replace_if("storage_type", !draft.text("engine").starts_with("aurora"));
}

fn instance(draft: &mut Draft) {
    let engine = draft.text("engine").to_owned();
    if draft.flag("blue_green_update.enabled") && !matches!(&*engine, "" | "mariadb" | "mysql" | "postgres") {
        draft.reject(format!(r#""blue_green_update.enabled" cannot be set when "engine" is "{engine}"."#));
    }
}
