//! `simulate graph`

use std::process::ExitCode;

use super::flags::PlanFlags;
use super::{Context, Outcome};
use crate::render;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Dot,
    Mermaid,
}

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    flags: PlanFlags,
    /// The language to write
    #[arg(long, value_enum, default_value = "dot")]
    format: Format,
}

/// A plan that fails still has a graph, so its errors are only warnings here.
pub fn run(arguments: Arguments, context: &Context) -> Outcome {
    let request = arguments.flags.request(context)?;
    let plan = request.open(context)?.plan(&request.plan);
    context.terminal.print(&match arguments.format {
        Format::Dot => render::graph_dot(&plan),
        Format::Mermaid => render::graph_mermaid(&plan),
    });
    let errors = plan.diagnostics().iter().filter(|diagnostic| diagnostic.is_error());
    context.terminal.report_aside(&errors.map(|error| error.clone().downgraded()).collect::<Vec<_>>());
    Ok(ExitCode::SUCCESS)
}
