//! The smallest parts of synthesis: units, noise, a filter and panning.

use std::f32::consts::{FRAC_PI_4, PI, TAU};

pub(super) const RATE: f32 = super::SAMPLE_RATE as f32;

pub(super) fn frames(seconds: f32) -> usize {
    (seconds * RATE + 0.5) as usize
}

/// The frequency of a MIDI key, where 69 is A4.
pub(super) fn hertz(key: i32) -> f32 {
    440.0 * libm::exp2f((key - 69) as f32 / 12.0)
}

pub(super) fn gain_of_decibels(decibels: f32) -> f32 {
    libm::powf(10.0, decibels / 20.0)
}

/// The sine of an angle in whole turns.
pub(super) fn sine(turns: f32) -> f32 {
    libm::sinf(TAU * (turns - turns.floor()))
}

/// The factor for each frame that shrinks a level to 1/e in `seconds`.
pub(super) fn decay_per_frame(seconds: f32) -> f32 {
    libm::expf(-1.0 / (seconds * RATE))
}

/// Left and right gains of equal power, for a position from -1 (left) to 1 (right).
pub(super) fn pan_gains(pan: f32) -> [f32; 2] {
    let angle = (pan + 1.0) * FRAC_PI_4;
    [libm::cosf(angle), libm::sinf(angle)]
}

/// Ramps the start up from zero and the end down to zero, so that neither clicks.
pub(super) fn fade_ends(wave: &mut [f32], in_seconds: f32, out_seconds: f32) {
    let rise = frames(in_seconds);
    let fall = frames(out_seconds);
    for (index, sample) in wave.iter_mut().take(rise).enumerate() {
        *sample *= index as f32 / rise as f32;
    }
    for (index, sample) in wave.iter_mut().rev().take(fall).enumerate() {
        let left = index as f32 / fall as f32;
        *sample *= left * left;
    }
}

/// White noise that is the same on every run.
pub(super) struct Noise(u32);

impl Noise {
    pub fn new(seed: u32) -> Self {
        Self(seed.wrapping_mul(0x9E37_79B9) | 1)
    }

    /// A value from -1 to 1.
    pub fn sample(&mut self) -> f32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        self.0 as i32 as f32 / i32::MAX as f32
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * 0.5 * (self.sample() + 1.0)
    }
}

/// Two state-variable band-pass stages, which stay stable while their centre moves.
/// One stage alone lets through enough treble to make every rumble hiss.
#[derive(Default)]
pub(super) struct BandPass {
    stages: [[f32; 2]; 2],
}

impl BandPass {
    /// White noise comes out with about the same power whatever the centre and `sharpness` (the Q).
    pub fn filter(&mut self, input: f32, centre: f32, sharpness: f32) -> f32 {
        let warp = libm::tanf(PI * centre / RATE);
        let scale = 1.0 / (1.0 + warp * (warp + 1.0 / sharpness));
        let mut signal = input;
        for [band_state, low_state] in &mut self.stages {
            let band = scale * (*band_state + warp * (signal - *low_state));
            *low_state += 2.0 * warp * band;
            *band_state = 2.0 * band - *band_state;
            signal = band / sharpness;
        }
        signal * (sharpness / warp).sqrt()
    }
}
