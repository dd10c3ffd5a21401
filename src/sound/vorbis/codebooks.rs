//! Counts what the codebooks of a Vorbis file come to, before any is built. A few bytes can ask for terabytes.

/// The packet's type, and the word `vorbis`.
const HEADER_BITS: usize = 7 * 8;
/// Those of the usual encoder have at most 8 dimensions, and fewer than 500,000 numbers in all.
const MAX_DIMENSIONS: u32 = 64;
const MAX_NUMBERS: u64 = 4_000_000;
const LONGEST_CODEWORD: u32 = 32;

/// Reads numbers whose lowest bit comes first.
struct Bits<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl Bits<'_> {
    fn read(&mut self, count: u32) -> Option<u32> {
        let mut number = 0;
        for place in 0..count {
            let byte = self.bytes.get(self.position / 8)?;
            number |= u32::from(byte >> (self.position % 8) & 1) << place;
            self.position += 1;
        }
        Some(number)
    }

    fn flag(&mut self) -> Option<bool> {
        Some(self.read(1)? == 1)
    }

    fn skip(&mut self, count: u32) {
        self.position += count as usize;
    }
}

/// Whether the codebooks of a setup header are all there, and small enough.
pub(super) fn are_within_limits(setup: &[u8]) -> bool {
    skip_codebooks(&mut Bits { bytes: setup, position: HEADER_BITS }).is_some()
}

fn skip_codebooks(bits: &mut Bits) -> Option<()> {
    let mut numbers = 0;
    for _ in 0..=bits.read(8)? {
        let _sync_pattern = bits.read(24)?;
        let dimensions = bits.read(16)?;
        let entries = bits.read(24)?;
        numbers += u64::from(entries) * u64::from(dimensions);
        if !(1..=MAX_DIMENSIONS).contains(&dimensions) || numbers > MAX_NUMBERS {
            return None;
        }
        if bits.flag()? {
            skip_ordered_lengths(bits, entries)?;
        } else {
            skip_listed_lengths(bits, entries)?;
        }
        skip_lookup_table(bits, entries, dimensions)?;
    }
    Some(())
}

fn skip_ordered_lengths(bits: &mut Bits, entries: u32) -> Option<()> {
    let mut left = entries;
    let mut length = bits.read(5)? + 1;
    while left > 0 {
        if length > LONGEST_CODEWORD {
            return None;
        }
        left = left.checked_sub(bits.read(left.ilog2() + 1)?)?;
        length += 1;
    }
    Some(())
}

fn skip_listed_lengths(bits: &mut Bits, entries: u32) -> Option<()> {
    let is_sparse = bits.flag()?;
    for _ in 0..entries {
        if !is_sparse || bits.flag()? {
            bits.read(5)?;
        }
    }
    Some(())
}

fn skip_lookup_table(bits: &mut Bits, entries: u32, dimensions: u32) -> Option<()> {
    let fits = |side: &u32| side.checked_pow(dimensions).is_some_and(|lattice| lattice <= entries);
    let values = match bits.read(4)? {
        0 => return Some(()),
        1 => (1..).take_while(fits).last()?,
        2 => entries * dimensions,
        _ => return None,
    };
    let _least_value = bits.read(32)?;
    let _step = bits.read(32)?;
    let value_bits = bits.read(4)? + 1;
    let _is_sequence = bits.flag()?;
    bits.skip(values * value_bits);
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A setup header with one codebook of 1-bit codewords, whose lengths are ordered.
    fn setup(dimensions: u16, entries: u32) -> Vec<u8> {
        let lengths = u64::from(entries) << 6 | 1;
        let sizes = [&dimensions.to_le_bytes()[..], &entries.to_le_bytes()[..3]].concat();
        [&b"\x05vorbis\0BCV"[..], &sizes, &lengths.to_le_bytes()].concat()
    }

    #[test]
    fn a_few_bytes_cannot_ask_for_a_huge_codebook() {
        assert!(are_within_limits(&setup(8, 2)));
        assert!(!are_within_limits(&setup(8, 600_000)));
        assert!(!are_within_limits(&setup(u16::MAX, 2)));
        assert!(!are_within_limits(&setup(0, 2)));
        assert!(!are_within_limits(&setup(8, 2)[..15]));
    }
}
