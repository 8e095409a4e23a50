//! Changes a provider pack behind its compression and its checksum, which would stop nearly any change to the file.

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec;

use crate::dice::Dice;

/// `change` gets one record, or now and then the whole file.
pub fn tamper(pack: &mut Vec<u8>, dice: &mut Dice, mut change: impl FnMut(&mut Vec<u8>, &mut Dice)) {
    pack.truncate(pack.len().saturating_sub(4));
    if dice.percent(10) || change_record(pack, dice, &mut change).is_none() {
        change(pack, dice);
    }
    let checksum = miniz_oxide::mz_adler32_oxide(1, pack);
    pack.extend(checksum.to_le_bytes());
}

fn change_record(pack: &mut Vec<u8>, dice: &mut Dice, mut change: impl FnMut(&mut Vec<u8>, &mut Dice)) -> Option<()> {
    let mut at = pack.iter().position(|byte| *byte == b'\n')? + 2;
    for _source_and_version in 0..2 {
        at += number(pack, &mut at)?;
    }
    let (entries, key_bytes) = (number(pack, &mut at)?, number(pack, &mut at)?);
    let records = at + entries * 8 + key_bytes;
    let end_field = |entry: usize| at + entry * 8 + 4..at + entry * 8 + 8;
    let end_of = |pack: &[u8], entry| Some(u32::from_le_bytes(pack.get(end_field(entry))?.try_into().ok()?) as usize);
    let entry = dice.below(entries);
    let place =
        records + entry.checked_sub(1).map_or(Some(0), |before| end_of(pack, before))?..records + end_of(pack, entry)?;
    let mut record = decompress_to_vec(pack.get(place.clone())?).ok()?;
    change(&mut record, dice);
    let record = compress_to_vec(&record, 1);
    for later in entry..entries {
        let end = (end_of(pack, later)? + record.len()).wrapping_sub(place.len()) as u32;
        pack[end_field(later)].copy_from_slice(&end.to_le_bytes());
    }
    pack.splice(place, record);
    Some(())
}

/// A number of the header: seven bits to a byte, lowest first.
fn number(pack: &[u8], at: &mut usize) -> Option<usize> {
    let bytes = pack.get(*at..)?;
    let length = bytes.iter().take(3).position(|byte| *byte < 0x80)? + 1;
    *at += length;
    Some(bytes[..length].iter().rev().fold(0, |all, byte| all << 7 | usize::from(byte & 0x7f)))
}
