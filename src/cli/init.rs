//! `simulate init`, for scripts that begin with it.

use std::process::ExitCode;

use super::flags::{IgnoredFlags, InputFlags, StateFlag};
use super::{Context, Outcome};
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
    #[command(flatten)]
    _ignored: IgnoredFlags,
}

pub fn run(arguments: Arguments, context: &Context) -> Outcome {
    Project::load(context.host.clone(), &arguments.inputs.request(StateFlag::default(), context)?.load)?;
    context.terminal.line("Every module is at hand. simulate needs no provider and no backend.");
    Ok(ExitCode::SUCCESS)
}
