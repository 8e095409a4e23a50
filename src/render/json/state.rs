//! Objects arranged by module, as a state, `prior_state` and `planned_values` have them.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value as Json, json};
use simulate_value::json::{from_json, to_json, type_to_json};
use simulate_value::{Marks, Value};

use super::values::{known_part, sensitive_places};
use super::{object, unless_empty};
use crate::TERRAFORM_VERSION;
use crate::addr::{InstanceAddress, Mode, ModuleInstance, ProviderSource};
use crate::plan::{Plan, Read};
use crate::state::{State, StoredObject};

/// The answer of `show -json` for a state, whose decoded objects are given.
pub fn state_json(objects: &[Read], state: &State) -> Json {
    let decoded = objects.iter().map(|read| ((&read.address, None), (read.schema.version, &read.value))).collect();
    document(stored_tree(state, &decoded, |_| true), state)
}

/// The answer of `output -json`.
pub fn outputs_json(state: &State) -> Json {
    state.outputs.iter().map(|(name, value)| (&**name, output_json(value))).collect()
}

/// Managed objects as they were, and data sources as the plan read them. Null if there is nothing.
pub fn prior_state_json(plan: &Plan) -> Json {
    let existing = plan.changes.iter().filter(|change| !change.before.is_null() && change.import_id.is_none());
    let decoded = existing.map(|c| ((&c.address, c.deposed.as_deref()), (c.schema.version, &c.before))).collect();
    let mut tree = stored_tree(&plan.prior, &decoded, |address| address.resource.mode == Mode::Managed);
    for read in &plan.reads {
        tree.add(&read.address, object_json(&read.address, &read.provider, read.schema.version, &read.value));
    }
    for change in plan.changes.iter().filter(|change| change.import_id.is_some()) {
        let imported = object_json(&change.address, &change.provider, change.schema.version, &change.before);
        tree.add(&change.address, imported);
    }
    Some(document(tree, &plan.prior)).filter(|document| document.get("values").is_some()).into()
}

fn document(tree: ModuleTree, state: &State) -> Json {
    if tree.modules.is_empty() && state.outputs.is_empty() {
        return json!({ "format_version": "1.0" });
    }
    let values = object([("outputs", unless_empty(outputs_json(state))), ("root_module", tree.into_json())]);
    object([("format_version", "1.0".into()), ("terraform_version", TERRAFORM_VERSION.into()), ("values", values)])
}

/// Schema versions and values, by address and deposed key.
type Decoded<'a> = BTreeMap<(&'a InstanceAddress, Option<&'a str>), (u64, &'a Value)>;

fn stored_tree<'a>(state: &'a State, decoded: &Decoded<'a>, wanted: fn(&InstanceAddress) -> bool) -> ModuleTree<'a> {
    let mut tree = ModuleTree::default();
    for (address, instance) in state.instances.iter().filter(|(address, _)| wanted(address)) {
        let deposed = instance.deposed.iter().map(|(key, stored)| (Some(key.as_str()), stored));
        for (key, stored) in instance.current.iter().map(|stored| (None, stored)).chain(deposed) {
            let provider = &instance.provider.source;
            let mut entry = match decoded.get(&(address, key)) {
                Some((version, value)) => object_json(address, provider, *version, value),
                None => object_json(address, provider, stored.schema_version, &undecoded(stored)),
            };
            let history = [
                ("depends_on", unless_empty(stored.dependencies.clone())),
                ("tainted", unless_empty(stored.tainted)),
                ("deposed_key", key.into()),
            ];
            history.into_iter().filter(|(_, value)| !value.is_null()).for_each(|(name, value)| entry[name] = value);
            tree.add(address, entry);
        }
    }
    tree
}

/// An object that no schema has decoded, such as one outside `-target`.
fn undecoded(stored: &StoredObject) -> Value {
    let paths: Vec<_> = stored.sensitive_paths.iter().map(|path| (path.clone(), Marks::SENSITIVE)).collect();
    from_json(&stored.attributes).unwrap_or(Value::NULL).with_marked_paths(&paths)
}

pub fn output_json(value: &Value) -> Json {
    let mut output = json!({ "sensitive": value.is_sensitive() });
    if value.is_wholly_known() {
        output["type"] = type_to_json(&value.ty());
        output["value"] = to_json(value);
    }
    output
}

pub fn object_json(address: &InstanceAddress, provider: &ProviderSource, schema_version: u64, value: &Value) -> Json {
    object([
        ("address", address.to_string().into()),
        ("mode", address.resource.mode.name().into()),
        ("type", json!(address.resource.type_name)),
        ("name", json!(address.resource.name)),
        ("index", to_json(&address.key.to_value())),
        ("provider_name", provider.to_string().into()),
        ("schema_version", schema_version.into()),
        ("values", unless_empty(known_part(value))),
        ("sensitive_values", sensitive_places(value)),
    ])
}

#[derive(Default)]
pub struct ModuleTree<'a> {
    modules: BTreeMap<ModuleInstance, Vec<(&'a InstanceAddress, Json)>>,
    children: BTreeMap<ModuleInstance, BTreeSet<ModuleInstance>>,
}

impl<'a> ModuleTree<'a> {
    pub fn add(&mut self, address: &'a InstanceAddress, entry: Json) {
        self.add_module(&address.module);
        self.modules.entry(address.module.clone()).or_default().push((address, entry));
    }

    fn add_module(&mut self, module: &ModuleInstance) {
        let mut child = module.clone();
        while let Some((_, calls)) = child.0.split_last() {
            let parent = ModuleInstance(calls.into());
            if !self.children.entry(parent.clone()).or_default().insert(child) {
                return;
            }
            child = parent;
        }
    }

    pub fn into_json(mut self) -> Json {
        self.take(&ModuleInstance::default())
    }

    fn take(&mut self, module: &ModuleInstance) -> Json {
        let mut entries = self.modules.remove(module).unwrap_or_default();
        entries.sort_by_key(|(address, _)| *address);
        let children = self.children.remove(module).unwrap_or_default();
        let children: Json = crate::stack::with_room(|| children.iter().map(|child| self.take(child)).collect());
        object([
            ("resources", unless_empty(entries.into_iter().map(|(_, entry)| entry).collect::<Json>())),
            ("address", unless_empty(module.to_string())),
            ("child_modules", unless_empty(children)),
        ])
    }
}
