//! `simulate console`

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;

use super::flags::{InputFlags, StateFlag};
use super::{Context, Outcome, exit_code};
use crate::diag::Diagnostic;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: InputFlags,
    #[command(flatten)]
    state: StateFlag,
    /// Evaluate against a new plan, rather than the state
    #[arg(long)]
    plan: bool,
}

pub fn run(arguments: Arguments, context: &Context) -> Outcome {
    let (terminal, is_interactive) = (context.terminal, io::stdin().is_terminal());
    let opened = arguments.inputs.request(arguments.state, context)?.open_or_empty(context)?;
    terminal.report_aside(&opened.prior.caveats());
    let console = ManuallyDrop::new(opened.project.console(&opened.prior.state, arguments.plan)?);
    terminal.report_aside(console.troubles());
    let prompt = || terminal.print(if is_interactive { "> " } else { "" });
    let mut has_failed = false;
    prompt();
    for line in io::stdin().lines() {
        let line = line.map_err(|error| Diagnostic::error("Failed to read standard input", format!("{error}.")))?;
        match line.trim() {
            "" => {}
            "exit" => break,
            _ => match console.evaluate(&line) {
                Ok(value) => terminal.line(value),
                Err(diagnostics) => {
                    terminal.report_aside(&diagnostics);
                    has_failed = true;
                }
            },
        }
        prompt();
    }
    Ok(exit_code(has_failed && !is_interactive))
}
