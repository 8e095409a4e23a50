//! Plan rules for RDS instances and clusters.

use simulate_provider::sdk::PlanRule::{self, *};
use simulate_provider::sdk::{Edit, Fields, PlanDraft};

pub fn plan_rules(name: &str) -> &'static [PlanRule] {
    match name {
        "db_instance" => &[
            StateFunc("engine maintenance_window", str::to_lowercase),
            DiffSuppressIf("allocated_storage", has_grown_by_itself),
            DiffSuppressIf("max_allocated_storage", |edit| {
                edit.old.as_i64() == Some(0) && edit.new.as_i64() == Some(edit.int("allocated_storage"))
            }),
            DiffSuppress("replicate_source_db", |old, new| {
                new.rsplit_once(":db:").is_some_and(|(_, name)| name == old)
            }),
            DiffSuppressIf("snapshot_identifier", |edit| edit.new.is_null()),
            ForceNew("snapshot_identifier"),
            ForceNewByMembers("s3_import"),
            CustomizeDiff(instance),
            RejectIf(
                |draft| draft.flag("blue_green_update.enabled") && draft.shows("replicate_source_db"),
                r#""blue_green_update.enabled" cannot be set when "replicate_source_db" is set."#,
            ),
            RejectIf(
                |draft| {
                    let source = draft.config.text("replicate_source_db");
                    draft.config.shows("db_subnet_group_name") && !source.is_empty() && !source.starts_with("arn:")
                },
                r#""replicate_source_db" must be an ARN when "db_subnet_group_name" is set."#,
            ),
        ],
        "redshift_cluster" => &[
            NoForceNew("availability_zone"),
            RejectIf(
                |draft| draft.flag("availability_zone_relocation_enabled") && draft.flag("multi_az"),
                "`availability_zone_relocation_enabled` and `multi_az` cannot be both true",
            ),
            RejectIf(
                |draft| draft.updates("availability_zone") && !draft.flag("availability_zone_relocation_enabled"),
                "cannot change `availability_zone` if `availability_zone_relocation_enabled` is not true",
            ),
        ],
        "rds_cluster" => &[
            StateFunc("preferred_maintenance_window", str::to_lowercase),
            DiffSuppressIf("snapshot_identifier", |edit| edit.new.is_null()),
            ForceNew("snapshot_identifier"),
            ForceNewByMembers("s3_import"),
            KeepEmptyBlock("serverlessv2_scaling_configuration"),
            DiffSuppress("serverlessv2_scaling_configuration.max_capacity", |_, new| new.is_empty()),
            DiffSuppress("serverlessv2_scaling_configuration.min_capacity", |old, new| old == "1" && new.is_empty()),
            DiffSuppress("engine_mode", |old, new| old == "provisioned" && new.is_empty()),
            DiffSuppressIf("storage_type", |edit| edit.spells_out("aurora")),
            // Only Aurora can change its kind of storage.
            ForceNewIf("storage_type", |change| !change.text("engine").starts_with("aurora")),
        ],
        "rds_cluster_instance" => &[StateFunc("preferred_maintenance_window", str::to_lowercase)],
        "db_parameter_group" | "rds_cluster_parameter_group" => &[
            SetHash("parameter", "name value apply_method"),
            DiffSuppress("parameter.name parameter.apply_method", str::eq_ignore_ascii_case),
        ],
        _ => &[],
    }
}

/// With storage autoscaling, an instance may have more than it was given.
fn has_grown_by_itself(edit: &Edit) -> bool {
    let (old, new) = (edit.old.as_i64(), edit.new.as_i64().unwrap_or_default());
    old.is_some_and(|old| edit.int("max_allocated_storage") > new && old > new)
}

fn instance(draft: &mut PlanDraft) {
    let engine = draft.text("engine").to_owned();
    if draft.flag("blue_green_update.enabled") && !matches!(&*engine, "" | "mariadb" | "mysql" | "postgres") {
        draft.reject(format!(r#""blue_green_update.enabled" cannot be set when "engine" is "{engine}"."#));
    }
}
