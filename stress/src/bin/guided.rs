//! The fuzz targets under libFuzzer, which keeps each input that reaches new code.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use simulate_stress::guided;

fuzz_target!(|entry: &[u8]| guided::run(entry));

fuzz_mutator!(|buffer: &mut [u8], length: usize, most: usize, seed: u32| {
    let Some(mut mutant) = guided::mutate(&buffer[..length], seed) else { return fuzzer_mutate(buffer, length, most) };
    mutant.truncate(most);
    buffer[..mutant.len()].copy_from_slice(&mutant);
    mutant.len()
});
