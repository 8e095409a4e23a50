//! What a line of a table cannot say: merged tags, generated names, and collections with an element per argument.

use simulate_value::{Type, Value};

use super::Site;
use crate::provider::aws::Aws;
use crate::provider::mock::{Draft, Seed};

/// AWS has lower limits, but only enforces them at apply.
const MOST_NODES: i64 = 500;

pub fn tags(aws: &Aws, draft: &mut Draft) {
    let all = aws.account.default_tags.entries().iter().chain(draft.get("tags").entries());
    let known = all.filter(|(key, value)| value.as_str().is_some() && !aws.ignored_tags.covers(key)).cloned();
    draft.fill("tags_all", Value::map(Type::String, known));
}

/// Names what has none, where an attribute `x` has an `x_prefix` beside it.
pub fn names(type_name: &str, draft: &mut Draft) {
    let schema = draft.schema;
    for (name, prefix_name) in schema.attributes.keys().filter_map(|key| Some((key.strip_suffix("_prefix")?, key))) {
        let usual = match type_name {
            "aws_lb" | "aws_elb" => "tf-lb-",
            "aws_lb_target_group" | "aws_rds_cluster" | "aws_rds_cluster_instance" => "tf-",
            "aws_kms_alias" => "alias/",
            _ => "terraform-",
        };
        if draft.is_open(name) && schema.attributes.get(name).is_some_and(|attribute| attribute.optional) {
            let prefix = draft.text(prefix_name).unwrap_or(usual).to_owned();
            let is_fifo = ["fifo_queue", "fifo_topic"].iter().any(|flag| draft.get(flag).as_bool() == Some(true));
            draft.fill(name, format!("{prefix}{}{}", unique_suffix(draft.seed), if is_fifo { ".fifo" } else { "" }));
            draft.fill(prefix_name, prefix);
        }
    }
}

/// The 26 characters that the provider adds to a prefix: a time and a counter.
pub fn unique_suffix(seed: Seed) -> String {
    format!("20260101000000{}{}", seed.digits(4), seed.hex(8))
}

pub fn collections(site: &Site, draft: &mut Draft) {
    match site.type_name.as_str() {
        "aws_acm_certificate" => validation_records(site, draft),
        "aws_autoscaling_group" => launch_template(draft),
        "aws_elasticache_cluster" => cache_nodes(site, draft),
        "aws_elasticache_replication_group" => member_clusters(draft),
        "aws_lb" => subnets(draft),
        "aws_vpc_endpoint" => {
            let interface = |subnet: &Value| format!("eni-0{}", draft.seed.with(&subnet.to_string()).hex(16)).into();
            draft.fill("network_interface_ids", Value::tuple(draft.get("subnet_ids").elements().iter().map(interface)));
        }
        _ => {}
    }
}

/// An object of `attribute`'s element type, with these members and the others open.
fn element<const N: usize>(draft: &Draft, attribute: &str, members: [(&str, Value); N]) -> Value {
    let open = match draft.get(attribute).ty().element() {
        Some(Type::Object(object)) => object.attributes().to_vec(),
        _ => Vec::new(),
    };
    let open = open.into_iter().map(|(name, ty)| (name, Value::unknown(ty)));
    Value::object(open.chain(members.map(|(name, value)| (name.into(), value))))
}

/// ACM asks for one record per account and name, so a wildcard shares its apex's, and a new certificate the old one's.
fn validation_records(site: &Site, draft: &mut Draft) {
    const OPTIONS: &str = "domain_validation_options";
    let names = draft.get("subject_alternative_names").elements().iter().chain([draft.get("domain_name")]);
    let names = Value::set(Type::String, names.filter(|name| name.as_str().is_some()).cloned());
    let record = |name: &Value| {
        let apex = name.as_str().unwrap_or_default().trim_start_matches("*.");
        let seed = Seed::new(&site.account.id).with(apex);
        let target =
            format!("_{}.{}.acm-validations.aws.", seed.nth(1).hex(32), seed.text("bcdfghjklmnpqrstvwxyz", 10));
        Value::object([
            ("domain_name", name.clone()),
            ("resource_record_name", format!("_{}.{apex}.", seed.hex(32)).into()),
            ("resource_record_type", "CNAME".into()),
            ("resource_record_value", target.into()),
        ])
    };
    if !draft.get(OPTIONS).is_wholly_known() {
        let by_dns = draft.text("validation_method") == Some("DNS");
        draft.set(OPTIONS, Value::tuple(names.elements().iter().filter(|_| by_dns).map(record)));
    }
    draft.fill("subject_alternative_names", names);
}

/// A template may be given by id or by name. The plan has the text `unknown` for the other.
fn launch_template(draft: &mut Draft) {
    let Some(planned) = draft.get("launch_template").elements().first().cloned() else { return };
    let given = draft.config.get_or_null("launch_template").elements().first().cloned().unwrap_or(Value::NULL);
    let found = match (given.get_or_null("id").as_str(), given.get_or_null("name").as_str()) {
        (Some(id), _) => draft.objects.by_id("aws_launch_template", id),
        (_, name) => {
            let mut templates = draft.objects.of_type("aws_launch_template").into_iter();
            templates.find(|template| template.get_or_null("name").as_str() == name)
        }
    };
    let resolved = planned.map_members(|step, value| {
        let name = step.name().unwrap_or_default();
        if name == "version" || !given.get_or_null(name).is_null() {
            return value.clone();
        }
        let own = found.as_ref().and_then(|template| template.get(name)?.as_str());
        let kept = value.as_str().filter(|text| *text != "unknown");
        own.or(kept).map_or_else(|| format!("lt-0{}", draft.seed.hex(16)).into(), Value::from)
    });
    draft.set("launch_template", Value::tuple([resolved]));
}

/// A load balancer reports its subnets in both of the ways in which they can be given.
fn subnets(draft: &mut Draft) {
    let mapped = draft.get("subnet_mapping").elements().iter().map(|mapping| mapping.get_or_null("subnet_id").clone());
    draft.fill("subnets", Value::tuple(mapped));
    let mapping = |subnet: &Value| element(draft, "subnet_mapping", [("subnet_id", subnet.clone())]);
    draft.fill("subnet_mapping", Value::tuple(draft.get("subnets").elements().iter().map(mapping)));
}

fn node_count(draft: &Draft, name: &str) -> Option<i64> {
    draft.get(name).as_i64().map(|count| count.clamp(0, MOST_NODES))
}

fn cache_nodes(site: &Site, draft: &mut Draft) {
    draft.fill("port", if draft.text("engine") == Some("memcached") { 11211_i64 } else { 6379 });
    let (cluster, suffix) = (draft.text("cluster_id").unwrap_or_default(), site.account.partition.dns_suffix);
    let node = |number: i64| {
        let address = format!("{cluster}.{}.{number:04}.{}.cache.{suffix}", draft.seed.hex(6), site.region);
        let (id, port) = (format!("{number:04}"), draft.get("port").clone());
        element(draft, "cache_nodes", [("id", id.into()), ("address", address.into()), ("port", port)])
    };
    draft.fill("cache_nodes", Value::tuple((1..=node_count(draft, "num_cache_nodes").unwrap_or(1)).map(node)));
}

fn member_clusters(draft: &mut Draft) {
    let groups = node_count(draft, "num_node_groups").unwrap_or(1);
    let replicas = node_count(draft, "replicas_per_node_group").unwrap_or(0);
    let count = node_count(draft, "num_cache_clusters").unwrap_or(MOST_NODES.min(groups * (replicas + 1)));
    let group = draft.text("replication_group_id").unwrap_or_default();
    draft.fill("member_clusters", Value::tuple((1..=count).map(|number| format!("{group}-{number:03}").into())));
    draft.fill("num_cache_clusters", count);
    draft.fill("num_node_groups", groups);
    draft.fill("replicas_per_node_group", (count / groups.max(1) - 1).max(0));
}
