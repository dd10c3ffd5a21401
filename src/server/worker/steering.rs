//! What a run's inputs say of who made them. It can only raise a doubt, so a doubtful run is flagged and not refused.

use std::collections::BTreeSet;

use sha2::{Digest as _, Sha256};
use tiltway::scene::TICK_RATE;
use tiltway::sim::Input;

use crate::online::Digest;

/// How many samples are kept of a run.
pub const MOST_SAMPLES: usize = 4;
const TICKS_A_SAMPLE: usize = 2 * TICK_RATE as usize;
/// Two players may well hold the same keys for two seconds. They will not change them in the same ticks this often.
const LEAST_CHANGES: usize = 6;
/// A swing is a move of one axis by at least half of a full push, the other way from the last.
const LEAST_SWING: f64 = 0.5;
/// Tapping one key 15 times a second gives this many.
const MOST_SWINGS_A_SECOND: usize = 30;

/// A hash of each two seconds that has much steering. The smallest are what a run is known by.
///
/// A copy with a new ending shares most of them with its original.
pub fn samples(stage: &Digest, inputs: &[Input]) -> BTreeSet<i64> {
    let mut samples = BTreeSet::new();
    for (number, stretch) in (0_u32..).zip(inputs.chunks(TICKS_A_SAMPLE)) {
        let changes = stretch.windows(2).filter(|pair| pair[0].stick() != pair[1].stick()).count();
        if changes >= LEAST_CHANGES {
            let hash = hash_sticks(stage, stretch).chain_update(number.to_le_bytes()).finalize();
            samples.insert(i64::from_le_bytes(hash[..8].try_into().expect("a hash has 32 bytes")));
        }
    }
    samples
}

/// Whether a run of which so many samples were seen before is taken for a copy.
pub fn is_copied(seen: usize, samples: usize) -> bool {
    seen > 0 && 2 * seen >= samples
}

/// The heading is left out, since it follows from the stick.
pub fn hash_sticks(stage: &Digest, inputs: &[Input]) -> Sha256 {
    let axes = inputs.iter().flat_map(|input| input.stick().to_array());
    let bytes: Vec<_> = axes.flat_map(|axis| (axis as f32).to_le_bytes()).collect();
    Sha256::new_with_prefix(stage.as_str()).chain_update(bytes)
}

/// The first second in which the stick swings to and fro faster than a hand can move it.
pub fn second_too_quick_for_a_hand(inputs: &[Input]) -> Option<usize> {
    let too_quick = |axis: usize| {
        let swings = swing_ticks(inputs.iter().map(|input| input.stick()[axis]));
        let is_within_a_second = |ticks: &&[usize]| ticks[MOST_SWINGS_A_SECOND] - ticks[0] < TICK_RATE as usize;
        Some(swings.windows(MOST_SWINGS_A_SECOND + 1).find(is_within_a_second)?[0] / TICK_RATE as usize)
    };
    [0, 1].into_iter().filter_map(too_quick).min()
}

fn swing_ticks(axis: impl Iterator<Item = f64>) -> Vec<usize> {
    let mut ticks = Vec::new();
    let mut direction = 1.0;
    let mut furthest = 0.0;
    for (tick, value) in axis.enumerate() {
        let onwards = (value - furthest) * direction;
        if onwards > 0.0 {
            furthest = value;
        } else if onwards <= -LEAST_SWING {
            ticks.push(tick);
            direction = -direction;
            furthest = value;
        }
    }
    ticks
}

#[cfg(test)]
mod tests {
    use tiltway::math::DVec2;

    use super::*;

    /// Forward is held, and the key for right goes down or up after every `ticks`.
    fn tapping(ticks: usize, length: usize) -> Vec<Input> {
        (0..length).map(|tick| Input::new(DVec2::new((tick / ticks % 2) as f64, 1.0), 0.0)).collect()
    }

    #[test]
    fn quick_tapping_passes_and_a_turbo_button_does_not() {
        assert_eq!(second_too_quick_for_a_hand(&tapping(4, 1200)), None);
        let turbo = [tapping(60, 360), tapping(3, 120)].concat();
        assert_eq!(second_too_quick_for_a_hand(&turbo), Some(3));
        let jitter = (0..600).map(|tick| Input::new(DVec2::new(0.1 * f64::from(tick % 2), 1.0), 0.0));
        assert_eq!(second_too_quick_for_a_hand(&Vec::from_iter(jitter)), None);
    }

    #[test]
    fn a_held_key_has_no_samples_and_a_new_ending_keeps_the_rest() {
        let stage = Digest::of_course(&[]);
        assert!(samples(&stage, &tapping(10_000, 1200)).is_empty());
        let original = samples(&stage, &tapping(20, 1200));
        let edited = samples(&stage, &[tapping(20, 1000), tapping(7, 150)].concat());
        assert_eq!((original.len(), original.intersection(&edited).count()), (5, 4));
    }
}
