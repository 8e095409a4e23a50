//! Random expressions, a third of them with mistakes of type.

use std::sync::LazyLock;

use crate::dice::Dice;
use crate::grammar::{Grammar, Names, Writer};

/// Declares the unknown and sensitive values that the expressions refer to.
pub static CONTEXT: LazyLock<String> = LazyLock::new(|| {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../testdata/expressions/context/main.tf");
    std::fs::read_to_string(path).expect("the checkout that this was built in is still there")
});

/// Their answers depend on the machine, the folder or the time; `type` is for the console alone.
const UNREPEATABLE: [&str; 6] = ["abspath", "bcrypt", "fileset", "pathexpand", "plantimestamp", "type"];

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    let mut grammar = Grammar::parse(include_str!("../grammars/expressions.txt"));
    for function in simulate_stdlib::functions().filter(|function| !UNREPEATABLE.contains(&function.name)) {
        for extra in 0..if function.variadic.is_some() { 3 } else { 1 } {
            let arguments = vec!["‹any›"; function.parameters.len() + extra].join(", ");
            grammar.add("any call", format!("{}({arguments})", function.name));
        }
    }
    grammar
});

pub fn expression(mut dice: Dice) -> String {
    let (makes_mistakes, depth) = (dice.percent(33), *dice.pick(&[1, 1, 2, 2, 2, 3]));
    Writer { grammar: &GRAMMAR, names: &Names::new(), dice, makes_mistakes }.write("expression", depth)
}
