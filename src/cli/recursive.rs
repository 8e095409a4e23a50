//! `-recursive`: every root module under a folder, summed up in one table.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::rc::Rc;

use super::request::Request;
use super::{Context, Failure, Outcome, exit_code, roots};
use crate::config::Module;
use crate::diag::{Diagnostic, has_errors};
use crate::host::SystemHost;
use crate::parallel::in_parallel;
use crate::plan::{GuessKind, Plan};
use crate::project::Project;
use crate::render::{Tally, visible};
use crate::state::Workspace;
use crate::words::counted;

/// How one root module came out.
#[derive(Default)]
struct Row {
    result: String,
    has_changes: bool,
    diagnostics: Vec<Diagnostic>,
}

/// `amend` sees each plan before it is summed up.
pub fn plan(request: &Request, amend: impl Fn(&mut Plan) + Sync, is_detailed: bool, context: &Context) -> Outcome {
    let rows = visit(request, context, |host, request| {
        let opened = request.open_at(host)?;
        let mut plan = ManuallyDrop::into_inner(opened.plan(&request.plan));
        drop((ManuallyDrop::into_inner(opened.project), ManuallyDrop::into_inner(opened.prior)));
        amend(&mut plan);
        Ok(Row { result: summary(&plan), has_changes: plan.has_changes(), diagnostics: plan.diagnostics })
    })?;
    let has_failed = report(&rows, "planned", context);
    let has_changes = rows.iter().any(|(_, row)| row.has_changes);
    Ok(if is_detailed && has_changes && !has_failed { ExitCode::from(2) } else { exit_code(has_failed) })
}

pub fn validate(request: &Request, context: &Context) -> Outcome {
    let rows = visit(request, context, |host, request| {
        Ok(Row {
            result: "Valid.".into(),
            has_changes: false,
            diagnostics: Project::load(host, &request.load)?.validate(),
        })
    })?;
    Ok(exit_code(report(&rows, "valid", context)))
}

fn visit(
    shared: &Request,
    context: &Context,
    work: impl Fn(Rc<SystemHost>, &Request) -> Outcome<Row> + Sync,
) -> Outcome<Vec<(PathBuf, Row)>> {
    let top = &*context.host;
    let folders = roots::find(top)?;
    if folders.is_empty() {
        return Err(
            Diagnostic::error("No configuration files", "There is no root module in or below this folder.").into()
        );
    }
    Ok(in_parallel(&folders, |folder| {
        let host = Rc::new(top.started_in(folder));
        let row = request_for(&host, shared).and_then(|request| work(host, &request));
        (folder.clone(), row.unwrap_or_else(|Failure(diagnostics)| Row { diagnostics, ..Row::default() }))
    }))
}

/// Each root module has its own workspace, and gets only the `-var` flags that it declares.
fn request_for(host: &SystemHost, shared: &Request) -> Outcome<Request> {
    let mut request = shared.clone();
    request.load.workspace = Some(Workspace::selected(host)?.name().into());
    let root = std::cell::LazyCell::new(|| Module::skim(host, Path::new(".")));
    request.load.variables.retain(|flag| flag.name().is_none_or(|name| root.variables.contains_key(name)));
    Ok(request)
}

fn summary(plan: &Plan) -> String {
    let count = |kind| plan.guesses.iter().filter(|guess| guess.kind == kind).count();
    let left_out = [
        (GuessKind::NoWorkspace, "workspace name"),
        (GuessKind::UnsetVariable, "variable"),
        (GuessKind::MissingModule, "module"),
        (GuessKind::NotJudged, "block"),
    ];
    let left_out: Vec<String> = left_out
        .into_iter()
        .filter(|(kind, _)| count(*kind) > 0)
        .map(|(kind, noun)| counted(count(kind), noun))
        .collect();
    let mut text = Tally::of(&plan.changes).to_string();
    if !left_out.is_empty() {
        text += &format!(" Left out: {}.", left_out.join(", "));
    }
    if count(GuessKind::RemoteStateNotRead) > 0 {
        text += " State not read.";
    } else if left_out.is_empty() && !plan.guesses.is_empty() {
        text += " Rests on guesses.";
    }
    text
}

/// Prints the first error of each module, and then the table. Tells whether any has failed.
fn report(rows: &[(PathBuf, Row)], success: &str, context: &Context) -> bool {
    let name = |folder: &Path| visible(&folder.to_string_lossy()).into_owned();
    let width = rows.iter().map(|(folder, _)| name(folder).chars().count()).max().unwrap_or(0);
    let mut table = String::new();
    for (folder, row) in rows {
        let errors: Vec<&Diagnostic> = row.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).collect();
        let result = match errors[..] {
            [] => row.result.clone(),
            [first, ..] => {
                let mut shown = first.clone();
                shown.add_paragraph(&format!("This is in the root module at {folder:?}."));
                context.terminal.report_aside(&[shown]);
                format!("Failed with {}: {}", counted(errors.len(), "error"), visible(&first.summary))
            }
        };
        table += &format!("{:width$}  {result}\n", name(folder));
    }
    let failed = rows.iter().filter(|(_, row)| has_errors(&row.diagnostics)).count();
    let gap = if failed > 0 { "\n" } else { "" };
    let all = counted(rows.len(), "root module");
    context.terminal.line(format_args!("{gap}{table}\n{all}: {} {success}, {failed} failed.", rows.len() - failed));
    failed > 0
}
