//! `simulate plan`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::flags::PlanFlags;
use super::request::{Opened, Request};
use super::{Context, Outcome, assume};
use crate::config::VariableFlag;
use crate::diag::Diagnostic;
use crate::host::Host;
use crate::plan::{Plan, SavedPlan};
use crate::render;
use crate::state::{Readers, State, is_mock_state_path, write_atomically};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Markdown,
    Sarif,
}

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    flags: PlanFlags,
    /// Apply the plan in memory, and show how the conditions that wait for apply would end
    #[arg(long)]
    assume_apply: bool,
    /// Print Terraform's stream of JSON events
    #[arg(long)]
    json: bool,
    /// Print the plan in this form; markdown suits a comment on a pull request, and sarif code scanning
    #[arg(long, value_enum, default_value = "text", conflicts_with = "json")]
    format: Format,
    /// Make errors of the warnings that the apply would fail
    #[arg(long)]
    strict: bool,
    /// Write the suggested moved blocks to this new file
    #[arg(long, value_name = "FILE")]
    generate_moved_out: Option<PathBuf>,
    /// Write a stub for each guessed answer that is used to this new .tfmock.hcl file
    #[arg(long, value_name = "FILE")]
    generate_mocks_out: Option<PathBuf>,
    /// Plan every root module in and below this folder, and print one table
    #[arg(long, conflicts_with_all = ["json", "format", "out", "state", "assume_apply", "generate_moved_out", "generate_mocks_out"])]
    recursive: bool,
    /// Save the plan, for show and apply
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Exit with 2 if there are changes
    #[arg(long)]
    detailed_exitcode: bool,
}

/// What a saved plan keeps for `apply`: how to make it again, and which state it was made against.
#[derive(Serialize, Deserialize)]
pub struct Recipe {
    pub request: Request,
    pub lineage: String,
    pub serial: u64,
    pub timestamp: i64,
}

pub fn run(arguments: Arguments, context: &Context) -> Outcome {
    if arguments.json {
        context.terminal.begin_events(context.host.now());
    }
    let request = arguments.flags.request(context)?;
    if arguments.recursive {
        let amend = |_: &mut Plan| ();
        return super::recursive::plan(&request, amend, arguments.detailed_exitcode, context);
    }
    arguments.out.as_deref().map(check_destination).transpose()?;
    let is_sarif = arguments.format == Format::Sarif;
    if is_sarif && (arguments.assume_apply || arguments.generate_moved_out.is_some()) {
        let detail = "-format=sarif prints nothing else, so it does not go with -assume-apply or -generate-moved-out.";
        return Err(Diagnostic::error("Incompatible command-line options", detail).into());
    }
    let print_sarif = |diagnostics: &[Diagnostic]| {
        context.terminal.line(format_args!("{:#}", render::sarif(diagnostics, context.directory)));
    };
    let opened = request.open(context).inspect_err(|failure| {
        if is_sarif {
            print_sarif(&failure.0);
        }
    })?;
    let mut plan = opened.plan(&request.plan);
    if arguments.strict {
        plan.make_strict();
    }
    match arguments.format {
        Format::Text => print(&plan, &opened, context),
        Format::Markdown => context.terminal.print(&render::plan_markdown(&plan, &opened.prior.origin.to_string())),
        Format::Sarif => print_sarif(plan.diagnostics()),
    }
    if let Some(path) = &arguments.generate_moved_out {
        let blocks = Some(plan.explanations.moved_blocks()).filter(|blocks| !blocks.is_empty());
        write_generated("moved block", blocks, path, context)?;
    }
    if let Some(path) = &arguments.generate_mocks_out {
        write_generated("mock", plan.mock_stubs(), path, context)?;
    }
    if plan.diagnostics().iter().any(Diagnostic::is_error) {
        return Ok(ExitCode::FAILURE);
    }
    if let Some(path) = &arguments.out {
        save(&plan, request, &opened, path)?;
        if !is_sarif {
            context.terminal.say(
                "log",
                &format!("\nSaved the plan to: {}", render::visible(&path.to_string_lossy())),
                json!({}),
            );
        }
    }
    if arguments.assume_apply && !assume::apply_and_report(&opened.project, &plan, context) {
        return Ok(ExitCode::FAILURE);
    }
    Ok(if arguments.detailed_exitcode && plan.has_changes() { ExitCode::from(2) } else { ExitCode::SUCCESS })
}

/// Where the prior state came from, the plan, and its diagnostics.
pub fn print(plan: &Plan, opened: &Opened, context: &Context) {
    let (terminal, origin) = (context.terminal, &opened.prior.origin);
    terminal.say("prior_state", &format!("Prior state: {origin}"), json!({ "origin": origin.kind() }));
    if terminal.is_json() {
        terminal.print(&render::plan_events(plan).iter().map(|event| format!("{event}\n")).collect::<String>());
    } else {
        terminal.print("\n");
        terminal.print(&render::plan_text(plan, terminal.style));
        terminal.report(plan.diagnostics());
    }
}

fn write_generated(noun: &str, blocks: Option<String>, path: &Path, context: &Context) -> Outcome<()> {
    let name = path.display();
    let Some(blocks) = blocks else {
        context.terminal.say("log", &format!("\nNo {noun} would help, so {name} was not written."), json!({}));
        return Ok(());
    };
    if path.exists() {
        return Err(Diagnostic::error(
            "Target generated file already exists",
            format!("{name} would be lost. Give another name."),
        )
        .into());
    }
    write_atomically(path, blocks.as_bytes(), Readers::Anyone)
        .map_err(|error| Diagnostic::error(format!("Failed to write {noun}s"), format!("{name}: {error}.")))?;
    context.terminal.say("log", &format!("\nWrote the {noun}s to: {name}"), json!({}));
    Ok(())
}

fn check_destination(path: &Path) -> Outcome<()> {
    const PRECIOUS: [&str; 7] = [".tf", ".tf.json", ".tfvars", ".tfvars.json", ".hcl", ".tfstate", ".tfstate.backup"];
    let is_precious = |path: &Path| {
        let name = path.to_string_lossy().to_lowercase();
        PRECIOUS.iter().any(|ending| name.ends_with(ending)) || is_mock_state_path(path)
    };
    let holds_state = || path.is_file() && std::fs::read(path).is_ok_and(|bytes| State::is_state_file(&bytes));
    if is_precious(path) || path.canonicalize().is_ok_and(|target| is_precious(&target)) || holds_state() {
        let detail = format!("{} is a place for configuration or state. Give -out another name.", path.display());
        return Err(Diagnostic::error("Failed to write plan file", detail).into());
    }
    Ok(())
}

fn save(plan: &Plan, mut request: Request, opened: &Opened, path: &Path) -> Outcome<()> {
    let variables = &opened.project.config().root().variables;
    let is_ephemeral =
        |flag: &VariableFlag| flag.name().and_then(|name| variables.get(name)).is_some_and(|v| v.ephemeral);
    request.load.variables.retain(|flag| !is_ephemeral(flag));
    let (lineage, serial) = (opened.prior.state.lineage.clone(), opened.prior.state.serial);
    let failed = |cause: &dyn std::fmt::Display| {
        Diagnostic::error("Failed to write plan file", format!("{}: {cause}.", path.display()))
    };
    let recipe = serde_json::to_value(Recipe { request, lineage, serial, timestamp: plan.timestamp });
    let saved = SavedPlan::new(plan, recipe.map_err(|error| failed(&error))?);
    Ok(write_atomically(path, &saved.to_bytes(), Readers::Owner).map_err(|error| failed(&error))?)
}
