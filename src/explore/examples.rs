//! The inputs that a module's own examples and tests give it.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use simulate_config::{Module, ModuleCall, is_local_source};
use simulate_eval::host::{Host, clean_path, read_source};
use simulate_eval::{Evaluator, Runtime, Scope};
use simulate_stdlib::Phase;
use simulate_syntax::diag::{Diagnostic, Span};
use simulate_syntax::{Argument, Expr, Reference, parse_file};
use simulate_value::{Kind, Marks, Str, Type, Value};

use super::inputs::{Case, GUESSED, INVENTED, Inputs, Slot, members, rebuilt};

const FOLDERS: [&str; 5] = ["examples", "test", "tests", "../examples", "../../examples"];
const DEEPEST: usize = 2;
const MOST_EXAMPLES: usize = 100;
/// Fewer arguments may fit another module by chance.
const FEWEST_TELLING: usize = 3;
/// Local values may refer to each other in a circle.
const MOST_LOCALS: usize = 300;

/// A name and a value, with its depth if it has no type.
type Sample = (Str, Option<usize>, Value);

/// An example's own names. All that Terraform would have to plan is unknown.
struct Names<'a> {
    runtime: &'a Runtime,
    module: &'a Module,
    locals_left: Cell<usize>,
}

impl Names<'_> {
    fn evaluate(&self, expr: &Expr) -> Value {
        simulate_syntax::stack::with_room(|| Evaluator::new(self.runtime, self).evaluate(expr))
    }

    fn arguments(&self, all: &[Argument]) -> Case {
        let value = |argument: &Argument| {
            self.locals_left.set(MOST_LOCALS);
            self.evaluate(&argument.value)
        };
        all.iter().map(|argument| (argument.name.clone(), value(argument))).collect()
    }
}

impl Scope for Names<'_> {
    fn resolve(&self, reference: &Reference, _: &Span) -> Result<(Value, usize), Diagnostic> {
        let name = reference.steps.first().and_then(|step| step.name());
        let found = name.and_then(|name| match &*reference.root {
            "var" => self.module.variables.get(name).filter(|it| !it.sensitive && !it.ephemeral)?.default.clone(),
            "local" => {
                self.locals_left.set(self.locals_left.get().checked_sub(1)?);
                Some(self.evaluate(&self.module.locals.get(name)?.value))
            }
            _ => None,
        });
        Ok(found.map_or((Value::dynamic(), 0), |value| (value, 1)))
    }
}

/// As they are written, with unknowns in them.
fn written(host: &Rc<dyn Host>, root: &Module) -> Vec<Case> {
    let (runtime, mut found) = (Runtime::new(host.clone(), Phase::Plan, None, 0), Vec::new());
    let mut folders = Vec::from_iter(FOLDERS.map(|name| (PathBuf::from(name), 0)).into_iter().rev());
    folders.push((".".into(), DEEPEST));
    while let Some((folder, depth)) = folders.pop().filter(|_| found.len() < MOST_EXAMPLES) {
        let Ok(entries) = host.list(&folder) else { continue };
        let module = Module::skim(&**host, &folder);
        let names = Names { runtime: &runtime, module: &module, locals_left: Cell::new(0) };
        let leads_here = |source: &&Str| {
            is_local_source(source) && clean_path(&host.root().join(&folder).join(&***source)) == host.root()
        };
        // Many an example calls the module by its published address.
        let fits = |call: &ModuleCall| {
            let names = || call.body.arguments.iter().map(|argument| &argument.name);
            call.source.plain_text().is_some_and(|source| !is_local_source(source))
                && names().count() >= FEWEST_TELLING
                && names().all(|name| root.variables.contains_key(name))
        };
        let is_own = |call: &&ModuleCall| call.source.plain_text().filter(leads_here).is_some() || fits(call);
        let calls = module.calls.values().filter(|_| folder != Path::new(".")).filter(is_own);
        found.extend(calls.map(|call| names.arguments(&call.body.arguments)));
        for entry in entries.iter().filter(|entry| !entry.name.starts_with('.')) {
            let path = folder.join(&entry.name);
            if entry.is_directory {
                folders.extend((depth < DEEPEST).then_some((path, depth + 1)));
            } else if entry.name.ends_with("test.hcl") && !folder.starts_with("..") {
                found.extend(of_tests(&**host, &path, &names).unwrap_or_default());
            }
        }
    }
    found
}

fn of_tests(host: &dyn Host, path: &Path, names: &Names) -> Option<Vec<Case>> {
    let body = parse_file(&read_source(host, path).ok()?, &mut Vec::new());
    let variables = |body: &simulate_syntax::Body| {
        let blocks = body.blocks.iter().filter(|block| &*block.name == "variables");
        Case::from_iter(blocks.flat_map(|block| names.arguments(&block.body.arguments)))
    };
    let runs = body.blocks.iter().filter(|block| &*block.name == "run");
    Some(runs.map(|run| variables(&body).into_iter().chain(variables(&run.body)).collect()).collect())
}

impl Inputs {
    /// The examples as cases. Their values join the vocabulary.
    pub fn read_examples(&mut self, host: &Rc<dyn Host>, root: &Module) -> Vec<Case> {
        let (mut cases, mut samples) = (Vec::new(), Vec::new());
        for example in written(host, root) {
            let mut case = self.base();
            for (name, value) in example.iter().filter(|(_, value)| !value.is_null()) {
                let Some(at) = self.free.get_index_of(name).filter(|at| !self.free[*at].is_sensitive) else { continue };
                case.insert(name.clone(), self.settled(value, self.slot(at), true, &mut samples));
            }
            cases.push(case);
        }
        for (name, depth, value) in samples {
            match depth {
                Some(depth) => self.vocabulary.add_untyped(&name, depth, value),
                None => self.vocabulary.add_sample(&name, value),
            }
        }
        cases
    }

    /// With plain values for its unknowns and secrets. `is_typed` says whether what is around it has a type.
    fn settled(&self, value: &Value, slot: Slot, is_typed: bool, samples: &mut Vec<Sample>) -> Value {
        let is_untyped = *slot.ty == Type::Dynamic;
        let is_own = || self.vocabulary.of(slot.name).is_some_and(|words| words.constants.contains(value));
        let settled = match value.kind() {
            _ if !value.is_known() || value.marks().has(Marks::SECRET) => {
                return self.plain(slot).with_marks(if is_untyped { GUESSED } else { Marks::NONE });
            }
            Kind::Null(_) | Kind::Bool(_) => return value.clone(),
            Kind::String(_) | Kind::Number(_) if is_own() => value.clone(),
            Kind::String(_) | Kind::Number(_) => value.clone().with_marks(INVENTED),
            _ => {
                let all = members(value);
                let inside = all.iter().enumerate().map(|(at, (key, member))| {
                    (key.clone(), self.settled(member, slot.inside(key.as_ref(), at), !is_untyped, samples))
                });
                rebuilt(value, Vec::from_iter(inside))
            }
        };
        if is_typed && (is_untyped || slot.ty.is_primitive()) {
            samples.push((slot.name.clone(), is_untyped.then_some(slot.depth), settled.clone()));
        }
        settled
    }
}
