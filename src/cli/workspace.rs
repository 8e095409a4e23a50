//! `simulate workspace`

use std::path::Path;
use std::process::ExitCode;

use super::{Context, Outcome};
use crate::config::Module;
use crate::diag::{Diagnostic, did_you_mean};
use crate::host::Host;
use crate::state::Workspace;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show the workspaces that are known here; a remote backend may have more
    List,
    /// Show the name of the selected workspace
    Show,
    /// Use another workspace; Terraform's own selection stays as it is
    Select {
        name: String,
        /// Make it if it does not exist
        #[arg(long)]
        or_create: bool,
    },
    /// Make a workspace for mock state, and select it
    New { name: String },
}

pub fn run(command: Command, context: &Context) -> Outcome {
    let host = &*context.host;
    let root = Module::skim(host, Path::new("."));
    let mut known = Workspace::known(host, &root);
    match command {
        Command::Show => context.terminal.line(Workspace::selected(host)?.name()),
        Command::List => {
            let selected = Workspace::selected(host)?;
            known.insert(selected.name().into());
            for name in known {
                context.terminal.line(format_args!("{} {name}", if name == selected.name() { '*' } else { ' ' }));
            }
        }
        Command::New { name } if known.contains(&name) => {
            return Err(Diagnostic::error(format!("Workspace {name:?} already exists"), "Use workspace select.").into());
        }
        Command::Select { name, or_create: false }
            if !known.contains(&name) && root.settings.remote_backend().is_none() =>
        {
            let detail = format!("Make it with workspace new.{}", did_you_mean(&name, &known));
            return Err(Diagnostic::error(format!("Workspace {name:?} doesn't exist"), detail).into());
        }
        Command::New { name } | Command::Select { name, .. } => {
            if host.variable("TF_WORKSPACE").is_some_and(|forced| forced != name) {
                return Err(
                    Diagnostic::error("Failed to select workspace", "TF_WORKSPACE names another. Unset it.").into()
                );
            }
            Workspace::named(&name)?.select(host)?;
            context.terminal.line(format_args!("Switched to workspace {name:?}."));
        }
    }
    Ok(ExitCode::SUCCESS)
}
