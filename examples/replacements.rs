//! Asks what a new address range would replace in `examples/network`: `cargo run --example replacements`.

use std::error::Error;
use std::rc::Rc;

use simulate::{Diagnostic, LoadOptions, PlanOptions, Project, State, SystemHost};

fn main() -> Result<(), Box<dyn Error>> {
    let host = SystemHost::new(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/network"))?;
    let project = Project::load(Rc::new(host), &LoadOptions::default()).map_err(|errors| lines(&errors))?;

    let applied = project.apply(&project.plan(&State::default(), &PlanOptions::default()));
    let vpc = applied.state.output("vpc_id").ok_or_else(|| lines(&applied.diagnostics))?;
    println!("Created {vpc}.");

    let plan = project.with_variable("cidr", "10.9.0.0/16")?.plan(&applied.state, &PlanOptions::default());
    if plan.has_errors() {
        return Err(lines(plan.diagnostics()).into());
    }
    for change in plan.changes().iter().filter(|change| change.action().is_replace()) {
        let [before, after] = [change.before(), change.after()].map(|object| object.get_or_null("cidr_block"));
        println!("{} is replaced: {before} -> {after}", change.address());
    }
    Ok(())
}

fn lines(diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().map(|diagnostic| format!("{diagnostic}\n")).collect()
}
