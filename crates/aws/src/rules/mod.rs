//! What probing cannot learn about the provider's resource types, in a file per service. Services with a rule or two
//! share files by the kind of rule.
//!
//! Each file has a table from a type's name, without `aws_`, to its [`PlanRule`]s.

mod acm;
mod autoscaling;
mod batch;
mod cloudwatch;
mod common;
mod container_definitions;
mod containers;
mod dynamodb;
mod ec2;
mod elasticache;
mod equalities;
mod fsx;
mod iam;
mod lambda;
mod load_balancing;
mod messaging;
mod names;
mod others;
mod rds;
mod refusals;
mod replacements;
mod revisions;
mod route53;
mod s3;
mod search;
mod secrets;
mod version_5;
mod versions;
mod vpc;

pub use common::{plan_region, plan_tags};
pub use s3::plan_bucket_owner;
use simulate_provider::ProviderDiagnostic;
use simulate_provider::sdk::PlanRule;
use simulate_value::Value;

type Service = fn(&str) -> &'static [PlanRule];

const SERVICES: &[Service] = &[
    acm::plan_rules,
    autoscaling::plan_rules,
    batch::plan_rules,
    cloudwatch::plan_rules,
    containers::plan_rules,
    dynamodb::plan_rules,
    ec2::plan_rules,
    elasticache::plan_rules,
    equalities::plan_rules,
    fsx::plan_rules,
    iam::plan_rules,
    lambda::plan_rules,
    load_balancing::plan_rules,
    messaging::plan_rules,
    others::plan_rules,
    rds::plan_rules,
    refusals::plan_rules,
    replacements::plan_rules,
    revisions::plan_rules,
    route53::plan_rules,
    s3::plan_rules,
    search::plan_rules,
    secrets::plan_rules,
    vpc::plan_rules,
];

const BEFORE_6: &[Service] = &[batch::rules_before_6, ec2::rules_before_6, version_5::plan_rules];
const SINCE_6: &[Service] = &[
    |_| &[PlanRule::KeepNulls],
    dynamodb::rules_since_6,
    elasticache::rules_since_6,
    fsx::rules_since_6,
    load_balancing::rules_since_6,
    refusals::rules_since_6,
    replacements::rules_since_6,
    s3::rules_since_6,
    vpc::rules_since_6,
];

pub fn plan_rules(type_name: &str, major_version: u64) -> Vec<PlanRule> {
    let name = short_name(type_name);
    let dated = if major_version < 6 { BEFORE_6 } else { SINCE_6 };
    dated.iter().chain(SERVICES).flat_map(|service| service(name)).chain(common::EVERY_TYPE).copied().collect()
}

pub fn validate(type_name: &str, config: &Value, major_version: u64) -> Vec<ProviderDiagnostic> {
    match short_name(type_name) {
        "dynamodb_table" => dynamodb::validate(config, major_version),
        "ecs_task_definition" => container_definitions::validate(config).into_iter().collect(),
        name => names::validate(name, config),
    }
}

/// `aws_alb` and its family are other names for `aws_lb` and its own.
fn short_name(type_name: &str) -> &str {
    let prefix = if type_name.starts_with("aws_alb") { "aws_a" } else { "aws_" };
    type_name.strip_prefix(prefix).unwrap_or(type_name)
}
