//! Inputs as libFuzzer keeps them. An entry is a line with the number of a starting input, and then its changed file.

use std::path::Path;
use std::{fs, io};

use clap::ValueEnum;

use super::targets::{Input, Target};
use crate::dice::Dice;
use crate::program::write_files;

thread_local!(static STARTS: Vec<(Target, Input)> = starts().expect("testdata can be read"));

fn starts() -> io::Result<Vec<(Target, Input)>> {
    let mut starts = Vec::new();
    // Coverage is not seen in another process.
    for target in Target::value_variants().iter().filter(|target| !target.runs_the_program()) {
        starts.extend(target.inputs()?.into_iter().map(|input| (*target, input)));
    }
    Ok(starts)
}

fn pack(number: usize, contents: &[u8]) -> Vec<u8> {
    [format!("{number}\n").as_bytes(), contents].concat()
}

fn unpack(entry: &[u8]) -> Option<(usize, Target, Input)> {
    let (line, contents) = entry.split_at(entry.iter().position(|byte| *byte == b'\n')? + 1);
    let number = str::from_utf8(line).ok()?.trim_end().parse().ok()?;
    let (target, start) = STARTS.with(|starts| starts.get::<usize>(number).cloned())?;
    Some((number, target, Input { contents: contents.into(), ..start }))
}

/// Panics on a fault.
pub fn run(entry: &[u8]) {
    if let Some((_, target, input)) = unpack(entry) {
        target.run(&input).expect("nothing is read from disk");
    }
}

/// `None` leaves the change to libFuzzer, which is better at single bytes.
pub fn mutate(entry: &[u8], seed: u32) -> Option<Vec<u8>> {
    let dice = &mut Dice::new(seed);
    let (number, target, mut input) = unpack(entry).filter(|_| dice.percent(80))?;
    STARTS.with(|starts| {
        let alike =
            starts.partition_point(|(other, _)| *other < target)..starts.partition_point(|(other, _)| *other <= target);
        super::change(target, &mut input.contents, &dice.pick(&starts[alike]).1.contents, dice);
    });
    Some(pack(number, &input.contents))
}

pub(crate) fn write_corpus(folder: &Path) -> io::Result<()> {
    let entry = |(number, (_, input)): (usize, (Target, Input))| (number.to_string(), pack(number, &input.contents));
    write_files(folder, &starts()?.into_iter().enumerate().map(entry).collect())
}

/// Writes the module of an entry, and names the file that was changed.
pub(crate) fn write_module(entry: &Path, folder: &Path) -> io::Result<()> {
    let (_, target, input) = unpack(&fs::read(entry)?).ok_or(io::Error::other("not an entry of the corpus"))?;
    println!("{target:?}: {}", folder.join(&input.name).display());
    write_files(folder, &input.files())
}
