//! What probing cannot learn about how Google Cloud's types plan.

use std::collections::BTreeSet;

use ipnet::IpNet;
use simulate_provider::sdk::PlanRule::{self, *};
use simulate_provider::sdk::{Change, Edit, Fields, PlanDraft, is_or_unset};
use simulate_value::{Type, Value};

use crate::bigquery;

const COMPUTED_LABELS: &str = "effective_annotations effective_labels terraform_labels";

pub const EVERY_TYPE: &[PlanRule] =
    &[UseStateForUnknown(COMPUTED_LABELS), NoForceNew(COMPUTED_LABELS), Reverts("deletion_policy")];

const NETWORK: PlanRule = DiffSuppress("network", is_same_object);
const IP_VERSION: PlanRule = DiffSuppress("ip_version", |old, new| is_or_unset("IPV4", old, new));
const SAMPLE_RATE: PlanRule = DiffSuppressIf("log_config.sample_rate", |edit| {
    let is_given_anew = edit.is_create() && edit.config.has("log_config.sample_rate");
    !edit.flag("log_config.enable") && !is_given_anew
});

pub fn plan_rules(name: &str) -> &'static [PlanRule] {
    match name {
        "bigquery_table" => bigquery::TABLE,
        "compute_address" => &[IP_VERSION],
        "compute_backend_service" | "compute_region_backend_service" => {
            &[SAMPLE_RATE, Default("log_config.sample_rate", "1")]
        }
        "compute_disk" | "compute_region_disk" => &[
            ForceNewIf("size", |change| change.new.is_known() && change.shrinks()),
            CustomizeDiff(|draft| doubt_unknown_size(draft, "size")),
        ],
        "compute_firewall" | "compute_route" | "compute_router" => &[NETWORK],
        "compute_global_address" => {
            &[NETWORK, IP_VERSION, DiffSuppress("address_type", |old, new| is_or_unset("EXTERNAL", old, new))]
        }
        "storage_bucket" => &[DiffSuppressIf("autoclass", |edit| {
            !edit.is_create() && !edit.prior.flag("autoclass.enabled") && !edit.config.has("autoclass.enabled")
        })],
        "compute_instance" => &[
            DiffSuppress("attached_disk.force_attach", |old, new| is_or_unset("false", old, new)),
            DiffSuppressIf("attached_disk.force_attach", |edit| edit.old.is_null() && !edit.new.is_known()),
        ],
        "compute_instance_template" | "compute_region_instance_template" => &[CustomizeDiff(|draft| {
            let mut written = draft.config.items("shielded_instance_config").iter().flat_map(Value::entries);
            if draft.updates("shielded_instance_config") && written.all(|(_, member)| member.is_null()) {
                draft.doubt("whether the provider sees the settings of shielded_instance_config go");
            }
        })],
        "compute_subnetwork" => &[NETWORK, ForceNewIf("ip_cidr_range", is_no_expansion)],
        "container_node_pool" => &[CustomizeDiff(node_networks)],
        "privateca_ca_pool" => &[KeepEmptyBlock("publishing_options")],
        "service_account" => &[CustomizeDiff(account_address)],
        "service_networking_connection" => {
            &[DiffSuppressIf("reserved_peering_ranges", |edit| has_same_texts(edit, str::to_owned))]
        }
        "sql_database_instance" => &[NoForceNew(DISK_SIZE), CustomizeDiff(database_disk)],
        _ if name.ends_with("_iam_member") => &[DiffSuppress("member", |old, new| member(old) == member(new))],
        _ if name.ends_with("_iam_binding") => &[DiffSuppressIf("members", |edit| has_same_texts(edit, member))],
        _ => &[],
    }
}

fn has_same_texts(edit: &Edit, plain: fn(&str) -> String) -> bool {
    let texts = |all: &Value| BTreeSet::from_iter(all.elements().iter().filter_map(Value::as_str).map(plain));
    edit.new.is_wholly_known() && texts(edit.old) == texts(edit.new)
}

/// Letter case counts in no address, but does in a federated principal.
fn member(text: &str) -> String {
    if text.starts_with("principal") { text.into() } else { text.to_lowercase() }
}

fn doubt_unknown_size(draft: &mut PlanDraft, name: &str) {
    if !draft.config.field(name).is_known() && draft.updates(name) {
        draft.doubt("whether the disk shrinks");
    }
}

const DISK_SIZE: &str = "settings.disk_size";

/// A disk that grows by itself may have outgrown what is written, which is then no change.
fn database_disk(draft: &mut PlanDraft) {
    doubt_unknown_size(draft, DISK_SIZE);
    let is_smaller = draft.shows(DISK_SIZE) && draft.int(DISK_SIZE) < draft.prior.int(DISK_SIZE);
    if is_smaller && draft.flag("settings.disk_autoresize") {
        draft.set(DISK_SIZE, draft.prior.field(DISK_SIZE).clone());
    }
    draft.replace_if(DISK_SIZE, is_smaller);
}

/// The provider works these out while it plans, so that they can be the keys of a `for_each`.
fn account_address(draft: &mut PlanDraft) {
    if draft.is_create() && draft.shows("account_id") && draft.shows("project") {
        let email = format!("{}@{}.iam.gserviceaccount.com", draft.text("account_id"), draft.text("project"));
        draft.set("member", format!("serviceAccount:{email}"));
        draft.set("email", email);
    }
}

/// A self link from its project on.
fn relative(link: &str) -> &str {
    link.find("projects/").map_or(link, |start| &link[start..])
}

/// The new one may be only the name.
fn is_same_object(old: &str, new: &str) -> bool {
    relative(old) == relative(new) || old.rsplit('/').next() == Some(new)
}

fn is_no_expansion(change: &Change) -> bool {
    let [old, new] = <[&str; 2]>::from(change.texts()).map(|text| text.parse::<IpNet>().ok());
    old.zip(new).is_some_and(|(old, new)| !new.contains(&old))
}

/// Most arguments take a name, an id or a self link alike, and the provider stores the link. Which do is not known.
pub fn doubt_other_spellings(draft: &mut PlanDraft) {
    let is_respelt = |name: &&str| {
        let (mut is_alike, new) = (true, draft.field(name));
        draft.prior.field(name).visit(&mut |path, old| {
            let is_leaf = old.members().next().is_none();
            is_alike &= match (old.as_str(), new.at(path)) {
                (Some(old), Some(new)) => {
                    new.as_str().is_some_and(|new| is_same_object(old, new) || is_same_object(new, old))
                }
                (_, Some(new)) => {
                    if is_leaf {
                        old == new
                    } else {
                        old.members().count() == new.members().count()
                    }
                }
                (_, None) => false,
            };
            is_alike
        });
        is_alike
    };
    let changed = Vec::from_iter(draft.changed_members().filter(|name| !draft.config.field(name).is_null()));
    if let Some(name) = changed.first().filter(|_| !draft.is_create() && changed.iter().all(is_respelt)) {
        draft.doubt(format!("whether the provider takes both spellings of {name} for one object"));
    }
}

/// The block is computed, and yet removing it replaces the pool, unless a profile has made the networks.
fn node_networks(draft: &mut PlanDraft) {
    let name = "network_config.additional_node_network_configs";
    let is_removed =
        draft.prior.has(name) && !draft.config.has(name) && draft.config.field("network_config").is_known();
    if is_removed && !draft.prior.has("network_config.accelerator_network_profile") {
        let block = draft.prior.items(name).first().map_or(Type::Dynamic, Value::ty);
        draft.set(name, Value::list(block, []));
        draft.replace_if(name, true);
    }
}
