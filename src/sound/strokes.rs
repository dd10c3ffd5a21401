//! Unpitched and sliding sounds, from which drums, effects and loops are layered.

use super::signal::{BandPass, Noise, RATE, decay_per_frame, fade_ends, frames, sine};

/// How a stroke's level moves over its length.
#[derive(Clone, Copy)]
pub(super) enum Envelope {
    /// Loud at once, then dying away.
    Hit,
    /// Rising and falling.
    Swell,
}

/// A tone that slides between two frequencies.
pub(super) fn glide(envelope: Envelope, seconds: f32, from: f32, to: f32) -> Vec<f32> {
    warble(envelope, seconds, [from, to], 0.0, 0.0)
}

/// A sliding tone that wavers `rate` times a second, by a fraction `depth` of its frequency.
pub(super) fn warble(envelope: Envelope, seconds: f32, hertz: [f32; 2], rate: f32, depth: f32) -> Vec<f32> {
    let mut phase = 0.0;
    sweep(envelope, seconds, hertz, |time, hertz| {
        phase = (phase + hertz * (1.0 + depth * sine(time * rate)) / RATE).fract();
        0.9 * sine(phase) + 0.18 * sine(2.0 * phase) + 0.07 * sine(3.0 * phase)
    })
}

/// A band of noise whose centre slides between two frequencies.
pub(super) fn hiss(envelope: Envelope, seconds: f32, from: f32, to: f32, sharpness: f32) -> Vec<f32> {
    let mut noise = Noise::new(from.to_bits());
    let mut band = BandPass::default();
    sweep(envelope, seconds, [from, to], |_, centre| 0.5 * band.filter(noise.sample(), centre, sharpness))
}

/// Adds `wave` to `mix` from `seconds` on, lengthening `mix` to hold it.
pub(super) fn layer(mix: &mut Vec<f32>, seconds: f32, gain: f32, wave: &[f32]) {
    let start = frames(seconds);
    mix.resize(mix.len().max(start + wave.len()), 0.0);
    for (sum, sample) in mix[start..].iter_mut().zip(wave) {
        *sum += gain * sample;
    }
}

/// Mixes waves, each given with its start in seconds and its gain.
pub(super) fn layers(parts: impl IntoIterator<Item = (f32, f32, Vec<f32>)>) -> Vec<f32> {
    let mut mix = Vec::new();
    for (seconds, gain, wave) in parts {
        layer(&mut mix, seconds, gain, &wave);
    }
    mix
}

/// Calls `source` with each frame's time and sliding frequency, and applies the envelope to what it gives.
fn sweep(envelope: Envelope, seconds: f32, [from, to]: [f32; 2], mut source: impl FnMut(f32, f32) -> f32) -> Vec<f32> {
    let length = frames(seconds);
    let slide = libm::powf(to / from, 1.0 / length as f32);
    let shrink = match envelope {
        Envelope::Hit => decay_per_frame(seconds / 4.0),
        Envelope::Swell => 1.0,
    };
    let mut hertz = from;
    let mut level = 1.0;
    let mut wave = vec![0.0; length];
    for (index, sample) in wave.iter_mut().enumerate() {
        *sample = level * source(index as f32 / RATE, hertz);
        hertz *= slide;
        level *= shrink;
    }
    match envelope {
        Envelope::Hit => fade_ends(&mut wave, 0.001, seconds * 0.3),
        Envelope::Swell => fade_ends(&mut wave, seconds * 0.3, seconds * 0.6),
    }
    wave
}
