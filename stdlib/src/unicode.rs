//! Characters and case as Terraform sees them.

use unicode_general_category::{GeneralCategory, get_general_category};
use unicode_segmentation::UnicodeSegmentation;

/// The characters that a reader would count. Terraform follows Unicode 15.0, where a virama does not yet join the
/// consonants around it.
pub(crate) fn graphemes(text: &str) -> impl Iterator<Item = &str> {
    text.graphemes(true).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let mut pairs = rest.chars().zip(rest.char_indices().skip(1));
            let end =
                pairs.find(|(before, (_, after))| is_conjunct(*before, *after)).map_or(rest.len(), |pair| pair.1.0);
            let (first, others) = rest.split_at(end);
            rest = others;
            (!first.is_empty()).then_some(first)
        })
    })
}

fn is_conjunct(before: char, after: char) -> bool {
    use GeneralCategory::{NonspacingMark, OtherLetter, SpacingMark};
    let is_thai_or_lao_vowel = matches!(after, '\u{e33}' | '\u{eb3}');
    get_general_category(after) == OtherLetter
        && !is_thai_or_lao_vowel
        && (before == '\u{200d}' || matches!(get_general_category(before), NonspacingMark | SpacingMark))
}

/// Case is mapped one character to one character, so `ß` stays as it is.
pub(crate) fn upper(character: char) -> char {
    let shifted = |by: u32| char::from_u32(u32::from(character) + by).unwrap_or(character);
    match character {
        '\u{1f80}'..='\u{1f87}' | '\u{1f90}'..='\u{1f97}' | '\u{1fa0}'..='\u{1fa7}' => shifted(8),
        '\u{1fb3}' | '\u{1fc3}' | '\u{1ff3}' => shifted(9),
        _ if character.to_uppercase().len() > 1 => character,
        _ => character.to_uppercase().next().unwrap_or(character),
    }
}

pub(crate) fn lower(character: char) -> char {
    character.to_lowercase().next().unwrap_or(character)
}

/// The form that starts a word, which differs from the capital for digraphs and for Georgian.
pub(crate) fn title(character: char) -> char {
    match character {
        'Ǆ'..='ǆ' => 'ǅ',
        'Ǉ'..='ǉ' => 'ǈ',
        'Ǌ'..='ǌ' => 'ǋ',
        'Ǳ'..='ǳ' => 'ǲ',
        '\u{10d0}'..='\u{10ff}' => character,
        _ => upper(character),
    }
}
