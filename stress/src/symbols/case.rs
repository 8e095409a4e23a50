//! A configuration before and after an edit, the true values that it reads, and a choice of which to hide.

use crate::dice::Dice;
use crate::program::Files;

use super::tree::Tree;

const REMOTE: &str = "module.remote";
const CHILD: &str = "./child";

/// Each may refer to those before it, and is written only if a later one does.
pub const BLOCKS: [&str; 33] = [
    "var.name",
    "var.stage",
    "var.maybe",
    "var.size",
    "var.enabled",
    "var.zones",
    "var.teams",
    "var.labels",
    "var.settings",
    "data.terraform_remote_state.asked",
    "data.aws_ssm_parameter.asked",
    "data.aws_secretsmanager_secret_version.asked",
    "data.aws_vpc.asked",
    REMOTE,
    "aws_sqs_queue.mocked",
    "local.text",
    "local.list",
    "local.map",
    "terraform_data.single",
    "terraform_data.keyed",
    "terraform_data.counted",
    "aws_sqs_queue.single",
    "data.aws_iam_policy_document.rights",
    CHILD,
    "module.one",
    "module.many",
    "terraform_data.last",
    "aws_sqs_queue.last",
    "aws_security_group.last",
    "aws_iam_role.last",
    "aws_iam_policy.last",
    "aws_ssm_parameter.last",
    "acme_thing.last",
];

/// The first so many blocks are those that can be hidden.
const INPUTS: usize = 14;

const MANIFEST: &str =
    r#"{"Modules":[{"Key":"remote","Source":"example/label/null","Version":"1.0.0","Dir":"installed"}]}"#;
const INSTALLED: &str = "variable \"name\" {}\noutput \"id\" {\nvalue = lower(var.name)\n}\n\
    output \"names\" {\nvalue = compact(split(\"-\", var.name))\n}\n";

#[derive(Clone, Copy, PartialEq)]
pub enum Sight {
    /// Every value is given.
    True,
    Blind,
}

#[derive(Clone)]
pub struct Case {
    /// One for each of `BLOCKS`, and last the one that brings them in.
    trees: Vec<Tree>,
    is_hidden: [bool; INPUTS],
    /// Decides the answer to each question.
    world: u64,
}

impl Case {
    pub fn new(mut dice: Dice) -> Case {
        let tree = |(at, rule): (usize, &str)| {
            let scope = if rule == CHILD { &["child"] } else { &BLOCKS[..at] };
            Tree::grow(rule, scope, &mut dice).expect("each block has a rule")
        };
        let trees = BLOCKS.into_iter().chain(["main"]).enumerate().map(tree).collect();
        let mut case = Case { trees, is_hidden: [(); INPUTS].map(|()| dice.percent(80)), world: dice.roll() };
        // Many an edit makes the same choice again.
        for _ in 0..20 {
            let routes = |(at, _): (usize, String)| case.trees[at].routes().into_iter().map(move |route| (at, route));
            let places: Vec<(usize, _)> = case.blocks(0).into_iter().flat_map(routes).collect();
            let (at, route) = dice.pick(&places);
            let edited = case.trees[*at].edited(route, &mut dice);
            if edited.text(0) != edited.text(1) {
                case.trees[*at] = edited;
                if dice.percent(80) {
                    break;
                }
            }
        }
        case
    }

    /// The position and text of each block that is written.
    fn blocks(&self, side: usize) -> Vec<(usize, String)> {
        let mut written: Vec<(usize, String)> = Vec::new();
        for (at, tree) in self.trees.iter().enumerate().rev() {
            if BLOCKS.get(at).is_none_or(|address| written.iter().any(|(_, text)| text.contains(address))) {
                written.push((at, tree.text(side)));
            }
        }
        written
    }

    pub fn files(&self, side: usize, sight: Sight) -> Files {
        let mut files = Files::new();
        let mut add = |path: &str, text: &str| {
            let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with("//"));
            files.entry(path.into()).or_default().extend(lines.flat_map(|line| line.bytes().chain([b'\n'])));
        };
        for (at, text) in self.blocks(side).into_iter().rev() {
            add(if BLOCKS.get(at) == Some(&CHILD) { "child/main.tf" } else { "main.tf" }, &text);
            if self.is_hidden.get(at).is_none_or(|is_hidden| *is_hidden && sight == Sight::Blind) {
                continue;
            }
            // The block's text is the question, so an edit to it gets an answer of its own.
            let (address, mut dice) = (BLOCKS[at], Dice::new((self.world, text)));
            match Tree::grow(&format!("truth of {address}"), &[], &mut dice).map(|truth| truth.text(0)) {
                Some(line) if address.starts_with("var.") => add("terraform.tfvars", &line),
                Some(values) => add(
                    "true.tfmock.hcl",
                    &format!("override_data {{\ntarget = {address}\nvalues = {{ {values} }}\n}}"),
                ),
                None => {
                    add(".terraform/modules/modules.json", MANIFEST);
                    add("installed/main.tf", INSTALLED);
                }
            }
        }
        files
    }

    /// The simplest case that this one leads to, step by step, of which `is_wanted` holds.
    pub fn shrink(mut self, is_wanted: impl Fn(&Case) -> bool) -> Case {
        let size = |case: &Case| (0..2).flat_map(|side| case.blocks(side)).map(|(_, text)| text.len()).sum::<usize>();
        loop {
            let (whole, before) = (&self, size(&self));
            let mut written: Vec<usize> = (0..2).flat_map(|side| self.blocks(side)).map(|(at, _)| at).collect();
            written.sort_by_key(|at| std::cmp::Reverse(*at));
            written.dedup();
            let mut candidates = written.into_iter().flat_map(|at| {
                whole.trees[at].simpler().map(move |tree| {
                    let mut case = whole.clone();
                    case.trees[at] = tree;
                    case
                })
            });
            let found = candidates.find(|case| size(case) < before && is_wanted(case));
            drop(candidates);
            match found {
                Some(simpler) => self = simpler,
                None => return self,
            }
        }
    }

    /// Each block once, unless the edit changes it; and then the true values.
    pub fn told(&self) -> String {
        let sides = [0, 1].map(|side| {
            let (all, given) = (self.files(side, Sight::True), self.files(side, Sight::Blind));
            let truths = ["terraform.tfvars", "true.tfmock.hcl"].into_iter().flat_map(|path| {
                let text = |files: &Files| String::from_utf8_lossy(files.get(path).map_or(&[], |it| it)).into_owned();
                let (all, given) = (text(&all), text(&given));
                let lines = all.lines().filter(|line| line.contains(" = ") && !line.starts_with("target"));
                lines
                    .map(|line| format!("{} {line}", if given.contains(line) { "given" } else { "hidden" }))
                    .collect::<Vec<_>>()
            });
            let blocks = self.blocks(side).into_iter().rev().map(|(_, text)| text);
            let blocks = blocks.filter(|text| !text.starts_with("variable") || text.contains("output"));
            blocks.chain(truths).map(|text| text.replace('\n', " ¶ ")).collect::<Vec<_>>()
        });
        let before = sides[0].iter().map(|line| (if sides[1].contains(line) { ' ' } else { '-' }, line));
        let added = sides[1].iter().filter(|line| !sides[0].contains(line)).map(|line| ('+', line));
        before.chain(added).map(|(sign, line)| format!("  {sign} {line}\n")).collect()
    }
}
