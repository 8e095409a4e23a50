//! Which state a run starts from.

use std::fmt;
use std::io::ErrorKind;
use std::path::Path;

use super::store::{mock_state_path, parse_any};
use super::{State, Workspace};
use crate::config::Module;
use crate::diag::Diagnostic;
use crate::host::Host;

pub enum StateOrigin {
    /// A mock apply of the configuration at this place.
    Earlier(String),
    File(String),
    Mock(String),
    /// There is none at hand, and the real one is in this kind of backend.
    RemoteNotRead(String),
    None,
}

impl StateOrigin {
    pub fn kind(&self) -> &'static str {
        match self {
            StateOrigin::Earlier(_) => "from",
            StateOrigin::File(_) => "file",
            StateOrigin::Mock(_) => "mock",
            StateOrigin::RemoteNotRead(_) => "remote_not_read",
            StateOrigin::None => "none",
        }
    }
}

impl fmt::Display for StateOrigin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            StateOrigin::Earlier(place) => write!(f, "a mock apply of {place}"),
            StateOrigin::File(name) => write!(f, "{name} (read only)"),
            StateOrigin::Mock(name) => write!(f, "mock state in {name}"),
            StateOrigin::RemoteNotRead(backend) => {
                write!(f, "none (remote state in the {backend} backend was not read)")
            }
            StateOrigin::None => f.write_str("none"),
        }
    }
}

pub struct Prior {
    pub state: State,
    pub origin: StateOrigin,
    pub warnings: Vec<Diagnostic>,
}

impl Prior {
    pub fn from_file(name: String, bytes: &[u8]) -> Result<Prior, Diagnostic> {
        Ok(Prior { state: parse_any(&name, bytes)?, origin: StateOrigin::File(name), warnings: Vec::new() })
    }

    /// The first of: mock state, Terraform's local state, none.
    pub fn find(host: &dyn Host, workspace: &Workspace, root: &Module) -> Result<Prior, Diagnostic> {
        let (mock, real) = (mock_state_path(workspace), workspace.real_state_path(root));
        let (mock_name, real_name) = (mock.display().to_string(), real.display().to_string());
        let backend = root.settings.remote_backend();
        if let Some(bytes) = read_if_there(host, &mock)? {
            let hidden = match host.is_directory(&real) {
                Ok(_) => Some(real_name),
                Err(_) => backend.map(|backend| format!("the state in the {backend} backend")),
            };
            let warning = hidden.map(|hidden| {
                let detail = format!(
                    "{mock_name} is read in place of {hidden}. Delete it, or pass -state, to see the real one."
                );
                Diagnostic::warning("Mock state hides the real state", detail)
            });
            let state = parse_any(&mock_name, &bytes)?;
            return Ok(Prior { state, origin: StateOrigin::Mock(mock_name), warnings: warning.into_iter().collect() });
        }
        if let Some(bytes) = read_if_there(host, &real)? {
            return Prior::from_file(real_name, &bytes);
        }
        let origin = backend.map_or(StateOrigin::None, |backend| StateOrigin::RemoteNotRead(backend.into()));
        Ok(Prior { state: State::default(), origin, warnings: Vec::new() })
    }

    /// What a command must say if it does not print the origin.
    pub fn caveats(&self) -> Vec<Diagnostic> {
        let StateOrigin::RemoteNotRead(backend) = &self.origin else { return self.warnings.clone() };
        let detail = format!(
            "simulate does not contact the {backend} backend. Pass what terraform state pull prints to -state."
        );
        vec![Diagnostic::warning("Remote state was not read", detail)]
    }
}

fn read_if_there(host: &dyn Host, path: &Path) -> Result<Option<Vec<u8>>, Diagnostic> {
    match host.read(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        Err(error) => Err(Diagnostic::error("Failed to read state file", format!("{}: {error}.", path.display()))),
    }
}
