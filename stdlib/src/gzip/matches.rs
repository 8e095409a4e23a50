//! Finding repeats: hash chains with one byte of lazy matching.

const WINDOW: usize = 1 << 15;
const SHORTEST: usize = 4;
const LONGEST: usize = 258;
/// A match this long is taken without looking at the next byte.
const GOOD_ENOUGH_TO_TAKE: usize = 16;
const GOOD_ENOUGH_TO_STOP: usize = 128;
const MOST_CANDIDATES: usize = 128;
const FARTHEST_SHORT_MATCH: usize = 4096;
const HASH_BITS: u32 = 17;
const TOKENS_PER_BLOCK: usize = 1 << 14;

#[derive(Clone, Copy)]
pub(super) enum Token {
    Literal(u8),
    Repeat(Repeat),
}

#[derive(Clone, Copy)]
pub(super) struct Repeat {
    pub length: usize,
    pub distance: usize,
}

/// For each position, the nearest earlier one whose four bytes hash alike.
fn chains(data: &[u8]) -> Vec<Option<u32>> {
    // One more than the position, so that the table starts as zeroed memory.
    let mut latest = vec![0u32; 1 << HASH_BITS];
    let link = |(position, bytes): (usize, &[u8; SHORTEST])| {
        let hash = u32::from_be_bytes(*bytes).wrapping_mul(0x1e35_a7bd) >> (32 - HASH_BITS);
        std::mem::replace(&mut latest[hash as usize], position as u32 + 1).checked_sub(1)
    };
    data.array_windows().enumerate().map(link).collect()
}

fn best_repeat(data: &[u8], chains: &[Option<u32>], position: usize, earliest: usize) -> Option<Repeat> {
    let ahead = &data[position..data.len().min(position + LONGEST)];
    let earlier = |position: &usize| Some((*chains.get(*position)?)? as usize);
    let mut best: Option<Repeat> = None;
    for candidate in
        std::iter::successors(earlier(&position), earlier).take(MOST_CANDIDATES).take_while(|at| *at >= earliest)
    {
        let length = ahead.iter().zip(&data[candidate..]).take_while(|(a, b)| a == b).count();
        let distance = position - candidate;
        let to_beat = best.map_or(SHORTEST - usize::from(distance <= FARTHEST_SHORT_MATCH), |best| best.length);
        if length > to_beat {
            best = Some(Repeat { length, distance });
            if length >= GOOD_ENOUGH_TO_STOP {
                break;
            }
        }
    }
    best
}

/// Gives each block's tokens, with its plain bytes if it may still be stored as they are.
pub(super) fn for_each_block(data: &[u8], mut write: impl FnMut(&[Token], Option<&[u8]>)) {
    let chains = chains(data);
    // Terraform buffers two windows, and forgets the older one a little before the buffer runs out.
    let mut forgotten = 0;
    let mut search = |position: usize, wanted: bool| {
        if position + LONGEST + SHORTEST > forgotten + 2 * WINDOW && data.len() > forgotten + 2 * WINDOW {
            forgotten += WINDOW;
        }
        let earliest = position.saturating_sub(WINDOW).max(forgotten);
        (wanted.then(|| best_repeat(data, &chains, position, earliest)).flatten(), forgotten)
    };
    let (mut tokens, mut block_start, mut position) = (Vec::new(), 0, 0);
    let mut here: Option<Repeat> = None;
    while position < data.len() {
        let length = here.map_or(0, |repeat| repeat.length);
        let (next, forgotten) = search(position + 1, length < GOOD_ENOUGH_TO_TAKE);
        match here.filter(|_| next.is_none_or(|next| next.length <= length)) {
            Some(repeat) => {
                tokens.push(Token::Repeat(repeat));
                position += length;
                here = search(position, true).0;
            }
            None => {
                tokens.push(Token::Literal(data[position]));
                position += 1;
                here = next;
            }
        }
        if tokens.len() == TOKENS_PER_BLOCK || position == data.len() {
            write(&tokens, Some(&data[block_start..position]).filter(|_| block_start >= forgotten));
            tokens.clear();
            block_start = position;
        }
    }
}
