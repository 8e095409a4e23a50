//! State file format 4, which Terraform has written since 0.12.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use simulate_eval::addr::{InstanceAddress, Key, Mode, ModuleInstance, ProviderSource, ResourceName};
use simulate_syntax::diag::Diagnostic;
use simulate_value::json::{from_json, from_typed_json, to_json, type_from_json, type_to_json};
use simulate_value::symbol::{from_symbolic_json, to_symbolic_json};
use simulate_value::{Marks, Path, Step, Value};

use super::json::parse_json;
use super::{ProviderAddress, Simulated, State, StoredInstance, StoredObject};
use crate::{Address, TERRAFORM_VERSION};

const VERSION: u64 = 4;

#[derive(Deserialize)]
struct Header {
    version: u64,
}

/// What tells apart the files that are mistaken for state.
#[derive(Deserialize)]
struct Lookalike {
    backend: Option<IgnoredAny>,
    encrypted_data: Option<IgnoredAny>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct File {
    version: u64,
    terraform_version: String,
    serial: u64,
    lineage: String,
    outputs: BTreeMap<String, Output>,
    resources: Vec<Resource>,
}

#[derive(Serialize, Deserialize)]
struct Output {
    value: Json,
    #[serde(rename = "type")]
    ty: Json,
    #[serde(default, skip_serializing_if = "is_default")]
    sensitive: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    hidden: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    symbolic: Option<Json>,
}

#[derive(Serialize, Deserialize)]
struct Resource {
    #[serde(default, skip_serializing_if = "is_default")]
    module: String,
    mode: String,
    #[serde(rename = "type")]
    type_name: String,
    name: String,
    /// OpenTofu leaves it to the instances if the configuration has `for_each`.
    #[serde(default)]
    provider: String,
    #[serde(default)]
    instances: Vec<Instance>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Instance {
    #[serde(skip_serializing_if = "is_default")]
    index_key: Json,
    #[serde(skip_serializing_if = "is_default")]
    status: String,
    #[serde(skip_serializing_if = "is_default")]
    deposed: String,
    #[serde(skip_serializing_if = "is_default")]
    provider: String,
    schema_version: u64,
    attributes: Arc<Json>,
    sensitive_attributes: Option<Vec<Vec<Json>>>,
    #[serde(skip_serializing_if = "is_default")]
    dependencies: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    create_before_destroy: bool,
    #[serde(skip_serializing_if = "is_default")]
    generation: u64,
    #[serde(skip_serializing_if = "is_default")]
    hidden_attributes: Vec<Vec<Json>>,
    #[serde(skip_serializing_if = "is_default")]
    arguments: Option<Arc<Json>>,
    #[serde(skip_serializing_if = "is_default")]
    simulated: SimulatedFields,
}

/// See [`Simulated`].
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct SimulatedFields {
    keeps_symbols: bool,
    #[serde(skip_serializing_if = "is_default")]
    symbols: BTreeMap<String, Json>,
    #[serde(skip_serializing_if = "is_default")]
    mocked: Vec<Vec<Json>>,
    #[serde(skip_serializing_if = "is_default")]
    invented: Vec<Vec<Json>>,
    #[serde(skip_serializing_if = "is_default")]
    unsure_types: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "is_default")]
    presence: Option<Json>,
    #[serde(skip_serializing_if = "is_default")]
    is_key_mocked: bool,
}

impl SimulatedFields {
    fn encode(simulated: &Simulated) -> SimulatedFields {
        SimulatedFields {
            keeps_symbols: simulated.keeps_symbols,
            symbols: simulated
                .symbols
                .iter()
                .map(|(name, value)| (name.to_string(), to_symbolic_json(value)))
                .collect(),
            mocked: simulated.mocked_paths.iter().map(encode_path).collect(),
            invented: simulated.invented_paths.iter().map(encode_path).collect(),
            unsure_types: simulated
                .unsure_types
                .iter()
                .map(|(name, digest)| (name.to_string(), format!("{digest:x}")))
                .collect(),
            presence: simulated.presence.as_ref().map(to_symbolic_json),
            is_key_mocked: simulated.is_key_mocked,
        }
    }

    fn decode(&self) -> Option<Simulated> {
        let symbol = |(name, json): (&String, &Json)| Some((name.as_str().into(), from_symbolic_json(json)?));
        let digest =
            |(name, hex): (&String, &String)| Some((name.as_str().into(), u128::from_str_radix(hex, 16).ok()?));
        let paths = |all: &[Vec<Json>]| all.iter().map(|steps| decode_path(steps)).collect();
        Some(Simulated {
            keeps_symbols: self.keeps_symbols,
            symbols: self.symbols.iter().map(symbol).collect::<Option<_>>()?,
            mocked_paths: paths(&self.mocked),
            invented_paths: paths(&self.invented),
            unsure_types: self.unsure_types.iter().map(digest).collect::<Option<_>>()?,
            presence: self.presence.as_ref().map_or(Some(None), |json| from_symbolic_json(json).map(Some))?,
            is_key_mocked: self.is_key_mocked,
        })
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl State {
    /// Reads the contents of a state file. `name` is for messages. An empty file is an empty state.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<State, Diagnostic> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        if bytes.trim_ascii().is_empty() {
            return Ok(State::default());
        }
        let refuse = |cause: String| Diagnostic::error("Unsupported state file format", format!("{name} {cause}."));
        let text = std::str::from_utf8(bytes).map_err(|_| refuse("is not UTF-8. Save it again as UTF-8".into()))?;
        // serde's own message can quote a stored secret.
        let damaged = |error: serde_json::Error| {
            let cause = if error.is_eof() {
                "it ends too early"
            } else if error.is_data() {
                "a field is missing, has the wrong type, or is nested too deeply"
            } else {
                "it is not JSON"
            };
            refuse(format!("is damaged at line {}, column {}: {cause}", error.line(), error.column()))
        };
        let file = parse_json::<File>(bytes);
        if !file.as_ref().is_ok_and(|file| file.version == VERSION) {
            match serde_json::from_str(text) {
                Ok(Lookalike { encrypted_data: Some(_), .. }) => {
                    return Err(refuse("is encrypted. Pass what tofu state pull prints".into()));
                }
                Ok(Lookalike { backend: Some(_), .. }) => {
                    return Err(refuse(
                        "holds a backend's settings, not state. Pass what terraform state pull prints".into(),
                    ));
                }
                _ => {}
            }
        }
        let version = match &file {
            Ok(file) if file.version > 0 => file.version,
            _ => serde_json::from_str::<Header>(text).map_err(damaged)?.version,
        };
        match version {
            VERSION => decode(file.map_err(damaged)?).map_err(|cause| refuse(format!("is damaged: {cause}"))),
            ..VERSION => Err(refuse(format!(
                "has format version {version}, from before Terraform 0.12. Apply once with 0.12 or later to upgrade it"
            ))),
            _ => Err(refuse(format!(
                "has format version {version}, which is newer than Terraform {TERRAFORM_VERSION} reads"
            ))),
        }
    }

    #[doc(hidden)]
    pub fn to_json(&self) -> Json {
        let output = |value: &Value| Output {
            value: to_json(value),
            ty: type_to_json(&value.ty()),
            sensitive: value.is_sensitive(),
            hidden: value.marks().has(Marks::HIDDEN),
            symbolic: value.has_symbols().then(|| to_symbolic_json(value)),
        };
        let instances: Vec<_> = self.instances.iter().collect();
        let resources = instances.chunk_by(|(a, _), (b, _)| (&a.module, &a.resource) == (&b.module, &b.resource));
        json!(File {
            version: VERSION,
            terraform_version: TERRAFORM_VERSION.into(),
            serial: self.serial,
            lineage: self.lineage.clone(),
            outputs: self.outputs.iter().map(|(name, value)| (name.to_string(), output(value))).collect(),
            resources: resources.map(encode_resource).collect(),
        })
    }
}

fn decode(file: File) -> Result<State, String> {
    let mut state = State { serial: file.serial, lineage: file.lineage, ..State::default() };
    for (name, output) in file.outputs {
        let plain = || type_from_json(&output.ty).and_then(|ty| from_typed_json(&output.value, &ty).ok());
        let value = output.symbolic.as_ref().map_or_else(plain, from_symbolic_json);
        let value = value.ok_or_else(|| format!("the output {name:?} does not fit its type"))?;
        let mark = |is_on, mark| if is_on { mark } else { Marks::NONE };
        let marks = mark(output.sensitive, Marks::SENSITIVE) | mark(output.hidden, Marks::HIDDEN);
        state.outputs.insert(name.into(), value.with_marks(marks));
    }
    for resource in file.resources {
        let fault = |what: &str| format!("{}.{} has an invalid {what}", resource.type_name, resource.name);
        let mode = [Mode::Managed, Mode::Data]
            .into_iter()
            .find(|mode| mode.name() == resource.mode)
            .ok_or_else(|| fault("mode"))?;
        let name =
            ResourceName { mode, type_name: resource.type_name.as_str().into(), name: resource.name.as_str().into() };
        let module = parse_module(&resource.module).ok_or_else(|| fault("module address"))?;
        let shared = parse_provider(&resource.provider);
        for instance in resource.instances {
            let provider =
                parse_provider(&instance.provider).or(shared.clone()).ok_or_else(|| fault("provider address"))?;
            let key = from_json(&instance.index_key)
                .ok()
                .and_then(|key| if key.is_null() { Some(Key::None) } else { Key::from_value(&key) });
            let address = InstanceAddress {
                module: module.clone(),
                resource: name.clone(),
                key: key.ok_or_else(|| fault("index_key"))?,
            };
            if !instance.attributes.is_object() {
                return Err(format!("{address} has no attributes, or has them in the flat form of Terraform 0.11"));
            }
            let object = StoredObject {
                schema_version: instance.schema_version,
                attributes: instance.attributes,
                sensitive_paths: instance
                    .sensitive_attributes
                    .iter()
                    .flatten()
                    .map(|steps| decode_path(steps))
                    .collect(),
                hidden_paths: instance.hidden_attributes.iter().map(|steps| decode_path(steps)).collect(),
                arguments: instance.arguments,
                tainted: instance.status == "tainted",
                dependencies: instance.dependencies.into(),
                create_before_destroy: instance.create_before_destroy,
                generation: instance.generation,
                simulated: instance.simulated.decode().ok_or_else(|| fault("symbol"))?,
            };
            let empty = || StoredInstance { provider: provider.clone(), current: None, deposed: Vec::new() };
            let stored = state.instances.entry(address.clone()).or_insert_with(empty);
            if !instance.deposed.is_empty() {
                stored.deposed.push((instance.deposed, object));
            } else if stored.current.replace(object).is_some() {
                return Err(format!("{address} appears twice"));
            }
        }
    }
    Ok(state)
}

fn parse_module(text: &str) -> Option<ModuleInstance> {
    if text.is_empty() {
        return Some(ModuleInstance::default());
    }
    Address::parse(text)
        .filter(|address| address.resource.is_none())
        .map(|address| ModuleInstance(address.modules.into()))
}

/// `module.a.provider["host/namespace/name"].alias`, or `provider.name.alias` as Terraform 0.12 wrote it.
fn parse_provider(text: &str) -> Option<ProviderAddress> {
    let (mut module, mut rest) = (Vec::new(), text);
    while let Some((call, tail)) = rest.strip_prefix("module.").and_then(|tail| tail.split_once('.')) {
        module.push(call.into());
        rest = tail;
    }
    let (source, alias) = match rest.strip_prefix("provider[\"") {
        Some(rest) => {
            rest.split_once("\"]").and_then(|(source, alias)| Some((ProviderSource::parse(source)?, alias)))?
        }
        None => {
            let rest = rest.strip_prefix("provider.")?;
            let (name, alias) = rest.split_at(rest.find('.').unwrap_or(rest.len()));
            (ProviderSource::implied(name), alias)
        }
    };
    Some(ProviderAddress { module, source, alias: alias.strip_prefix('.').map(Into::into) })
}

/// A step that cannot be read ends the path, so that more is hidden rather than less.
fn decode_path(steps: &[Json]) -> Path {
    let step = |step: &Json| match (&step["value"], &step["value"]["value"]) {
        (Json::String(name), _) => Some(Step::Attribute(name.as_str().into())),
        (_, Json::String(key)) => Some(Step::Key(key.as_str().into())),
        (_, index) => Some(Step::Index(index.as_u64()?.try_into().ok()?)),
    };
    Path(steps.iter().map_while(step).collect())
}

fn encode_path(path: &Path) -> Vec<Json> {
    let step = |step: &Step| match step {
        Step::Attribute(name) => json!({ "type": "get_attr", "value": name }),
        Step::Key(key) => json!({ "type": "index", "value": { "value": key, "type": "string" } }),
        Step::Index(index) => json!({ "type": "index", "value": { "value": index, "type": "number" } }),
    };
    path.iter().map(step).collect()
}

/// `instances` are those of one resource, and there is at least one.
fn encode_resource(instances: &[(&InstanceAddress, &StoredInstance)]) -> Resource {
    let (address, first) = instances[0];
    let encode = |key: &Key, provider: &ProviderAddress, deposed: &str, object: &StoredObject| Instance {
        provider: if *provider == first.provider { String::new() } else { provider.to_string() },
        index_key: to_json(&key.to_value()),
        status: if object.tainted { "tainted".into() } else { String::new() },
        deposed: deposed.into(),
        schema_version: object.schema_version,
        attributes: object.attributes.clone(),
        sensitive_attributes: Some(object.sensitive_paths.iter().map(encode_path).collect()),
        dependencies: object.dependencies.to_vec(),
        create_before_destroy: object.create_before_destroy,
        generation: object.generation,
        hidden_attributes: object.hidden_paths.iter().map(encode_path).collect(),
        arguments: object.arguments.clone(),
        simulated: SimulatedFields::encode(&object.simulated),
    };
    let objects = instances.iter().flat_map(|(address, stored)| {
        let deposed = stored.deposed.iter().map(|(name, object)| encode(&address.key, &stored.provider, name, object));
        stored.current.iter().map(|object| encode(&address.key, &stored.provider, "", object)).chain(deposed)
    });
    Resource {
        module: address.module.to_string(),
        mode: address.resource.mode.name().into(),
        type_name: address.resource.type_name.to_string(),
        name: address.resource.name.to_string(),
        provider: first.provider.to_string(),
        instances: objects.collect(),
    }
}
