//! A real provider, kept from the network, and restarted whenever it crashes or hangs.

mod messages;
mod msgpack;
mod process;
mod proxy;
mod schema;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use prost::Message;
use serde_json::Value as Json;
use simulate_eval::addr::Mode;
use simulate_eval::schema::{Block, Schema};
use simulate_provider::{PlanRequest, Planned, proposed_new};
use simulate_value::{Step, Type, Value};
use tokio::runtime::Runtime;
use tokio::task::JoinHandle;

use self::messages::{ClientCapabilities, ConfigRequest, ConfigResponse, DynamicValue};
use self::process::Process;
use self::proxy::Proxy;
use super::client::{Failure, Plan, PluginDiagnostic, ProviderClient};
use super::hints::Hints;

const TERRAFORM_VERSION: &str = "1.15.0";
/// For the start and for each call.
const PATIENCE: Duration = Duration::from_secs(60);
const GET_SCHEMA: [&str; 2] = ["GetSchema", "GetProviderSchema"];
const CONFIGURE: [&str; 2] = ["Configure", "ConfigureProvider"];

pub struct Schemas {
    pub config: Schema,
    pub types: BTreeMap<(Mode, String), Schema>,
}

pub struct Plugin {
    // Declared first, so that it ends before its folder is removed.
    process: Option<Process>,
    binary: PathBuf,
    environment: Vec<(String, String)>,
    /// The calls that bring a new process to where the last one was.
    preamble: Vec<([&'static str; 2], Vec<u8>)>,
    /// Whether it is known if it needs to be asked for its schema.
    is_greeted: bool,
    patience: Duration,
    /// Why nothing more can be asked.
    fatal: Option<String>,
    proxy: Proxy,
    /// Providers ignore Ctrl-C, so it is caught in order to end them.
    interrupt: JoinHandle<std::io::Result<()>>,
    folder: tempfile::TempDir,
    runtime: Runtime,
}

impl Plugin {
    pub fn new(binary: &Path, hints: &Hints) -> std::io::Result<Plugin> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (proxy, folder) = (runtime.block_on(Proxy::start(hints))?, tempfile::tempdir()?);
        let home = folder.path().to_string_lossy();
        let groups: [(&[&str], &str); 4] = [
            (&["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy"], &proxy.url),
            (&["HOME", "TMPDIR"], &home),
            (
                &[
                    "TF_LOG_SDK",
                    "TF_LOG_SDK_PROTO",
                    "TF_LOG_SDK_FRAMEWORK",
                    "TF_LOG_SDK_HELPER_SCHEMA",
                    "TF_LOG_SDK_MUX",
                ],
                "off",
            ),
            // Collecting garbage less often saves much of a large provider's time.
            (&["GOGC"], "400"),
        ];
        let fixed =
            groups.iter().flat_map(|(names, value)| names.iter().map(|name| (name.to_string(), value.to_string())));
        let extra = hints.environment.iter().map(|(name, value)| (name.clone(), value.replace("{proxy}", &proxy.url)));
        Ok(Plugin {
            process: None,
            binary: binary.canonicalize()?,
            environment: extra.chain(fixed).collect(),
            preamble: Vec::new(),
            is_greeted: false,
            patience: PATIENCE,
            fatal: None,
            interrupt: runtime.spawn(tokio::signal::ctrl_c()),
            proxy,
            folder,
            runtime,
        })
    }

    #[must_use]
    pub fn with_patience(self, patience: Duration) -> Plugin {
        Plugin { patience, ..self }
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupt.is_finished()
    }

    pub fn fatal(&self) -> Option<&str> {
        self.fatal.as_deref()
    }

    pub fn refused_requests(&self) -> usize {
        self.proxy.refused()
    }

    pub fn schemas(&mut self) -> Result<Schemas, Failure> {
        let reply: messages::SchemaResponse = self.call(GET_SCHEMA, &[])?;
        no_errors(reply.diagnostics)?;
        self.is_greeted = true;
        if !reply.capabilities.is_some_and(|capabilities| capabilities.schema_call_is_optional) {
            self.preamble.push((GET_SCHEMA, Vec::new()));
        }
        let protocol = self.process.as_ref().map(|process| process.protocol);
        let convert = |message| protocol.and_then(|protocol| schema::convert(message, protocol)).ok_or_else(garbled);
        let modes = [
            (Mode::Managed, reply.resources),
            (Mode::Data, reply.data_sources),
            (Mode::Ephemeral, reply.ephemeral_resources),
        ];
        let mut types = BTreeMap::new();
        for (mode, schemas) in modes {
            for (name, message) in schemas {
                types.insert((mode, name), convert(message)?);
            }
        }
        Ok(Schemas { config: convert(reply.provider.unwrap_or_default())?, types })
    }

    /// Readies it for other calls, without the slow one for its schema if it can do without.
    pub fn greet(&mut self) -> Result<(), Failure> {
        if self.is_greeted {
            return Ok(());
        }
        let reply = self.call::<messages::MetadataResponse>(["GetMetadata"; 2], &[]).ok();
        self.is_greeted = reply.and_then(|reply| reply.capabilities).is_some_and(|it| it.schema_call_is_optional);
        if !self.is_greeted {
            return self.schemas().map(drop);
        }
        // Terraform never makes that call, and after it a provider of two SDKs takes each of its types for a duplicate.
        self.process = None;
        Ok(())
    }

    /// The answer to a [`plan_message`].
    pub fn planned(&mut self, schema: &Block, message: &[u8]) -> Result<Planned, Failure> {
        let reply: messages::PlanResponse = self.call(["PlanResourceChange"; 2], message)?;
        no_errors(reply.diagnostics)?;
        Ok(Planned {
            value: decoded(reply.planned, schema)?,
            requires_replace: reply.requires_replace.into_iter().map(steps).collect(),
            legacy_type_system: reply.legacy_type_system,
            replacement_unjudged: false,
            doubt: None,
        })
    }

    pub fn upgrade(&mut self, type_name: &str, schema: &Block, version: u64, stored: &Json) -> Result<Value, Failure> {
        let state = Some(messages::RawState { json: stored.to_string().into() });
        let request = messages::UpgradeRequest { type_name: type_name.into(), version, state };
        let reply: messages::UpgradeResponse = self.call(["UpgradeResourceState"; 2], &request.encode_to_vec())?;
        no_errors(reply.diagnostics)?;
        decoded(reply.upgraded, schema)
    }

    pub fn configure(&mut self, schema: &Block, config: &Value) -> Result<(), Failure> {
        let request = config_request(TERRAFORM_VERSION, config, &schema.ty());
        no_errors(self.call::<ConfigResponse>(CONFIGURE, &request)?.diagnostics)?;
        self.preamble.push((CONFIGURE, request));
        Ok(())
    }

    async fn start(&self) -> Result<Process, Box<dyn std::error::Error>> {
        let process = Process::start(&self.binary, self.folder.path(), &self.environment, self.patience).await?;
        for (method, request) in &self.preamble {
            tokio::time::timeout(self.patience, process.call(*method, request)).await??;
        }
        Ok(process)
    }

    fn call<Reply: Message + Default>(&mut self, method: [&str; 2], request: &[u8]) -> Result<Reply, Failure> {
        if self.interrupt.is_finished() {
            self.fatal = Some("it was interrupted".into());
        }
        if self.process.is_none() && self.fatal.is_none() {
            match self.runtime.block_on(self.start()) {
                Ok(process) => self.process = Some(process),
                Err(error) => self.fatal = Some(error.to_string()),
            }
        }
        let Some(process) = self.process.take().filter(|_| self.fatal.is_none()) else {
            return Err(Failure::Crashed(self.fatal.clone().unwrap_or_default()));
        };
        match self.runtime.block_on(async { tokio::time::timeout(self.patience, process.call(method, request)).await })
        {
            Ok(Ok(reply)) => {
                self.process = Some(process);
                Reply::decode(&*reply).map_err(|_| garbled())
            }
            Ok(Err(error)) => Err(Failure::Crashed(process.end().unwrap_or_else(|| error.to_string()))),
            Err(_) => Err(Failure::Hung),
        }
    }
}

impl ProviderClient for Plugin {
    fn validate(
        &mut self,
        mode: Mode,
        type_name: &str,
        schema: &Block,
        config: &Value,
    ) -> Result<Vec<PluginDiagnostic>, Failure> {
        let method = match mode {
            Mode::Managed => ["ValidateResourceTypeConfig", "ValidateResourceConfig"],
            Mode::Data => ["ValidateDataSourceConfig", "ValidateDataResourceConfig"],
            Mode::Ephemeral => ["ValidateEphemeralResourceConfig"; 2],
        };
        Ok(errors(self.call::<ConfigResponse>(method, &config_request(type_name, config, &schema.ty()))?.diagnostics))
    }

    fn plan(&mut self, type_name: &str, schema: &Block, prior: &Value, config: &Value) -> Result<Plan, Failure> {
        let proposed = &proposed_new(schema, prior, config);
        let planned =
            self.planned(schema, &plan_message(schema, &PlanRequest { type_name, prior, config, proposed }))?;
        let name = |step: &Step| if let Step::Attribute(name) = step { Some(name.to_string()) } else { None };
        let requires_replace = planned.requires_replace.iter().map(|path| path.iter().filter_map(name).collect());
        Ok(Plan { requires_replace: requires_replace.collect(), value: planned.value })
    }
}

pub fn plan_message(schema: &Block, request: &PlanRequest) -> Vec<u8> {
    let ty = schema.ty();
    let [prior, proposed, config] = [request.prior, request.proposed, request.config].map(|value| dynamic(value, &ty));
    messages::PlanRequest { type_name: request.type_name.into(), prior, proposed, config }.encode_to_vec()
}

fn steps(path: messages::AttributePath) -> simulate_value::Path {
    let step = |step: messages::PathStep| match (step.attribute_name, step.key) {
        (Some(name), _) => Step::Attribute(name.into()),
        (_, Some(key)) => Step::Key(key.into()),
        _ => Step::Index(step.index.unwrap_or_default() as usize),
    };
    simulate_value::Path(path.steps.into_iter().map(step).collect())
}

fn garbled() -> Failure {
    Failure::Crashed("its reply could not be read".into())
}

fn decoded(object: Option<DynamicValue>, schema: &Block) -> Result<Value, Failure> {
    object.and_then(|object| msgpack::decode(&object.msgpack, &schema.ty())).ok_or_else(garbled)
}

fn dynamic(value: &Value, ty: &Type) -> Option<DynamicValue> {
    Some(DynamicValue { msgpack: msgpack::encode(value, ty) })
}

fn config_request(name: &str, config: &Value, ty: &Type) -> Vec<u8> {
    let capabilities = Some(ClientCapabilities { write_only_attributes_allowed: true });
    ConfigRequest { name: name.into(), config: dynamic(config, ty), capabilities }.encode_to_vec()
}

fn names(path: messages::AttributePath) -> Vec<String> {
    path.steps.into_iter().filter_map(|step| step.attribute_name).collect()
}

/// Sorted, because providers walk their schemas in random order.
fn errors(diagnostics: Vec<messages::Diagnostic>) -> Vec<PluginDiagnostic> {
    let decode = |diagnostic: messages::Diagnostic| PluginDiagnostic {
        path: diagnostic.attribute.map(names).unwrap_or_default(),
        summary: String::from_utf8_lossy(&diagnostic.summary).into(),
        detail: String::from_utf8_lossy(&diagnostic.detail).into(),
    };
    let mut errors: Vec<_> =
        diagnostics.into_iter().filter(|diagnostic| diagnostic.severity == 1).map(decode).collect();
    errors.sort();
    errors.dedup();
    errors
}

fn no_errors(diagnostics: Vec<messages::Diagnostic>) -> Result<(), Failure> {
    let errors = errors(diagnostics);
    if errors.is_empty() { Ok(()) } else { Err(Failure::Refused(errors)) }
}
