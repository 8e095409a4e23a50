//! Random modules of `terraform_data`, which needs no provider, and edits to them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::dice::Dice;
use crate::grammar::{Grammar, Names, Writer};

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::parse(include_str!("../grammars/modules.txt")));

const RESOURCE_LINES: [&str; 7] = ["input", "triggers", "depends_on", "order", "ignore", "triggered", "conditions"];
const CALL_LINES: [&str; 2] = ["argument", "depends_on"];
const MODULE_LINES: [&str; 5] = ["given variable", "typed variable", "local value", "output", "check"];

/// The top-level blocks of each module, by its folder.
pub type Folders = BTreeMap<String, Vec<String>>;

/// The choices behind a line. Its text is written late, so that it refers to blocks as they are after an edit.
#[derive(Clone)]
struct Line {
    rule: &'static str,
    dice: Dice,
    makes_mistakes: bool,
}

impl Line {
    fn new(rule: &'static str, dice: &mut Dice) -> Line {
        Line { rule, dice: dice.fork(), makes_mistakes: false }
    }

    fn edit(&mut self, dice: &mut Dice) {
        (self.dice, self.makes_mistakes) = (dice.fork(), dice.percent(40));
    }

    fn text(&self, names: &Names) -> String {
        let (dice, makes_mistakes) = (self.dice.clone(), self.makes_mistakes);
        Writer { grammar: &GRAMMAR, names, dice, makes_mistakes }.write(self.rule, 0)
    }
}

#[derive(Clone)]
enum Expansion {
    Single,
    Count(usize),
    Each(Vec<&'static str>),
    /// From an expression, which may be unknown or invalid.
    Odd(Line),
}

impl Expansion {
    fn new(dice: &mut Dice) -> Expansion {
        match dice.below(4) {
            0 => Expansion::Count(dice.below(4)),
            1 => Expansion::Each(["a", "b", "0"].into_iter().filter(|_| dice.percent(60)).collect()),
            _ => Expansion::Single,
        }
    }

    /// Those that are sure to exist, as they follow a block's address.
    fn keys(&self) -> Vec<String> {
        match self {
            Expansion::Single => vec![String::new()],
            Expansion::Count(count) => (0..*count).map(|index| format!("[{index}]")).collect(),
            Expansion::Each(keys) => keys.iter().map(|key| format!("[{key:?}]")).collect(),
            Expansion::Odd(_) => Vec::new(),
        }
    }
}

/// A resource, or a module call.
#[derive(Clone)]
struct Block {
    name: String,
    expansion: Expansion,
    lines: Vec<Line>,
    called: Option<Module>,
}

impl Block {
    fn new(dice: &mut Dice, depth: usize) -> Block {
        let called = (depth > 0 && dice.percent(25)).then(|| Module::nested(dice, depth - 1));
        let rules = if called.is_some() { &CALL_LINES[..] } else { &RESOURCE_LINES };
        let lines = rules.iter().map(|rule| Line::new(rule, dice)).collect();
        Block { name: new_name(dice), expansion: Expansion::new(dice), lines, called }
    }

    fn address(&self) -> String {
        format!("{}.{}", if self.called.is_some() { "module" } else { "terraform_data" }, self.name)
    }

    fn instances(&self) -> Vec<String> {
        self.expansion.keys().iter().map(|key| self.address() + key).collect()
    }

    fn some_instance(&self, dice: &mut Dice) -> String {
        let instances = self.instances();
        if instances.is_empty() { self.address() } else { dice.pick(&instances).clone() }
    }

    fn text(&self, names: &Names) -> String {
        let (expansion, own): (String, &[&str]) = match &self.expansion {
            Expansion::Single => (String::new(), &[]),
            Expansion::Count(count) => (format!("count = {count}"), &["count.index"]),
            Expansion::Each(keys) => (format!("for_each = toset({keys:?})"), &["each.key", "each.value"]),
            Expansion::Odd(line) => (line.text(names), &[]),
        };
        let mut names = names.clone();
        names.insert("own", own.iter().map(|name| name.to_string()).collect());
        let lines: Vec<String> = self.lines.iter().map(|line| line.text(&names)).collect();
        let (name, body) = (&self.name, lines[..lines.len().min(3)].join("\n"));
        match self.called {
            Some(_) => format!("module \"{name}\" {{\nsource = \"./{name}\"\n{expansion}\n{body}\n}}"),
            None => {
                let lifecycle =
                    format!("lifecycle {{\n{}\n}}", lines[3..].join("\n")).replace("lifecycle {\n\n\n\n\n}", "");
                format!("resource \"terraform_data\" \"{name}\" {{\n{expansion}\n{body}\n{lifecycle}\n}}")
            }
        }
    }

    /// Lets later lines refer to this block.
    fn declare(&self, names: &mut Names) {
        let (address, instances) = (self.address(), self.instances());
        let reads = |attribute: &str| {
            let all = match self.expansion {
                Expansion::Count(_) => Some(format!("{address}[*].{attribute}")),
                Expansion::Each(_) => Some(format!("{{ for k, v in {address} : k => v.{attribute} }}")),
                _ => None,
            };
            instances.first().map(|instance| format!("{instance}.{attribute}")).into_iter().chain(all).collect()
        };
        let mut add = |rule, choices: Vec<String>| names.entry(rule).or_default().extend(choices);
        add("block", vec![address.clone()]);
        if self.called.is_some() {
            add("read", reads("result"));
        } else {
            add("resource", vec![address.clone()]);
            add("instance", instances.clone());
            add("read", [reads("id"), reads("output")].concat());
            add("given", reads("input"));
        }
    }
}

fn new_name(dice: &mut Dice) -> String {
    format!("n{}", dice.below(100_000))
}

#[derive(Clone)]
pub struct Module {
    lines: Vec<Line>,
    blocks: Vec<Block>,
    /// `moved` and `removed` blocks.
    refactorings: Vec<String>,
}

impl Module {
    pub fn new(dice: &mut Dice) -> Module {
        Module::nested(dice, 2)
    }

    fn nested(dice: &mut Dice, depth: usize) -> Module {
        let lines = MODULE_LINES.iter().map(|rule| Line::new(rule, dice)).collect();
        let blocks = (0..1 + depth / 2 + dice.below(depth + 1)).map(|_| Block::new(dice, depth)).collect();
        Module { lines, blocks, refactorings: Vec::new() }
    }

    pub fn edit(&mut self, dice: &mut Dice) {
        let at = dice.below(self.blocks.len());
        let Some(block) = self.blocks.get_mut(at) else { return self.blocks.push(Block::new(dice, 1)) };
        if let Some(called) = block.called.as_mut().filter(|_| dice.percent(40)) {
            return called.edit(dice);
        }
        let (from, from_instance) = (block.address(), block.some_instance(dice));
        let moved = |from, to| Some(format!("moved {{\nfrom = {from}\nto = {to}\n}}"));
        let mut refactoring = None;
        match dice.below(16) {
            0..=2 => block.lines[dice.below(2)].edit(dice),
            3..=5 => block.lines.iter_mut().for_each(|line| {
                if dice.percent(40) {
                    line.edit(dice);
                }
            }),
            6 | 7 => self.lines[dice.below(MODULE_LINES.len())].edit(dice),
            8 => block.expansion = Expansion::new(dice),
            9 => block.expansion = Expansion::Odd(Line::new("odd expansion", dice)),
            10 => {
                block.expansion = Expansion::new(dice);
                refactoring = moved(from_instance, block.some_instance(dice));
            }
            11 | 12 => {
                block.name = new_name(dice);
                refactoring = moved(from, block.address());
            }
            13 => {
                let block = self.blocks.remove(at);
                let mut calls = self.blocks.iter_mut().filter(|other| other.called.is_some());
                if let Some(call) = calls.next() {
                    refactoring = moved(from, format!("{}.{}", call.some_instance(dice), block.address()));
                    call.called.iter_mut().for_each(|called| called.blocks.push(block.clone()));
                }
            }
            14 => {
                self.blocks.remove(at);
                let destroy = dice.percent(40);
                refactoring = Some(format!("removed {{\nfrom = {from}\nlifecycle {{\ndestroy = {destroy}\n}}\n}}"));
            }
            _ => self.blocks.insert(at, Block::new(dice, 1)),
        }
        self.refactorings.extend(refactoring.filter(|_| dice.percent(85)));
    }

    /// The address of a block or an instance, for a flag.
    pub fn some_address(&self, dice: &mut Dice, is_resource_instance: bool) -> Option<String> {
        let block = self.blocks.get(dice.below(self.blocks.len()))?;
        if !is_resource_instance && dice.percent(50) {
            return Some(block.address());
        }
        let instance = block.some_instance(dice);
        match &block.called {
            Some(called) => Some(format!("{instance}.{}", called.some_address(dice, is_resource_instance)?)),
            None => Some(instance),
        }
    }

    /// Adds this module, which is in `folder`, and those it calls.
    pub fn write(&self, folder: &str, folders: &mut Folders) {
        let scoped = ["block", "resource", "instance", "read", "given", "own", "local"];
        let mut names: Names = scoped.into_iter().map(|rule| (rule, Vec::new())).collect();
        let line = |at: usize, names: &Names| self.lines[at].text(names);
        let mut texts = vec![
            format!("variable \"given\" {{\n{}\n}}", line(0, &names)),
            format!("variable \"typed\" {{\n{}\n}}", line(1, &names)),
        ];
        for (at, block) in self.blocks.iter().enumerate() {
            texts.push(block.text(&names));
            block.declare(&mut names);
            block.called.iter().for_each(|called| called.write(&format!("{folder}/{}", block.name), folders));
            if at == 0 {
                texts.push(format!("locals {{\nshared = {}\n}}", line(2, &names)));
                names.insert("local", vec!["local.shared".into()]);
            }
        }
        texts.extend([format!("output \"result\" {{\n{}\n}}", line(3, &names)), line(4, &names)]);
        texts.extend(self.refactorings.iter().cloned());
        let tidy = |text: &String| text.lines().filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]).collect();
        folders.insert(folder.into(), texts.iter().map(tidy).collect());
    }
}
