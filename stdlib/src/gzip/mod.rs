//! gzip with exactly Terraform's bytes.
//!
//! DEFLATE leaves many choices to the compressor, and no crate makes the same ones as Go's library does. Any other
//! valid output would show as a change to `user_data` that Terraform does not plan.

mod block;
mod huffman;
mod matches;

/// Least significant bit first.
#[derive(Default)]
struct Bits {
    bytes: Vec<u8>,
    free_in_last: u32,
}

impl Bits {
    fn push(&mut self, value: usize, count: u32) {
        for bit in 0..count {
            if self.free_in_last == 0 {
                self.bytes.push(0);
                self.free_in_last = 8;
            }
            let last = self.bytes.len() - 1;
            self.bytes[last] |= ((value >> bit & 1) as u8) << (8 - self.free_in_last);
            self.free_in_last -= 1;
        }
    }

    fn stored_block(&mut self, data: &[u8], is_final: bool) {
        self.push(is_final.into(), 3);
        self.free_in_last = 0;
        let length = data.len() as u16;
        self.bytes.extend([&length.to_le_bytes(), &(!length).to_le_bytes(), data].concat());
    }
}

/// Terraform's own functions flush the stream before they close it, and providers do not.
pub fn compress(data: &[u8], is_flushed: bool) -> Vec<u8> {
    let mut bits = Bits { bytes: vec![0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff], free_in_last: 0 };
    matches::for_each_block(data, |tokens, plain| block::write(&mut bits, tokens, plain));
    // Flushing and closing each leave an empty block.
    if is_flushed {
        bits.stored_block(&[], false);
    }
    bits.stored_block(&[], true);
    [&bits.bytes[..], &crc32fast::hash(data).to_le_bytes(), &(data.len() as u32).to_le_bytes()].concat()
}
