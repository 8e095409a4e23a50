//! Which element of one sequence stands for which of another.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Positions before and after. One is missing for an element that is added or removed.
pub type Row = (Option<usize>, Option<usize>);

/// Past this many cells the exact table is too slow, and elements that repeat are not lined up.
const LARGEST_TABLE: usize = 1 << 22;

pub fn by_position(before: usize, after: usize) -> Vec<Row> {
    (0..before.max(after)).map(|at| ((at < before).then_some(at), (at < after).then_some(at))).collect()
}

/// The elements of `before`, each with its equal if there is one, and then the new elements.
pub fn as_sets<T: Hash + Eq>(before: &[T], after: &[T]) -> Vec<Row> {
    let mut places: FxHashMap<&T, VecDeque<usize>> = FxHashMap::default();
    after.iter().enumerate().for_each(|(at, element)| places.entry(element).or_default().push_back(at));
    let partner = |(at, element)| (Some(at), places.get_mut(element).and_then(VecDeque::pop_front));
    let kept: Vec<Row> = before.iter().enumerate().map(partner).collect();
    let mut added: Vec<usize> = places.into_values().flatten().collect();
    added.sort_unstable();
    kept.into_iter().chain(added.into_iter().map(|at| (None, Some(at)))).collect()
}

/// Keeps what is common in order. Between common elements, two that `can_edit` accepts share a row.
pub fn as_lists<T: Hash + Eq>(before: &[T], after: &[T], can_edit: impl Fn(&T) -> bool) -> Vec<Row> {
    let mut ids = FxHashMap::default();
    let mut identify = |element| {
        let next = ids.len();
        *ids.entry(element).or_insert(next)
    };
    let new: Vec<usize> = after.iter().map(&mut identify).collect();
    let old: Vec<usize> = before.iter().map(&mut identify).collect();
    let last_new = new.iter().max();
    let loses_elements = old.iter().any(|id| Some(id) > last_new);
    if old.len() == new.len() && loses_elements {
        return by_position(old.len(), new.len());
    }
    let (mut rows, mut from, mut to) = (Vec::new(), 0, 0);
    for anchor in common(&old, &new).into_iter().map(Some).chain([None]) {
        let is_before_anchor = |ids: &[usize], at: usize| ids.get(at).is_some_and(|id| Some(*id) != anchor);
        while is_before_anchor(&old, from) {
            let is_edited = is_before_anchor(&new, to) && can_edit(&before[from]) && can_edit(&after[to]);
            rows.push((Some(from), is_edited.then_some(to)));
            (from, to) = (from + 1, to + usize::from(is_edited));
        }
        while is_before_anchor(&new, to) {
            rows.push((None, Some(to)));
            to += 1;
        }
        rows.extend(anchor.map(|_| (Some(from), Some(to))));
        (from, to) = (from + 1, to + 1);
    }
    rows
}

/// A longest common subsequence.
fn common(old: &[usize], new: &[usize]) -> Vec<usize> {
    let tail = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    let ((old, suffix), new) = (old.split_at(old.len() - tail), &new[..new.len() - tail]);
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let ((prefix, old), new) = (old.split_at(head), &new[head..]);
    let is_small = old.len().saturating_mul(new.len()) <= LARGEST_TABLE;
    [prefix, &if is_small { common_exactly(old, new) } else { common_quickly(old, new) }, suffix].concat()
}

fn common_exactly(old: &[usize], new: &[usize]) -> Vec<usize> {
    let cell = |x: usize, y: usize| y * (old.len() + 1) + x;
    let mut lengths = vec![0_u32; cell(old.len(), new.len()) + 1];
    for (y, b) in new.iter().enumerate() {
        for (x, a) in old.iter().enumerate() {
            lengths[cell(x + 1, y + 1)] =
                if a == b { lengths[cell(x, y)] + 1 } else { lengths[cell(x, y + 1)].max(lengths[cell(x + 1, y)]) };
        }
    }
    let (mut found, mut x, mut y) = (Vec::new(), old.len(), new.len());
    while x > 0 && y > 0 {
        if old[x - 1] == new[y - 1] {
            found.push(old[x - 1]);
            (x, y) = (x - 1, y - 1);
        } else if lengths[cell(x - 1, y)] > lengths[cell(x, y - 1)] {
            x -= 1;
        } else {
            y -= 1;
        }
    }
    found.reverse();
    found
}

/// The longest run of `old` whose last places in `new` increase.
fn common_quickly(old: &[usize], new: &[usize]) -> Vec<usize> {
    let places: FxHashMap<usize, usize> = new.iter().enumerate().map(|(at, id)| (*id, at)).collect();
    // `ends` has the last place and the position in `old` of the best run of each length.
    let (mut ends, mut earlier) = (Vec::<(usize, usize)>::new(), vec![None; old.len()]);
    for (at, place) in old.iter().enumerate().filter_map(|(at, id)| Some((at, *places.get(id)?))) {
        let Err(length) = ends.binary_search_by_key(&place, |end| end.0) else { continue };
        earlier[at] = length.checked_sub(1).map(|last| ends[last].1);
        if length == ends.len() { ends.push((place, at)) } else { ends[length] = (place, at) }
    }
    let positions = std::iter::successors(ends.pop().map(|end| end.1), |at| earlier[*at]);
    let mut found: Vec<usize> = positions.map(|at| old[at]).collect();
    found.reverse();
    found
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn is_subsequence(part: &[usize], whole: &[usize]) -> bool {
        let mut rest = whole.iter();
        part.iter().all(|id| rest.any(|other| other == id))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn every_element_gets_one_row_in_order(
            old in prop::collection::vec(0..8_usize, 0..24),
            new in prop::collection::vec(0..8_usize, 0..24),
        ) {
            let rows = as_lists(&old, &new, |id| id % 2 == 0);
            prop_assert!(rows.iter().filter_map(|row| row.0).eq(0..old.len()));
            prop_assert!(rows.iter().filter_map(|row| row.1).eq(0..new.len()));
            let quick = common_quickly(&old, &new);
            prop_assert!(is_subsequence(&quick, &old) && is_subsequence(&quick, &new));
        }
    }

    #[test]
    fn long_lists_are_lined_up_too() {
        let (old, new): (Vec<_>, Vec<_>) = ((0..50_000).collect(), (1..50_002).collect());
        let rows = as_lists(&old, &new, |_| false);
        assert_eq!(rows.iter().filter(|(from, to)| from.is_some() && to.is_some()).count(), 49_999);
    }
}
