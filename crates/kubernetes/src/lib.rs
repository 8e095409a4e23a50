//! The Kubernetes and Helm providers beyond their packs.

mod quantity;

use std::sync::Arc;

use simulate_provider::mock::MockObject;
use simulate_provider::sdk::PlanRule::{self, *};
use simulate_provider::sdk::{Fields, PlanDraft, ProviderRules};
use simulate_provider::{ConfigureRequest, ProviderResult, ProviderSupport, kind_of_store};

pub static KUBERNETES: ProviderSupport = ProviderSupport {
    rules: |_, _| Arc::new(Cluster),
    functions: None,
    data_held_by: |type_name| kind_of_store(STORES, short_name(type_name)),
    hints: Some(include_str!("../packs/kubernetes.hints.json")),
    ..ProviderSupport::new(
        "kubernetes",
        &[
            #[cfg(not(target_family = "wasm"))]
            include_bytes!("../packs/kubernetes-3.1.0.pack"),
        ],
    )
};

pub static HELM: ProviderSupport = ProviderSupport {
    rules: |_, _| Arc::new(Cluster),
    ..ProviderSupport::new(
        "helm",
        &[
            #[cfg(not(target_family = "wasm"))]
            include_bytes!("../packs/helm-3.1.2.pack"),
        ],
    )
};

const STORES: &[(&str, &str)] = &[("volume", "persistent_volume persistent_volume_claim"), ("namespace", "namespace")];

const FORMS: &str = "\
namespace cluster_role cluster_role_binding persistent_volume storage_class ingress_class priority_class : id = {metadata.0.name}
* : id = {metadata.0.namespace}/{metadata.0.name}
helm_release : id = {name}";

struct Cluster;

/// Most types have two names, with and without the version of their API.
fn short_name(type_name: &str) -> &str {
    type_name.trim_start_matches("kubernetes_").trim_end_matches("_v1")
}

impl ProviderRules for Cluster {
    fn configure(&self, _: &ConfigureRequest) -> ProviderResult<Arc<dyn ProviderRules>> {
        Ok(Arc::new(Cluster))
    }

    fn plan_rules(&self, type_name: &str) -> Vec<PlanRule> {
        let own = match short_name(type_name) {
            "config_map" | "secret" => vec![NoForceNew("immutable data binary_data"), CustomizeDiff(immutable)],
            "persistent_volume_claim" => vec![NoForceNew("spec.resources.requests"), CustomizeDiff(claim)],
            "manifest" => vec![NoForceNew("manifest"), CustomizeDiff(manifest)],
            "helm_release" => vec![
                ForceNew("name namespace"),
                NoForceNew(RELEASE_SETTINGS),
                Default("namespace", "default"),
                UseStateForUnknown("id"),
                CustomizeDiff(release),
            ],
            _ => Vec::new(),
        };
        [own, vec![DiffSuppress(quantity::MEMBERS, quantity::same)]].concat()
    }

    fn fill(&self, type_name: &str, mock: &mut MockObject) {
        mock.follow_forms(FORMS, short_name(type_name), &|_, _| None);
    }
}

fn immutable(draft: &mut PlanDraft) {
    let is_immutable = draft.prior.flag("immutable");
    ["immutable", "data", "binary_data"].into_iter().for_each(|name| draft.replace_if(name, is_immutable));
}

/// A claim can grow, and cannot shrink.
fn claim(draft: &mut PlanDraft) {
    const REQUESTS: &str = "spec.resources.requests";
    let size = |side: &dyn Fields| quantity::parse(side.field(REQUESTS).get("storage")?.as_str()?);
    match size(draft.prior).zip(size(draft)) {
        Some((old, new)) => draft.replace_if(REQUESTS, new < old),
        None if draft.updates(REQUESTS) => draft.doubt("whether the claim shrinks"),
        None => {}
    }
}

/// The provider asks the cluster, so only what names the object is sure.
fn manifest(draft: &mut PlanDraft) {
    if !draft.updates("manifest") {
        return;
    }
    let identity = ["apiVersion", "kind", "metadata.name", "metadata.namespace"].map(|name| format!("manifest.{name}"));
    let is_another = identity.iter().any(|name| draft.prior.field(name) != draft.field(name));
    draft.replace_if("manifest", is_another);
    draft.recompute("object");
}

const RELEASE_SETTINGS: &str = "atomic chart cleanup_on_fail create_namespace dependency_update description force_update \
    max_history recreate_pods repository reset_values reuse_values set set_list set_sensitive skip_crds timeout values \
    version wait wait_for_jobs";

fn release(draft: &mut PlanDraft) {
    if draft.updates("chart repository set set_list set_sensitive values version") {
        draft.recompute("metadata");
    }
}
