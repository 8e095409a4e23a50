//! `simulate get`, which scripts may also call as `init`.

use std::process::ExitCode;
use std::rc::Rc;

use super::flags::{IgnoredFlags, InputFlags, StateFlag};
use super::{Context, Outcome};
use crate::host::Host;
use crate::project::Project;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: InputFlags,
    #[arg(long, hide = true)]
    backend: bool,
    #[arg(long, hide = true)]
    backend_config: Vec<String>,
    #[arg(long, hide = true)]
    reconfigure: bool,
    #[arg(long, hide = true)]
    upgrade: bool,
    /// Fetch the newest of each module, even if one is at hand
    #[arg(long)]
    update: bool,
    #[command(flatten)]
    _ignored: IgnoredFlags,
}

pub fn run(arguments: Arguments, context: &Context) -> Outcome {
    let options = arguments.inputs.request(StateFlag::default(), context)?.load;
    let host: Rc<dyn Host> = context.host.clone();
    #[cfg(feature = "get")]
    crate::install::install(&host, &options, arguments.update || arguments.upgrade, &|step| {
        context.terminal.line(crate::render::visible(step))
    })?;
    Project::load(host, &options)?;
    context.terminal.line("Every module is at hand. simulate needs no provider and no backend.");
    Ok(ExitCode::SUCCESS)
}
