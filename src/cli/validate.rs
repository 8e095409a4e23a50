//! `simulate validate`

use super::flags::{InputFlags, StateFlag};
use super::{Context, Outcome, exit_code};
use crate::diag::has_errors;
use crate::project::Project;
use crate::render;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: InputFlags,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Check every root module in and below this folder
    #[arg(long, conflicts_with = "json")]
    recursive: bool,
    #[arg(long, hide = true)]
    no_tests: bool,
}

pub fn run(arguments: Arguments, context: &Context) -> Outcome {
    let request = arguments.inputs.request(StateFlag::default(), context)?;
    if arguments.recursive {
        return super::recursive::validate(&request, context);
    }
    let options = request.load;
    let diagnostics =
        Project::load(context.host.clone(), &options).map_or_else(|errors| errors, |project| project.validate());
    let (terminal, is_invalid) = (context.terminal, has_errors(&diagnostics));
    if arguments.json {
        terminal.line(format_args!("{:#}", render::validate_json(&diagnostics)));
    } else {
        terminal.report(&diagnostics);
        if !is_invalid {
            let warnings = if diagnostics.is_empty() { "" } else { ", apart from the warnings above" };
            terminal.line(format_args!("Success! The configuration is valid{warnings}."));
        }
    }
    Ok(exit_code(is_invalid))
}
