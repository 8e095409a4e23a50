//! What must hold of every generated expression and module, with no Terraform to ask.

use simulate::{Action, Plan, PlanOptions, State, Value};

use crate::dice::Dice;
use crate::expression::{CONTEXT, expression};
use crate::module::{Folders, Module};
use crate::program::{Files, load};

/// `None` if the case says nothing about the law, as when it has an error. Otherwise the case, if it breaks the law.
type Finding = Option<Result<(), String>>;

type Law = fn(Dice) -> Finding;

const LAWS: [(&str, Law); 4] = [
    ("an apply never contradicts what the plan knew", apply_agrees_with_plan),
    ("decoding undoes encoding", decoding_undoes_encoding),
    ("a plan after an apply is empty", apply_settles),
    ("the order of files and blocks does not matter", order_does_not_matter),
];

#[derive(clap::Args)]
pub struct Arguments {
    /// How many cases for each law
    count: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

/// Whether every law held, and was put to the test by a fair share of the cases.
pub fn run(&Arguments { count, seed }: &Arguments) -> bool {
    let check = |(name, law): &(&str, Law)| {
        let findings: Vec<_> = (0..count).filter_map(|number| law(Dice::new((seed, number)))).collect();
        let broken =
            findings.iter().filter_map(|finding| finding.as_ref().err()).inspect(|case| println!("{case}")).count();
        println!("{name}: broken by {broken} of {} cases", findings.len());
        broken == 0 && findings.len() * 3 > count
    };
    LAWS.iter().filter(|law| !check(law)).count() == 0
}

fn holds(is_so: bool, case: impl FnOnce() -> String) -> Finding {
    Some(if is_so { Ok(()) } else { Err(case()) })
}

/// The plan, and the state that it leaves.
fn apply(files: &Files, prior: &State) -> Option<(Plan, State)> {
    let project = load(files).ok()?;
    let plan = Some(project.plan(prior, &PlanOptions::default())).filter(|plan| !plan.has_errors())?;
    let applied = project.apply(&plan);
    (!applied.diagnostics.iter().any(|diagnostic| diagnostic.is_error())).then_some((plan, applied.state))
}

/// The value in the plan, and after the apply.
fn evaluate(expression: &str) -> Option<(Value, Value)> {
    // An id is not JSON until it is quoted.
    let context = CONTEXT.replace("jsondecode(terraform_data.u.id)", "jsondecode(jsonencode(terraform_data.u.id))");
    let text = format!("{context}output \"case\" {{\nvalue = [{expression}]\nsensitive = true\n}}\n");
    let (plan, state) = apply(&[("main.tf".into(), text.into())].into(), &State::default())?;
    let only = |output: &Value| output.unmarked().elements().first().cloned();
    only(plan.output("case")?).zip(only(state.output("case")?))
}

fn apply_agrees_with_plan(dice: Dice) -> Finding {
    let text = expression(dice);
    let (planned, applied) = evaluate(&text)?;
    holds(admits(&planned, &applied), || format!("{text}\n    planned as {planned}, applied as {applied}"))
}

/// Whether `vague` could turn out to be `exact`. Types are not compared, since an undecided one may change its neighbours'.
fn admits(vague: &Value, exact: &Value) -> bool {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    match vague.members().count() {
        _ if !vague.is_known() => !(vague.is_never_null() && exact.is_null()),
        // Unknown elements of a set have no place yet.
        _ if !vague.is_wholly_known() && matches!(vague.kind(), simulate_value::Kind::Set(_)) => true,
        count if count != exact.members().count() || vague.is_null() != exact.is_null() => false,
        0 => !vague.ty().is_primitive() || vague.is_null() || text(vague) == text(exact),
        _ => vague
            .members()
            .zip(exact.members())
            .all(|((a, vague), (b, exact))| a.name() == b.name() && admits(vague, exact)),
    }
}

fn decoding_undoes_encoding(dice: Dice) -> Finding {
    let text = expression(dice);
    let trips = "[jsonencode(jsondecode(j)), jsonencode(yamldecode(yamlencode(jsondecode(j)))), base64decode(base64encode(j)), \
        textdecodebase64(textencodebase64(j, \"UTF-16LE\"), \"UTF-16LE\"), jsondecode(format(\"%q\", j))]";
    let (_, results) = evaluate(&format!("[for j in [jsonencode({text})] : concat([j], {trips})][0]"))?;
    holds(results.elements().windows(2).all(|pair| pair[0] == pair[1]), || format!("{text}\n    gives {results}"))
}

/// A module before and after some edits. It is a child, whose output may be sensitive without saying so.
fn story(dice: &mut Dice) -> [Folders; 2] {
    let mut module = Module::new(dice);
    [0, 3].map(|edits| {
        (0..edits).for_each(|_| module.edit(dice));
        let mut folders = Folders::from([(".".into(), vec!["module \"m\" {\nsource = \"./m\"\n}\n".into()])]);
        module.write("m", &mut folders);
        folders
    })
}

fn in_one_file(folders: &Folders) -> Files {
    folders.iter().map(|(folder, blocks)| (format!("{folder}/main.tf"), blocks.concat().into())).collect()
}

fn told(story: &[Folders; 2]) -> String {
    let files = story.iter().flatten().map(|(folder, blocks)| format!("# {folder}\n{}", blocks.concat()));
    files.collect()
}

fn apply_settles(mut dice: Dice) -> Finding {
    let story = story(&mut dice);
    let [before, after] = story.each_ref().map(in_one_file);
    let (_, state) = apply(&after, &apply(&before, &State::default())?.1)?;
    let again = load(&after).ok()?.plan(&state, &PlanOptions::default());
    let unsettled =
        again.changes().iter().find(|change| change.action() != Action::NoOp).map(|change| change.address());
    holds(unsettled.is_none() && !again.has_errors(), || {
        format!("{}    then {unsettled:?} {:?}", told(&story), again.diagnostics())
    })
}

fn order_does_not_matter(mut dice: Dice) -> Finding {
    let story = story(&mut dice);
    let (_, state) = apply(&in_one_file(&story[0]), &State::default())?;
    let mut scattered = Files::new();
    for (folder, blocks) in &story[1] {
        let mut blocks = blocks.clone();
        blocks.sort_by_cached_key(|_| dice.roll());
        for block in blocks {
            scattered.entry(format!("{folder}/{}.tf", dice.below(3))).or_default().extend(block.bytes());
        }
    }
    let outcome = |files: &Files| {
        let plan = load(files)
            .ok()
            .map(|project| project.plan(&state, &PlanOptions::default()))
            .filter(|plan| !plan.has_errors())?;
        Some(
            plan.changes()
                .iter()
                .map(|change| (change.address(), change.action(), change.after().clone()))
                .collect::<Vec<_>>(),
        )
    };
    holds(outcome(&in_one_file(&story[1])) == outcome(&scattered), || told(&story))
}
