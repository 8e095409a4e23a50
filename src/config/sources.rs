//! Finding the directory of a called module.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::ModuleCall;
use crate::diag::Diagnostic;
use crate::host::{Host, clean_path};
use crate::version::{Constraints, Version};

/// What `terraform init` records in `.terraform/modules/modules.json`.
#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Manifest {
    modules: Vec<Installed>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Installed {
    key: String,
    version: Option<String>,
    dir: PathBuf,
}

pub struct Request<'a> {
    pub call: &'a ModuleCall,
    /// The names of the calls from the root, joined by dots.
    pub key: String,
    pub caller_directory: &'a Path,
    pub source: &'a str,
    pub version: Option<Constraints>,
}

pub fn is_local_source(source: &str) -> bool {
    ["./", "../", ".\\", "..\\"].iter().any(|prefix| source.starts_with(prefix))
}

#[derive(Default)]
pub struct ModuleFinder {
    manifest: OnceCell<Manifest>,
}

impl ModuleFinder {
    pub fn find(&self, host: &dyn Host, request: &Request) -> Result<PathBuf, Diagnostic> {
        let Request { call, source, .. } = request;
        if is_local_source(source) {
            if let Some(version) = call.version.as_ref().filter(|_| request.version.is_some()) {
                return Err(Diagnostic::error(
                    "Invalid registry module source address",
                    "A local module has no version.",
                )
                .at(&call.source.span)
                .related(&version.span, "Remove this."));
            }
            let directory = clean_path(&request.caller_directory.join(source.replace('\\', "/")));
            return Ok(if directory.as_os_str().is_empty() { ".".into() } else { directory });
        }
        if !source.contains(['/', ':']) {
            let detail =
                format!("{source:?} is not a module's address. For a folder beside this one, write \"./{source}\".");
            return Err(Diagnostic::error("Invalid module source address", detail).at(&call.source.span));
        }
        let manifest = self.manifest.get_or_init(|| {
            let bytes = host.read(Path::new(".terraform/modules/modules.json")).unwrap_or_default();
            serde_json::from_slice(&bytes).unwrap_or_default()
        });
        let Some(installed) = manifest.modules.iter().find(|installed| installed.key == request.key) else {
            let detail =
                format!("{source} is a remote module. Run terraform get once, and simulate will use what it installs.");
            return Err(Diagnostic::error("Module not installed", detail).at(&call.span));
        };
        match request.version.as_ref().zip(installed.version.as_deref().and_then(Version::parse)) {
            Some((wanted, found)) if !wanted.allows(&found) => {
                let detail =
                    format!("Version {found} is installed, but {wanted} is wanted. Run terraform get -update.");
                Err(Diagnostic::error("Module version requirements have changed", detail).at(&call.source.span))
            }
            _ => Ok(installed.dir.clone()),
        }
    }
}
