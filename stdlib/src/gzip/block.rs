//! Writing one DEFLATE block (RFC 1951) in the smallest of its three forms.

use super::Bits;
use super::huffman::Code;
use super::matches::Token;

const END_OF_BLOCK: usize = 256;
const HEADER_ORDER: [usize; 19] = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

/// A symbol, and the plain bits that follow its code.
#[derive(Clone, Copy)]
struct Symbol {
    number: usize,
    extra: usize,
    extra_bits: u32,
}

impl Symbol {
    fn plain(number: usize) -> Symbol {
        Symbol { number, extra: 0, extra_bits: 0 }
    }

    /// Lengths and distances fall in ranges that double after every `2^precision` symbols.
    fn ranged(first: usize, value: usize, precision: u32) -> Symbol {
        let extra_bits = value.max(1).ilog2().saturating_sub(precision);
        let number = first + ((extra_bits as usize) << precision) + (value >> extra_bits);
        Symbol { number, extra: value & ((1 << extra_bits) - 1), extra_bits }
    }

    fn write(self, bits: &mut Bits, code: &Code) {
        code.write(bits, self.number);
        bits.push(self.extra, self.extra_bits);
    }
}

fn symbols(token: &Token) -> (Symbol, Option<Symbol>) {
    match token {
        Token::Literal(byte) => (Symbol::plain(usize::from(*byte)), None),
        Token::Repeat(repeat) => {
            let length =
                if repeat.length == 258 { Symbol::plain(285) } else { Symbol::ranged(257, repeat.length - 3, 2) };
            (length, Some(Symbol::ranged(0, repeat.distance - 1, 1)))
        }
    }
}

/// How often each symbol occurs, up to the last that does, and the total of their extra bits.
fn tally(symbols: impl Iterator<Item = Symbol>) -> (Vec<usize>, usize) {
    let (mut counts, mut extra_bits) = (Vec::new(), 0);
    for symbol in symbols {
        counts.resize(counts.len().max(symbol.number + 1), 0);
        counts[symbol.number] += 1;
        extra_bits += symbol.extra_bits as usize;
    }
    (counts, extra_bits)
}

/// The lengths of a block's own codes, with runs shortened.
fn describe(lengths: &[u32]) -> Vec<Symbol> {
    let mut described = Vec::new();
    for run in lengths.chunk_by(|a, b| a == b) {
        let (length, mut left) = (Symbol::plain(run[0] as usize), run.len());
        if length.number != 0 {
            described.push(length);
            left -= 1;
        }
        while left >= 3 {
            let (number, least, extra_bits) = match (length.number, left) {
                (0, 11..) => (18, 11, 7),
                (0, _) => (17, 3, 3),
                _ => (16, 3, 2),
            };
            let extra = (left - least).min((1 << extra_bits) - 1);
            described.push(Symbol { number, extra, extra_bits });
            left -= least + extra;
        }
        described.extend(std::iter::repeat_n(length, left));
    }
    described
}

pub(super) fn write(bits: &mut Bits, tokens: &[Token], plain: Option<&[u8]>) {
    let body: Vec<_> = tokens.iter().map(symbols).chain([(Symbol::plain(END_OF_BLOCK), None)]).collect();
    let (literal_counts, length_bits) = tally(body.iter().map(|pair| pair.0));
    let (distance_counts, distance_bits) = tally(body.iter().filter_map(|pair| pair.1));
    let distance_counts = if distance_counts.is_empty() { vec![1] } else { distance_counts };
    let cost = |(literals, distances): &(Code, Code)| {
        3 + literals.cost(&literal_counts) + distances.cost(&distance_counts) + length_bits + distance_bits
    };

    let fixed_lengths =
        [(144, 8), (112, 9), (24, 7), (8, 8)].into_iter().flat_map(|(count, length)| vec![length; count]);
    let fixed = (Code::with_lengths(fixed_lengths.collect()), Code::with_lengths(vec![5; 30]));
    let own = (Code::for_counts(&literal_counts, 15), Code::for_counts(&distance_counts, 15));
    let header = describe(&[&own.0.lengths[..], &own.1.lengths].concat());
    let (mut header_counts, header_bits) = tally(header.iter().copied());
    header_counts.resize(HEADER_ORDER.len(), 0);
    let header_code = Code::for_counts(&header_counts, 7);
    let listed = HEADER_ORDER.iter().rposition(|symbol| header_counts[*symbol] > 0).map_or(4, |last| (last + 1).max(4));
    let own_cost = cost(&own) + 14 + 3 * listed + header_code.cost(&header_counts) + header_bits;

    let is_smallest = |plain: &&[u8]| plain.len() <= 0xffff && (plain.len() + 5) * 8 < own_cost.min(cost(&fixed));
    if let Some(plain) = plain.filter(is_smallest) {
        return bits.stored_block(plain, false);
    }
    let (literals, distances) = if own_cost < cost(&fixed) {
        bits.push(0b100, 3);
        bits.push(literal_counts.len() - 257, 5);
        bits.push(distance_counts.len() - 1, 5);
        bits.push(listed - 4, 4);
        HEADER_ORDER[..listed].iter().for_each(|symbol| bits.push(header_code.lengths[*symbol] as usize, 3));
        header.iter().for_each(|symbol| symbol.write(bits, &header_code));
        own
    } else {
        bits.push(0b010, 3);
        fixed
    };
    for (literal, distance) in body {
        literal.write(bits, &literals);
        distance.iter().for_each(|distance| distance.write(bits, &distances));
    }
}
