//! Plan rules for VPCs, their routes and their firewalls.

use ipnet::IpNet;
use simulate_provider::sdk::PlanRule::{self, *};
use simulate_provider::sdk::{Edit, Fields, PlanDraft, is_zero, policy};
use simulate_value::Value;

pub fn plan_rules(name: &str) -> &'static [PlanRule] {
    match name {
        "vpc_security_group_ingress_rule" | "vpc_security_group_egress_rule" => {
            &[Decides("cidr_ipv4 cidr_ipv6 prefix_list_id referenced_security_group_id")]
        }
        "vpc" => &[NoForceNew("instance_tenancy"), Decides("cidr_block"), CustomizeDiff(vpc)],
        "subnet" => &[NoForceNew("ipv6_cidr_block")],
        "security_group" | "default_security_group" => &[
            StateFunc("ingress.protocol egress.protocol", protocol_name),
            Default("ingress.self egress.self", "false"),
            SetHash(
                "ingress egress",
                "from_port to_port protocol self cidr_blocks ipv6_cidr_blocks prefix_list_ids security_groups description",
            ),
            NoForceNew("ingress egress"),
        ],
        "security_group_rule" => {
            &[StateFunc("protocol", protocol_name), DiffSuppressIf("from_port to_port", covers_all_ports)]
        }

        "network_acl" | "default_network_acl" => &[
            DiffSuppress("ingress.protocol egress.protocol", same_protocol),
            DiffSuppress("ingress.action egress.action", str::eq_ignore_ascii_case),
            SetHash(
                "ingress egress",
                "from_port to_port rule_no action protocol cidr_block ipv6_cidr_block icmp_type icmp_code",
            ),
        ],
        "network_acl_rule" => {
            &[DiffSuppress("protocol", same_protocol), DiffSuppress("rule_action", str::eq_ignore_ascii_case)]
        }
        "default_route_table" => &[SetHash(
            "route",
            "cidr_block ipv6_cidr_block destination_prefix_list_id core_network_arn egress_only_gateway_id gateway_id \
             nat_gateway_id network_interface_id transit_gateway_id vpc_endpoint_id vpc_peering_connection_id",
        )],
        "route" => &[DiffSuppress("destination_ipv6_cidr_block", same_range)],
        "ec2_transit_gateway_route" => &[DiffSuppress("destination_cidr_block", same_range)],
        "ec2_transit_gateway" => &[
            NoForceNew("default_route_table_association default_route_table_propagation"),
            CustomizeDiff(transit_gateway),
        ],
        "vpc_ipam" | "vpc_ipam_resource_discovery" => &[CustomizeDiff(operating_regions)],
        "vpc_ipam_pool" => &[
            ForceNew("public_ip_source"),
            DiffSuppress("public_ip_source", |old, new| old == "byoip" && new.is_empty()),
        ],
        "vpc_ipam_pool_cidr" => &[ForceNew("cidr"), DiffSuppressIf("cidr", |edit| edit.prior.has("netmask_length"))],
        "vpc_ipv4_cidr_block_association" => &[
            ForceNew("cidr_block"),
            DiffSuppressIf("cidr_block", |edit| !edit.is_create() && edit.has("ipv4_netmask_length")),
        ],
        "vpc_ipv6_cidr_block_association" => &[
            ForceNew("ipv6_cidr_block"),
            DiffSuppressIf("ipv6_cidr_block", |edit| !edit.is_create() && edit.has("ipv6_netmask_length")),
        ],
        "nat_gateway" => &[UseStateForUnknown("secondary_private_ip_addresses"), CustomizeDiff(nat_gateway)],
        "ec2_managed_prefix_list" => &[CustomizeDiff(prefix_list)],
        "vpc_endpoint" => &[
            DiffSuppress("policy", policy::same),
            ForceNewByMembers("dns_options"),
            NoForceNew("private_dns_enabled"),
            CustomizeDiff(|draft| {
                if draft.updates("private_dns_enabled") && !draft.field("private_dns_enabled").is_known() {
                    draft.doubt("whether private DNS stays on");
                }
            }),
        ],
        "vpc_endpoint_policy" => &[DiffSuppress("policy", policy::same)],
        _ => &[],
    }
}

pub fn rules_since_6(name: &str) -> &'static [PlanRule] {
    match name {
        "subnet" => &[CustomizeDiff(subnet)],
        "vpc_endpoint" => &[CustomizeDiff(endpoint)],
        _ => &[],
    }
}

const PROTOCOLS: [(&str, &str); 9] = [
    ("all", "-1"),
    ("icmp", "1"),
    ("tcp", "6"),
    ("udp", "17"),
    ("icmpv6", "58"),
    ("ipv6-icmp", "58"),
    ("gre", "47"),
    ("esp", "50"),
    ("ah", "51"),
];

/// Security groups name the four common protocols, and number the others.
fn protocol_name(protocol: &str) -> String {
    match PROTOCOLS[1..5].iter().find(|(_, number)| *number == protocol) {
        Some((name, _)) => (*name).to_owned(),
        None if protocol.eq_ignore_ascii_case("all") => "-1".to_owned(),
        None => protocol.to_lowercase(),
    }
}

fn same_protocol(old: &str, new: &str) -> bool {
    let number = |protocol| PROTOCOLS.into_iter().find(|(name, _)| *name == protocol).map_or(protocol, |known| known.1);
    number(old) == number(new)
}

fn same_range(old: &str, new: &str) -> bool {
    old.parse::<IpNet>().is_ok_and(|old| new.parse() == Ok(old))
}

fn covers_all_ports(edit: &Edit) -> bool {
    protocol_name(edit.text("protocol")) == "-1" && edit.old.as_i64() == Some(0)
}

fn vpc(draft: &mut PlanDraft) {
    draft.replace_if("instance_tenancy", draft.text("instance_tenancy") != "default");
    // A range that comes from a pool stays what it is.
    if draft.updates("cidr_block") && draft.has("ipv4_netmask_length") {
        draft.keep("cidr_block");
    }
}

/// Addresses that were handed out from the old range would stand in the way of the new one.
fn subnet(draft: &mut PlanDraft) {
    draft.replace_if("ipv6_cidr_block", draft.prior.flag("assign_ipv6_address_on_creation"));
}

/// The default route table is made only with the gateway.
fn transit_gateway(draft: &mut PlanDraft) {
    for name in ["default_route_table_association", "default_route_table_propagation"] {
        draft.replace_if(name, draft.prior.text(name) == "disable" && draft.text(name) == "enable");
    }
}

fn prefix_list(draft: &mut PlanDraft) {
    if draft.updates("entry") {
        draft.recompute("version");
    }
}

fn endpoint(draft: &mut PlanDraft) {
    draft.replace_if("private_dns_enabled", draft.text("vpc_endpoint_type") != "Interface");
    if draft.updates("subnet_ids subnet_configuration") {
        draft.recompute("network_interface_ids");
    }
}

fn nat_gateway(draft: &mut PlanDraft) {
    let kind = draft.text("connectivity_type").to_owned();
    let misplaced: &[&str] = match &*kind {
        "private" => &["allocation_id", "secondary_allocation_ids"],
        "public" => &["secondary_private_ip_address_count"],
        _ => &[],
    };
    let is_set = |value: &Value| value.is_wholly_known() && (!is_zero(value) || value.as_number().is_some());
    if let Some(name) = misplaced.iter().find(|name| is_set(draft.config.field(name))) {
        draft.reject(format!("{name} is not supported with connectivity_type = {kind:?}"));
    }
    if draft.updates(if kind == "private" { "secondary_private_ip_addresses" } else { "secondary_allocation_ids" }) {
        draft.recompute("secondary_private_ip_address_count");
        if draft.config.field("secondary_private_ip_addresses").is_null() {
            draft.recompute("secondary_private_ip_addresses");
        }
    }
    let lacks_zone = |address: &Value| !address.has("availability_zone") && !address.has("availability_zone_id");
    if draft.text("availability_mode") == "regional" {
        if draft.config.items("availability_zone_address").iter().any(lacks_zone) {
            draft.reject("At least one of availability_zone or availability_zone_id must be specified");
        } else if draft.updates("availability_zone_address") {
            draft.recompute("regional_nat_gateway_address");
            // With no addresses of its own choosing, it picks zones by itself, and that cannot be switched.
            if draft.prior.has("availability_zone_address") != draft.config.has("availability_zone_address") {
                draft.recompute("regional_nat_gateway_auto_mode");
                draft.replace_if("regional_nat_gateway_auto_mode", true);
                if draft.prior.has("availability_zone_address") {
                    draft.doubt("whether the provider notices that the last availability_zone_address is gone");
                }
            }
        }
    }
}

fn operating_regions(draft: &mut PlanDraft) {
    let (region, all) = (draft.text("region").to_owned(), draft.config.field("operating_regions"));
    let is_listed = all.elements().iter().any(|one| one.text("region_name") == region);
    if draft.is_create() && all.is_wholly_known() && !region.is_empty() && !is_listed {
        draft.reject(format!("`operating_regions` must include {region}"));
    }
}
