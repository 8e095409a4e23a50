//! Generated inputs for simulate. `docs/robustness.md` describes the commands.

mod checkout;
mod compare;
mod dice;
mod expression;
mod fuzz;
mod grammar;
mod laws;
mod limits;
mod module;
mod oracle;
mod program;
mod symbols;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use clap::Parser;
pub use fuzz::guided;

#[derive(Parser)]
enum Command {
    /// Put generated cases to Terraform and to simulate, and list those whose answers differ
    Compare(compare::Arguments),
    /// Put generated edits to a real provider and to simulate, and list those whose plans differ
    Oracle(oracle::Arguments),
    /// Compare simulate again with the answers that a run of the oracle has recorded
    Replay(oracle::record::Arguments),
    /// Check what must hold of all expressions and modules
    Laws(laws::Arguments),
    /// Hide values from generated plans, and check that no edit is lost or invented
    Symbols(symbols::Arguments),
    /// Check the same of the root modules in a git checkout, which is left alone
    Checkout(checkout::Arguments),
    /// Pass each stated limit, with 1 GB of memory, and time the refusal
    Limits(limits::Arguments),
    /// Look for input that makes simulate panic, hang or crash
    Fuzz(fuzz::Arguments),
    /// Write the inputs that guided fuzzing starts from
    Corpus,
    /// Write the module of an input that guided fuzzing has kept
    Unpack { entry: PathBuf },
}

pub fn run_command_line() -> ExitCode {
    if env::var_os(program::BE_SIMULATE).is_some() {
        return simulate::run_command_line();
    }
    let (command, output) = (Command::parse(), Path::new("target/stress"));
    let outcome = fs::create_dir_all(output).and_then(|()| match command {
        Command::Compare(arguments) => compare::run(arguments, output),
        Command::Oracle(arguments) => oracle::run(&arguments, output),
        Command::Replay(arguments) => oracle::record::replay(&arguments, output),
        Command::Laws(arguments) => Ok(laws::run(&arguments)),
        Command::Symbols(arguments) => Ok(symbols::run(&arguments)),
        Command::Checkout(arguments) => checkout::run(&arguments),
        Command::Limits(arguments) => limits::run(arguments),
        Command::Fuzz(arguments) => fuzz::run(&arguments, output),
        Command::Corpus => guided::write_corpus(&output.join("corpus")).map(|()| true),
        Command::Unpack { entry } => guided::write_module(&entry, &output.join("unpacked")).map(|()| true),
    });
    match outcome {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
