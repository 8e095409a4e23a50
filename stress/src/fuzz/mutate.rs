//! Small changes to an input. Most keep to its tokens, so that the result often gets past the parser.

use std::ops::Range;

use crate::dice::Dice;

/// With a space between them.
const TROUBLE: &str = "\" \\ \\u \\U0010ffff \\ud800 ${ %{ ~} } { [ ] ( ) , . ... [*] .* = => ? : :: - ! <<E\n <<-E\n \nE\n \n \r \t \0 \
    /* # é \u{301} \u{feff} \u{1b} 👍 % %[ * null true [] {} \"\" for in if dynamic content self each.key count.index module. data.";
const NUMBERS: &str = "0 1 -1 2 0.5 -0 255 256 65536 2147483648 4294967296 9223372036854775807 -9223372036854775808 \
    18446744073709551616 1e400 1e-400 null";

fn class(byte: u8) -> u8 {
    match byte {
        b'0'..=b'9' => b'0',
        b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.. => b'a',
        other => other,
    }
}

/// A run of letters, of digits, or of one other byte.
fn token(input: &[u8], dice: &mut Dice) -> Range<usize> {
    let at = dice.below(input.len());
    let Some(wanted) = input.get(at).copied().map(class) else { return 0..0 };
    let length = |bytes: &mut dyn Iterator<Item = &u8>| bytes.take_while(|byte| class(**byte) == wanted).count();
    at - length(&mut input[..at].iter().rev())..at + length(&mut input[at..].iter())
}

fn token_of(wanted: u8, input: &[u8], dice: &mut Dice) -> Range<usize> {
    let is_wanted = |range: &Range<usize>| input.get(range.start).copied().map(class) == Some(wanted);
    (0..40).map(|_| token(input, dice)).find(is_wanted).unwrap_or(0..0)
}

fn line(input: &[u8], dice: &mut Dice) -> Range<usize> {
    let at = dice.below(input.len());
    let start = input[..at].iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1);
    start..input[at..].iter().position(|byte| *byte == b'\n').map_or(input.len(), |end| at + end + 1)
}

/// What follows `=` or `:` on a line, if it is all there.
fn value(input: &[u8], dice: &mut Dice) -> Range<usize> {
    let within = |line: Range<usize>| {
        let text = input[line.clone()].trim_ascii_end();
        let text = text.strip_suffix(b",").unwrap_or(text);
        let start = text.iter().position(|byte| b"=:".contains(byte))? + 1;
        (!b"{[(".contains(text.last()?)).then_some(line.start + start..line.start + text.len())
    };
    (0..10).find_map(|_| within(line(input, dice))).unwrap_or(0..0)
}

/// `other` is an input of the same kind, to borrow from.
pub fn mutate(input: &mut Vec<u8>, other: &[u8], dice: &mut Dice) {
    let one_of = |list: &str, dice: &mut Dice| dice.pick(&list.split(' ').collect::<Vec<_>>()).as_bytes().to_vec();
    let at = dice.below(input.len() + 1);
    let (place, new) = match dice.below(16) {
        0 => (at..input.len().min(at + 1), vec![dice.roll() as u8]),
        1 => (at..input.len().min(at + 1), vec![dice.below(12) as u8]),
        2 => (at..at, one_of(TROUBLE, dice)),
        3 => (token(input, dice), one_of(TROUBLE, dice)),
        4 => (token(input, dice), Vec::new()),
        5 => (token(input, dice), other[token(other, dice)].to_vec()),
        6 => (token_of(b'a', input, dice), input[token_of(b'a', input, dice)].to_vec()),
        7 => (token_of(b'a', input, dice), other[token_of(b'a', other, dice)].to_vec()),
        8 | 9 => (token_of(b'0', input, dice), one_of(NUMBERS, dice)),
        10 => (line(input, dice), Vec::new()),
        11 => {
            let start = line(input, dice).start;
            (start..start, other[line(other, dice)].to_vec())
        }
        12 => (value(input, dice), other[value(other, dice)].to_vec()),
        13 => (
            value(input, dice),
            one_of("null [] {} \"\" true -1 [null] [[]] \"é\" {\"a\":null} uuid() sensitive(1)", dice),
        ),
        14 if dice.percent(20) => (at..input.len(), Vec::new()),
        _ => {
            let piece = &input[at..input.len().min(at + 1 + dice.below(8))];
            (at..at, piece.repeat(if dice.percent(5) { 3000 } else { 1 }))
        }
    };
    input.splice(place, new);
}
