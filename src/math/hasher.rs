use super::DVec3;

/// A 64-bit hash that never changes between builds or platforms, because replays and records store it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hasher(u64);

impl Hasher {
    #[inline]
    pub fn word(&mut self, word: u64) {
        self.0 = scramble(self.0.wrapping_add(0x9e37_79b9_7f4a_7c15) ^ word);
    }

    pub fn number(&mut self, number: f64) {
        // Adding zero makes −0 and 0 the same.
        self.word((number + 0.0).to_bits());
    }

    pub fn vector(&mut self, vector: DVec3) {
        for number in vector.to_array() {
            self.number(number);
        }
    }

    pub fn text(&mut self, text: &str) {
        self.word(text.len() as u64);
        for byte in text.bytes() {
            self.word(byte.into());
        }
    }

    /// Hashes every field of a value, as postcard writes them.
    pub(crate) fn data(&mut self, value: &impl serde::Serialize) {
        let bytes = postcard::to_allocvec(value).expect("plain numbers always serialise");
        self.word(bytes.len() as u64);
        for byte in bytes {
            self.word(byte.into());
        }
    }

    pub fn finish(self) -> u64 {
        self.0
    }
}

/// SplitMix64's finaliser.
#[inline]
pub(super) fn scramble(mut x: u64) -> u64 {
    x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}
