//! Which account and region an object is in, and what must be in the same region as what.

use rustc_hash::FxHashSet;

use super::table::TABLE;
use crate::foresight::{Field, Finding, Identity, Rule, Survey};
use crate::provider::aws::account::Region as KnownRegion;
use crate::provider::aws::arn::Arn;

/// Where CloudFront keeps what it uses.
const EDGE_REGION: &str = "us-east-1";

pub const RULES: &[Rule] = &[
    Rule {
        name: "region-mismatch",
        title: "objects of different regions are joined",
        constraint: "Networks, load balancers, their certificates and the keys that encrypt storage serve one region.",
        source: "EC2 User Guide, Resource locations",
        check: joined_regions,
    },
    Rule {
        name: "zone-outside-region",
        title: "the zone is in another region",
        constraint: "An object's availability zone is one of its region's.",
        source: "EC2 User Guide, Resource locations",
        check: |survey| {
            survey.each("aws_subnet aws_default_subnet aws_ebs_volume aws_instance aws_db_instance", foreign_zone)
        },
    },
    Rule {
        name: "cloudfront-region",
        title: "CloudFront needs this in us-east-1",
        constraint: "The certificates, Lambda@Edge functions and web ACLs of CloudFront are in us-east-1.",
        source: "CloudFront CreateDistribution; WAF CreateWebACL",
        check: |survey| {
            let mut findings = survey.each("aws_cloudfront_distribution", distant_dependencies);
            findings.extend(survey.each("aws_wafv2_web_acl aws_wafv2_ip_set aws_wafv2_rule_group", distant_firewall));
            findings
        },
    },
];

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Region {
    Named(String),
    /// Whichever the environment gives at apply.
    Ambient,
}

/// `None` if it is not known.
pub fn region(object: &Field) -> Option<Region> {
    let own = object.object().written("region");
    let given = if own.is_unset() { object.provider().get("region") } else { own };
    if given.is_unset() { Some(Region::Ambient) } else { given.text().map(|name| Region::Named(name.into())) }
}

fn region_name(object: &Field) -> Option<String> {
    match region(object)? {
        Region::Named(name) => Some(name),
        Region::Ambient => None,
    }
}

/// What chooses the credentials. Objects for which it is the same are in one account; others may or may not be.
pub fn account(object: &Field) -> Option<Vec<Option<Identity>>> {
    const CREDENTIALS: [&str; 6] = [
        "profile",
        "access_key",
        "assume_role.role_arn",
        "assume_role_with_web_identity.role_arn",
        "allowed_account_ids",
        "shared_credentials_files",
    ];
    let provider = object.provider();
    let part = |name: &str| match provider.get(name) {
        given if given.is_unset() => Some(None),
        given => given.items().first()?.identity().map(Some),
    };
    let is_chained = provider.get("assume_role").items().len() > 1;
    CREDENTIALS.into_iter().map(part).collect::<Option<_>>().filter(|_| !is_chained)
}

/// The region of what an id or ARN stands for, and that object if it is known here.
fn region_of<'s>(value: &Field<'s>) -> Option<(String, String)> {
    if let Some(arn) = value.text().and_then(Arn::parse) {
        return KnownRegion::named(arn.region).map(|region| (region.name.into(), value.to_string()));
    }
    let holder = value.source().map(|(object, _)| object).or_else(|| {
        let is_unique = |kind: &str| kind.ends_with(" id");
        value.holders().find(|(_, held)| is_unique(held.kind)).map(|(object, _)| object)
    })?;
    Some((region_name(&holder)?, holder.to_string()))
}

/// Whether an argument refers only to objects of its own region.
fn stays_in_region(type_name: &str, names: &[&str]) -> bool {
    const KINDS: [&str; 9] = [
        "VPC id",
        "subnet id",
        "security group id",
        "route table id",
        "internet gateway id",
        "NAT gateway id",
        "load balancer ARN",
        "target group ARN",
        "listener ARN",
    ];
    const REACHING: [&str; 7] = [
        "aws_route53_zone",
        "aws_route53_vpc",
        "aws_globalaccelerator",
        "aws_directory_service",
        "aws_vpc_ipam",
        "aws_networkmanager",
        "aws_s3",
    ];
    match (type_name, names) {
        ("aws_lb_listener" | "aws_lb_listener_certificate", ["certificate_arn"]) => true,
        ("aws_ebs_volume" | "aws_efs_file_system" | "aws_db_instance" | "aws_rds_cluster", ["kms_key_id"]) => true,
        ("aws_lambda_event_source_mapping", ["event_source_arn"]) => true,
        ("aws_api_gateway_domain_name", ["regional_certificate_arn"]) => true,
        ("aws_cloudwatch_log_group" | "aws_secretsmanager_secret", ["kms_key_id"]) => true,
        _ if REACHING.iter().any(|start| type_name.starts_with(start)) => false,
        _ if names.iter().any(|name| ["peer", "replica", "remote"].iter().any(|word| name.contains(word))) => false,
        _ => TABLE.wanted(type_name, names).is_some_and(|wanted| wanted.kinds().any(|kind| KINDS.contains(&kind))),
    }
}

fn joined_regions<'s>(survey: &'s Survey<'s>) -> Vec<Finding<'s>> {
    let named: FxHashSet<String> =
        survey.objects().chain(survey.lookups()).filter_map(|object| region_name(&object)).collect();
    // A certificate is often given by a literal ARN.
    let may_reach_out = |object: &Field| named.len() > 1 || object.type_name().starts_with("aws_lb_listener");
    let mut findings = Vec::new();
    for object in survey.objects().filter(|object| may_reach_out(object) && object.is_changing()) {
        let Some(own) = region_name(&object) else { continue };
        for (argument, ()) in object.arguments(|names| stays_in_region(object.type_name(), names).then_some(())) {
            findings.extend(argument.items().into_iter().find_map(|item| {
                let (other, name) = region_of(&item).filter(|(other, _)| *other != own)?;
                Some(item.fails(format!("{object} is in {own}, and {name} is in {other}.")).traced())
            }));
        }
    }
    findings
}

fn foreign_zone(object: Field) -> Option<Finding> {
    let zone = object.written("availability_zone");
    let home = zone.text()?.strip_suffix(|letter: char| letter.is_ascii_lowercase()).and_then(KnownRegion::named)?;
    let own = region_name(&object).filter(|own| own != home.name)?;
    Some(zone.fails(format!("{zone} is not a zone of {own}, where {object} is.")))
}

fn distant_dependencies(distribution: Field) -> Vec<Finding> {
    let used =
        distribution.arguments(|names| matches!(names, [.., "acm_certificate_arn" | "lambda_arn"]).then_some(()));
    let check = |(argument, ())| {
        let (region, name) = region_of(&argument).filter(|(region, _)| is_standard_but_distant(region))?;
        Some(argument.fails(format!("{name} is in {region}. Create it with region = \"{EDGE_REGION}\".")).traced())
    };
    used.into_iter().filter_map(check).collect()
}

fn distant_firewall(object: Field) -> Option<Finding> {
    let scope = Some(object.get("scope")).filter(|scope| scope.is("CLOUDFRONT"))?;
    let region = region_name(&object).filter(|region| is_standard_but_distant(region))?;
    Some(scope.fails(format!("{object} is in {region}. Create it with region = \"{EDGE_REGION}\".")))
}

fn is_standard_but_distant(region: &str) -> bool {
    region != EDGE_REGION && crate::provider::aws::account::Partition::of_region(region).id == "aws"
}
