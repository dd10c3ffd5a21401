//! The two ways a pitched note is made: ringing partials, and a wavetable.

use super::signal::{RATE, decay_per_frame, fade_ends, frames, sine};
use std::f32::consts::TAU;

/// Partials above this are left out, so nothing aliases.
const HIGHEST_HERTZ: f32 = 15_000.0;
const TABLE_BITS: u32 = 11;
const TABLE_LENGTH: usize = 1 << TABLE_BITS;
const VIBRATO_HERTZ: f32 = 5.3;
/// Vibrato grows over this long, so that short notes are steady.
const VIBRATO_ONSET_SECONDS: f32 = 0.4;
const FRAMES_PER_PITCH_UPDATE: usize = 64;

/// A multiple of the note's frequency, its strength, and the seconds in which it falls to 1/e.
pub(super) type Partial = (f32, f32, f32);

/// Something struck or plucked, which rings on for `release` seconds after the note ends.
pub(super) fn struck(partials: &[Partial], release: f32, hertz: f32, seconds: f32) -> Vec<f32> {
    let mut wave = vec![0.0; frames(seconds + release)];
    for &(ratio, strength, decay) in partials.iter().filter(|(ratio, ..)| ratio * hertz < HIGHEST_HERTZ) {
        // The y of a vector that turns and shrinks is a decaying sine. It costs four multiplications a frame.
        let (sin, cos) = libm::sincosf(TAU * ratio * hertz / RATE);
        let shrink = decay_per_frame(decay);
        let sin = sin * shrink;
        let cos = cos * shrink;
        let mut x = strength;
        let mut y = 0.0;
        let audible = frames(decay * 8.0).min(wave.len());
        for sample in &mut wave[..audible] {
            *sample += y;
            (x, y) = (x * cos - y * sin, x * sin + y * cos);
        }
    }
    fade_ends(&mut wave, 0.002, release);
    wave
}

/// Something blown or bowed, which holds its level.
pub(super) struct Sustained {
    pub harmonics: &'static [f32],
    pub attack: f32,
    pub release: f32,
    /// Depth, as a fraction of the frequency.
    pub vibrato: f32,
    /// The strength of a slightly sharp second voice.
    pub chorus: f32,
}

impl Sustained {
    pub fn play(&self, hertz: f32, seconds: f32) -> Vec<f32> {
        let table = self.table(hertz);
        let mut wave = vec![0.0; frames(seconds + self.release)];
        let mut phase = 0u32;
        let mut chorus_phase = 0u32;
        for (index, block) in wave.chunks_mut(FRAMES_PER_PITCH_UPDATE).enumerate() {
            let time = (index * FRAMES_PER_PITCH_UPDATE) as f32 / RATE;
            let bend = self.vibrato * (time / VIBRATO_ONSET_SECONDS).min(1.0) * sine(time * VIBRATO_HERTZ);
            let step = hertz / RATE * u32::MAX as f32;
            let chorus_step = (step * (1.004 - bend)) as u32;
            let step = (step * (1.0 + bend)) as u32;
            for sample in block {
                *sample = look_up(&table, phase) + self.chorus * look_up(&table, chorus_phase);
                phase = phase.wrapping_add(step);
                chorus_phase = chorus_phase.wrapping_add(chorus_step);
            }
        }
        fade_ends(&mut wave, self.attack, self.release);
        wave
    }

    /// One cycle, with its first sample again at the end for interpolation.
    fn table(&self, hertz: f32) -> [f32; TABLE_LENGTH + 1] {
        let mut table = [0.0; TABLE_LENGTH + 1];
        for (index, strength) in self.harmonics.iter().take((HIGHEST_HERTZ / hertz) as usize).enumerate() {
            for (place, sample) in table.iter_mut().enumerate() {
                *sample += strength * sine((place * (index + 1)) as f32 / TABLE_LENGTH as f32);
            }
        }
        table
    }
}

#[inline(always)]
fn look_up(table: &[f32; TABLE_LENGTH + 1], phase: u32) -> f32 {
    let index = (phase >> (32 - TABLE_BITS)) as usize;
    let fraction = (phase << TABLE_BITS) as f32 * (1.0 / u32::MAX as f32);
    table[index] + fraction * (table[index + 1] - table[index])
}
