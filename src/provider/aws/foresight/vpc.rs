//! Ranges and addresses, and what must be in the same VPC as what.

use std::net::Ipv4Addr;

use ipnet::Ipv4Net;
use rustc_hash::FxHashMap;

use super::kinds;
use super::table::{TABLE, Wanted};
use crate::foresight::{Field, Finding, Identity, Rule, Survey, repeats};

const ADDRESSED: &str = "aws_instance aws_network_interface aws_efs_mount_target aws_nat_gateway";

pub const RULES: &[Rule] = &[
    Rule {
        name: "subnet-size",
        title: "the subnet is too large or too small",
        constraint: "A subnet's IPv4 range is from /16 to /28.",
        source: "EC2 CreateSubnet (InvalidSubnet.Range)",
        check: |survey| survey.each("aws_subnet", subnet_size),
    },
    Rule {
        name: "subnet-outside-vpc",
        title: "the subnet is outside its VPC",
        constraint: "A subnet's range lies within one of its VPC's ranges.",
        source: "EC2 CreateSubnet (InvalidSubnet.Range)",
        check: subnets_outside,
    },
    Rule {
        name: "subnet-overlap",
        title: "the subnet overlaps another",
        constraint: "The subnets of a VPC do not overlap.",
        source: "EC2 CreateSubnet (InvalidSubnet.Conflict)",
        check: |survey| overlaps(survey.all("aws_subnet").map(|subnet| (subnet.get("vpc_id"), subnet))),
    },
    Rule {
        name: "vpc-range-overlap",
        title: "the range overlaps another of the VPC",
        constraint: "The ranges of a VPC do not overlap.",
        source: "EC2 AssociateVpcCidrBlock (CidrConflict)",
        check: |survey| {
            let added = survey.all("aws_vpc_ipv4_cidr_block_association").map(|range| (range.get("vpc_id"), range));
            overlaps(survey.all("aws_vpc").map(|vpc| (vpc.get("id"), vpc)).chain(added))
        },
    },
    Rule {
        name: "peering-overlap",
        title: "the peered VPCs overlap",
        constraint: "VPCs whose ranges overlap cannot be peered.",
        source: "VPC Peering Guide, Limitations",
        check: |survey| survey.each("aws_vpc_peering_connection", peering_overlap),
    },
    Rule {
        name: "address-outside-subnet",
        title: "the subnet cannot give this address",
        constraint: "A private address lies in its subnet, and is not among the first four or the last.",
        source: "VPC User Guide, Subnet CIDR blocks",
        check: |survey| survey.each(ADDRESSED, |object| addresses(&object).into_iter().filter_map(unusable_address)),
    },
    Rule {
        name: "duplicate-address",
        title: "the private address is taken",
        constraint: "A private address belongs to one network interface.",
        source: "EC2 RunInstances, CreateNetworkInterface (InvalidIPAddress.InUse)",
        check: duplicate_addresses,
    },
    Rule {
        name: "vpc-mismatch",
        title: "objects of different VPCs are joined",
        constraint: "The subnets, security groups, route tables, gateways and target groups of one object share a VPC.",
        source: "EC2 RunInstances, AssociateRouteTable, CreateRoute; ELB CreateListener",
        check: joined_vpcs,
    },
    Rule {
        name: "endpoint-needs-dns",
        title: "private DNS needs the VPC's DNS settings",
        constraint: "An endpoint with private DNS needs a VPC with DNS support and DNS host names.",
        source: "EC2 CreateVpcEndpoint",
        check: |survey| survey.each("aws_vpc_endpoint", endpoint_without_dns),
    },
    Rule {
        name: "flow-log-destination",
        title: "the destination does not suit its type",
        constraint: "A flow log's destination is of its log_destination_type, which is a log group unless it says otherwise.",
        source: "EC2 CreateFlowLogs",
        check: |survey| survey.each("aws_flow_log", |log| flow_log_destination(survey, &log)),
    },
];

pub fn range(field: &Field) -> Option<Ipv4Net> {
    field.text()?.parse::<Ipv4Net>().ok().map(|range| range.trunc())
}

fn subnet_size(subnet: Field) -> Option<Finding> {
    let block = subnet.get("cidr_block");
    (!(16..=28).contains(&range(&block)?.prefix_len())).then(|| block.fails(format!("The range is {block}.")))
}

fn subnets_outside<'s>(survey: &'s Survey<'s>) -> Vec<Finding<'s>> {
    let mut added = FxHashMap::<_, Vec<_>>::default();
    for association in survey.all("aws_vpc_ipv4_cidr_block_association") {
        added.entry(association.get("vpc_id").identity()).or_default().push(association.get("cidr_block"));
    }
    if added.contains_key(&None) || !survey.is_complete() {
        return Vec::new();
    }
    survey.each("aws_subnet", |subnet| {
        let (block, vpc_id) = (subnet.get("cidr_block"), subnet.get("vpc_id"));
        let (own, first) = (range(&block)?, vpc_id.target("aws_vpc")?.get("cidr_block"));
        let blocks = || [&first].into_iter().chain(added.get(&vpc_id.identity()).into_iter().flatten());
        blocks().all(|block| range(block).is_some_and(|outer| !outer.contains(&own))).then(|| {
            let all = blocks().map(Field::to_string).collect::<Vec<_>>().join(" and ");
            block.fails(format!("{block} is not within {}, which has {all}.", first.object())).with(&first)
        })
    })
}

/// Among objects with a `cidr_block`, each given with its VPC's id.
fn overlaps<'s>(objects: impl Iterator<Item = (Field<'s>, Field<'s>)>) -> Vec<Finding<'s>> {
    let mut by_vpc = indexmap::IndexMap::<_, Vec<_>>::new();
    for (vpc_id, object) in objects {
        let block = object.get("cidr_block");
        if let Some((vpc, range)) = vpc_id.identity().zip(range(&block)) {
            by_vpc.entry(vpc).or_default().push((range, block));
        }
    }
    let mut findings = Vec::new();
    for blocks in by_vpc.values_mut() {
        blocks.sort_by_key(|(range, _)| *range);
        // Ranges nest or are apart, so in this order each can overlap only the last that stood alone.
        let mut outer: Option<&(Ipv4Net, Field)> = None;
        for entry @ (range, block) in blocks.iter() {
            let Some((_, wider)) = outer.filter(|(wider, _)| wider.contains(range)) else {
                outer = Some(entry);
                continue;
            };
            let is_fixed = !block.is_changing() || block.type_name() == "aws_vpc";
            let (at, other) = if is_fixed { (wider, block) } else { (block, wider) };
            findings.push(at.fails(format!("{at} overlaps {other}, the range of {}.", other.object())).with(other));
        }
    }
    findings
}

fn peering_overlap(peering: Field) -> Option<Finding> {
    let block = |side| Some(peering.get(side).target("aws_vpc")?.get("cidr_block"));
    let (near, far) = (block("vpc_id")?, block("peer_vpc_id")?);
    let (one, other) = (range(&near)?, range(&far)?);
    (one.contains(&other) || other.contains(&one)).then(|| {
        let detail = format!("{} has {near}, and {} has {far}.", near.object(), far.object());
        peering.get("peer_vpc_id").fails(detail).with(&near).with(&far)
    })
}

fn addresses<'s>(object: &Field<'s>) -> Vec<Field<'s>> {
    let names: &[&str] = match object.type_name() {
        "aws_instance" => &["private_ip", "secondary_private_ips"],
        "aws_network_interface" => &["private_ips", "private_ip_list"],
        "aws_nat_gateway" => &["private_ip"],
        _ => &["ip_address"],
    };
    let given = names.iter().filter(|name| !object.is_new() || !object.written(name).is_unset());
    given.flat_map(|name| object.get(name).items()).collect()
}

fn unusable_address(field: Field) -> Option<Finding> {
    let address: Ipv4Addr = field.text()?.parse().ok()?;
    let block = field.object().get("subnet_id").target("aws_subnet")?.get("cidr_block");
    let range = range(&block)?;
    let fault = match range.contains(&address) {
        false => "is outside",
        true if address == range.broadcast() || address.to_bits() - range.network().to_bits() < 4 => "is reserved in",
        true => return None,
    };
    Some(field.fails(format!("{field} {fault} {block}, the range of {}.", block.object())).with(&block))
}

fn duplicate_addresses<'s>(survey: &'s Survey<'s>) -> Vec<Finding<'s>> {
    let written =
        |address: &Field| address.names().first().is_some_and(|name| !address.object().written(name).is_unset());
    let keyed = survey.all(ADDRESSED).flat_map(|object| addresses(&object)).filter(written).filter_map(|address| {
        Some(((address.object().get("subnet_id").identity()?, address.text()?.to_owned()), address))
    });
    let pairs = repeats(keyed).into_iter().filter(|(address, first)| address.address() != first.address());
    pairs.map(|(address, first)| address.fails(format!("{} has {address} too.", first.object())).with(&first)).collect()
}

/// The `vpc_id` that places an object, or a VPC's own id.
fn vpc_of<'s>(object: &Field<'s>) -> Option<Field<'s>> {
    let by_subnet =
        |object: &Field<'s>, name| Some(object.written(name).items().first()?.target("aws_subnet")?.get("vpc_id"));
    match object.type_name() {
        "aws_vpc" | "aws_default_vpc" => Some(object.get("id")),
        "aws_lb" => by_subnet(object, "subnets"),
        "aws_lb_listener" => by_subnet(&object.get("load_balancer_arn").target("aws_lb")?, "subnets"),
        "aws_db_subnet_group" | "aws_elasticache_subnet_group" => by_subnet(object, "subnet_ids"),
        "aws_nat_gateway" | "aws_instance" => by_subnet(object, "subnet_id"),
        _ => Some(object.written("vpc_id")),
    }
}

/// Only the id of a managed VPC or a known id is sure to differ from another.
fn vpc_identity(vpc_id: &Field) -> Option<Identity> {
    vpc_id.identity().filter(|_| vpc_id.text().is_some() || vpc_id.target("aws_vpc").is_some())
}

fn joined_vpcs<'s>(survey: &'s Survey<'s>) -> Vec<Finding<'s>> {
    const TYPES: &str = "aws_instance aws_network_interface aws_lb aws_elb aws_lb_listener aws_lb_listener_rule \
        aws_lb_target_group_attachment aws_autoscaling_group aws_route aws_route_table aws_route_table_association \
        aws_main_route_table_association aws_network_acl aws_network_acl_association aws_vpc_endpoint \
        aws_vpc_endpoint_route_table_association aws_vpc_endpoint_subnet_association aws_efs_mount_target \
        aws_lambda_function aws_ecs_service aws_eks_cluster aws_eks_node_group aws_db_subnet_group aws_db_instance \
        aws_rds_cluster aws_db_proxy aws_elasticache_subnet_group aws_elasticache_cluster \
        aws_elasticache_replication_group aws_opensearch_domain aws_msk_cluster aws_route53_resolver_endpoint \
        aws_ec2_transit_gateway_vpc_attachment aws_apigatewayv2_vpc_link aws_codebuild_project";
    const KINDS: [&str; 13] = [
        "VPC id",
        "subnet id",
        "security group id",
        "route table id",
        "network ACL id",
        "internet gateway id",
        "NAT gateway id",
        "instance id",
        "load balancer ARN",
        "listener ARN",
        "target group ARN",
        "DB subnet group name",
        "cache subnet group name",
    ];
    // A security group can be shared with other VPCs, and a target group of addresses can reach into them.
    let shares_groups = survey.all("aws_vpc_security_group_vpc_association").next().is_some();
    let is_bound = |item: &Field| {
        let by_address = |group: Field| group.get("target_type").is("ip") && item.type_name() == "aws_ecs_service";
        let is_shared = shares_groups && item.target("aws_security_group").is_some();
        !(is_shared || item.target("aws_lb_target_group").is_some_and(by_address))
    };
    survey.each(TYPES, |object| {
        let rank = |wanted: Wanted| KINDS.iter().position(|kind| wanted.kinds().any(|taken| taken == *kind));
        let mut arguments =
            object.arguments(|names| TABLE.wanted(object.type_name(), names).filter(|one| rank(*one).is_some()));
        arguments.sort_by_key(|(_, wanted)| rank(*wanted));
        let items =
            arguments.iter().flat_map(|(argument, wanted)| argument.items().into_iter().map(|item| (item, *wanted)));
        let mut placed = items.filter(|(item, _)| is_bound(item)).filter_map(|(item, wanted)| {
            let (holder, _) = item.holders().find(|(_, held)| wanted.takes(held.kind) && KINDS.contains(&held.kind))?;
            let holder = item.target(holder.type_name())?;
            let vpc = vpc_of(&holder)?;
            Some((vpc_identity(&vpc)?, vpc, holder, item))
        });
        let (home, home_vpc, anchor, first) = placed.next()?;
        let (_, vpc, stray, item) = placed.find(|(identity, ..)| *identity != home)?;
        let name = |vpc_id: &Field| vpc_id.target("aws_vpc").map_or_else(|| vpc_id.to_string(), |vpc| vpc.to_string());
        let anchor = if anchor.type_name() == "aws_vpc" { &object } else { &anchor };
        let detail = format!("{stray} is in {}, and {anchor} is in {}.", name(&vpc), name(&home_vpc));
        Some(item.fails(detail).with(&first).with(&vpc).traced())
    })
}

fn endpoint_without_dns(endpoint: Field) -> Option<Finding> {
    let private_dns = Some(endpoint.written("private_dns_enabled")).filter(|flag| flag.flag() == Some(true))?;
    let vpc = endpoint.get("vpc_id").target("aws_vpc")?;
    let is_off = |name: &&str| {
        vpc.get(name).flag() == Some(false)
            || (vpc.is_new() && vpc.written(name).is_unset() && *name == "enable_dns_hostnames")
    };
    let setting = ["enable_dns_support", "enable_dns_hostnames"].into_iter().find(is_off)?;
    Some(private_dns.fails(format!("Set {setting} = true in {vpc}.")).with(&vpc.get(setting)))
}

fn flow_log_destination<'s>(survey: &'s Survey<'s>, log: &Field<'s>) -> Option<Finding<'s>> {
    let kind = match log.get("log_destination_type").text()? {
        "s3" => "bucket ARN",
        "kinesis-data-firehose" => "delivery stream ARN",
        _ => "log group ARN",
    };
    kinds::check_narrowed(survey, &log.written("log_destination"), kind)
}
