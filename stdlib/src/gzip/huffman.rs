//! Canonical Huffman codes of limited length.

use super::Bits;

pub(super) struct Code {
    pub lengths: Vec<u32>,
    words: Vec<u32>,
}

impl Code {
    pub fn with_lengths(lengths: Vec<u32>) -> Code {
        let (mut words, mut next) = (vec![0; lengths.len()], 0);
        for length in 1..=15 {
            for symbol in (0..lengths.len()).filter(|symbol| lengths[*symbol] == length) {
                words[symbol] = next;
                next += 1;
            }
            next <<= 1;
        }
        Code { lengths, words }
    }

    /// The best code, by package-merge. On a tie a package goes before a symbol, which decides among equal codes.
    pub fn for_counts(counts: &[usize], longest: usize) -> Code {
        let mut symbols: Vec<usize> = (0..counts.len()).filter(|symbol| counts[*symbol] > 0).collect();
        symbols.sort_by_key(|symbol| counts[*symbol]);
        // Each level lists weights, and whether each is that of a symbol.
        let mut levels: Vec<Vec<(usize, bool)>> = Vec::new();
        for _ in 0..longest.min(symbols.len().max(2) - 1) {
            let below = levels.last().map_or(&[][..], |level| level);
            let packages = below.chunks_exact(2).map(|pair| (pair[0].0 + pair[1].0, false));
            let mut level: Vec<_> = packages.chain(symbols.iter().map(|symbol| (counts[*symbol], true))).collect();
            level.sort();
            levels.push(level);
        }
        let (mut lengths, mut taken) = (vec![0; counts.len()], 2 * symbols.len().max(2) - 2);
        for level in levels.iter().rev() {
            let plain = level.iter().take(taken).filter(|(_, is_symbol)| *is_symbol).count();
            symbols[..plain].iter().for_each(|symbol| lengths[*symbol] += 1);
            taken = 2 * (taken - plain);
        }
        Code::with_lengths(lengths)
    }

    pub fn cost(&self, counts: &[usize]) -> usize {
        counts.iter().zip(&self.lengths).map(|(count, length)| count * *length as usize).sum()
    }

    pub fn write(&self, bits: &mut Bits, symbol: usize) {
        let length = self.lengths[symbol];
        bits.push((self.words[symbol].reverse_bits() >> (32 - length)) as usize, length);
    }
}
