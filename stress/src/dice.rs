//! Random choices that a seed fixes for good, so that a case can be named by its number.

use std::hash::{DefaultHasher, Hash, Hasher};

#[derive(Clone)]
pub struct Dice(u64);

impl Dice {
    pub fn new(seed: impl Hash) -> Dice {
        let mut hasher = DefaultHasher::new();
        seed.hash(&mut hasher);
        Dice(hasher.finish())
    }

    pub fn roll(&mut self) -> u64 {
        *self = Dice::new(self.0);
        self.0
    }

    /// Dice of their own, whose use leaves these alone.
    pub fn fork(&mut self) -> Dice {
        Dice(!self.roll())
    }

    /// Less than `bound`, or 0.
    pub fn below(&mut self, bound: usize) -> usize {
        (self.roll() % bound.max(1) as u64) as usize
    }

    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.below(choices.len())]
    }
}
