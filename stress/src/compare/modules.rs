//! A module is applied, edited and planned. Both programs plan against the state that Terraform's apply left.

use std::{fs, io};

use serde_json::{Value as Json, json};

use super::batch::{Answers, Attempt, Case, answer_all, owner};
use super::reduce::{self, members};
use crate::dice::Dice;
use crate::module::{Folders, Module};
use crate::program::{Files, Program, scratch_folder};

/// `-destroy` and `-target` act on a whole run, so this many cases in a row agree on them.
pub const BATCH: usize = 20;

pub fn case(seed: u64, number: usize) -> Case {
    let (mut case, dice) = (Case { number, ..Case::default() }, &mut Dice::new((seed, number)));
    let (name, mut module) = (case.name(), Module::new(dice));
    case.before = files(&name, &module);
    (0..1 + dice.below(4)).for_each(|_| module.edit(dice));
    case.files = files(&name, &module);
    let within =
        |address: Option<String>| format!("module.{name}{}", address.map_or(String::new(), |rest| format!(".{rest}")));
    match number / BATCH % 10 {
        4 => case.flags.push("-destroy".into()),
        9 => case.flags.push(format!("-target={}", within(module.some_address(dice, false)))),
        _ if dice.percent(15) => {
            case.flags
                .extend(module.some_address(dice, true).map(|address| format!("-replace={}", within(Some(address)))));
        }
        _ => {}
    }
    case
}

fn files(name: &str, module: &Module) -> Files {
    let mut folders = Folders::new();
    module.write(name, &mut folders);
    let call = format!("module \"{name}\" {{\nsource = \"./{name}\"\n}}\n");
    let output = format!("output \"{name}\" {{\nvalue = module.{name}.result\nsensitive = true\n}}\n");
    let texts = folders.into_iter().map(|(folder, blocks)| (folder + "/main.tf", blocks.concat()));
    texts.chain([(format!("{name}.tf"), call + &output)]).map(|(path, text)| (path, text.into())).collect()
}

/// `known` has Terraform's answers, if it has been asked.
pub fn ask(program: &Program, cases: &[&Case], known: Option<&Answers>) -> io::Result<Answers> {
    let mut answers = answer_all(cases, &|cases| apply(program, cases))?;
    for (number, answer) in &mut answers {
        if let (Some(known), Some(state)) = (known, answer.get_mut("state")) {
            *state = known[number]["state"].clone();
        }
    }
    let applied: Vec<&Case> = cases.iter().copied().filter(|case| answers[&case.number]["state"].is_object()).collect();
    for (number, plan) in answer_all(&applied, &|cases| plan(program, cases, &answers))? {
        answers.entry(number).or_default()["plan"] = plan;
    }
    Ok(answers)
}

/// With the list of modules that `terraform get` would write.
fn installed(mut files: Files) -> Files {
    let entry = |folder: &str| {
        let source = format!("./{}", folder.rsplit('/').next().unwrap_or(folder));
        json!({ "Key": folder.replace('/', "."), "Source": source, "Dir": folder })
    };
    let modules: Vec<Json> = files.keys().filter_map(|path| path.strip_suffix("/main.tf")).map(entry).collect();
    files.insert(".terraform/modules/modules.json".into(), json!({ "Modules": modules }).to_string().into());
    files
}

fn apply(program: &Program, cases: &[&Case]) -> Attempt {
    let folder = scratch_folder(&installed(cases.iter().flat_map(|case| case.before.clone()).collect()))?;
    let applied = program.run(folder.path(), &["apply", "-json", "-auto-approve"], "")?;
    if applied.code != Some(0) {
        return Ok(Err(applied));
    }
    let state: Json = match program {
        Program::Terraform(_) => serde_json::from_slice(&fs::read(folder.path().join("terraform.tfstate"))?)?,
        _ => Json::Null,
    };
    let part = |case: &&Case| {
        let all = state["resources"].as_array().into_iter().flatten();
        let resources: Vec<_> = all.filter(|one| one["module"].as_str().and_then(owner) == Some(case.number)).collect();
        (case.number, json!({ "state": { "resources": resources, "output": state["outputs"][case.name()] } }))
    };
    Ok(Ok(cases.iter().map(part).collect()))
}

/// The state file that these cases' applies would leave.
pub fn state_file(cases: &[&Case], applied: &Answers) -> Vec<u8> {
    let states = || cases.iter().map(|case| (case.name(), &applied[&case.number]["state"]));
    let resources: Vec<&Json> = states().filter_map(|(_, state)| state["resources"].as_array()).flatten().collect();
    let outputs = states().map(|(name, state)| (name, state["output"].clone())).filter(|(_, output)| !output.is_null());
    let state = json!({
        "version": 4, "terraform_version": simulate::TERRAFORM_VERSION, "serial": 1, "lineage": "generated",
        "outputs": outputs.collect::<Json>(), "resources": resources,
    });
    format!("{state:#}\n").into()
}

fn plan(program: &Program, cases: &[&Case], applied: &Answers) -> Attempt {
    let mut files = installed(cases.iter().flat_map(|case| case.files.clone()).collect());
    files.insert("terraform.tfstate".into(), state_file(cases, applied));
    let folder = scratch_folder(&files)?;
    let mut arguments = vec!["plan", "-json", "-refresh=false", "-out=saved.plan"];
    arguments.extend(cases.iter().flat_map(|case| &case.flags).map(String::as_str));
    let mut finished = program.run(folder.path(), &arguments, "")?;
    if finished.code == Some(0) {
        finished = program.run(folder.path(), &["show", "-json", "saved.plan"], "")?;
    }
    if finished.code != Some(0) {
        return Ok(Err(finished));
    }
    let whole = reduce::plan(&serde_json::from_str(&finished.stdout)?);
    let part = |case: &&Case| {
        let own = |section| {
            let entries = members(section).filter(|(name, _)| owner(name) == Some(case.number));
            entries.map(|(name, entry)| (name, entry.clone())).collect::<Json>()
        };
        (case.number, members(&whole).map(|(name, section)| (name, own(section))).collect())
    };
    Ok(Ok(cases.iter().map(part).collect()))
}
