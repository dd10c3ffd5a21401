//! Brings finished sounds to their levels.

pub(super) const MUSIC_RMS: f32 = 0.085;
/// A quieter piece is not raised all the way, so silence stays silent.
const QUIETEST_RMS: f32 = 1e-4;
const MUSIC_CEILING: f32 = 0.445;
/// Only the tips of the loudest hits pass this and are rounded off.
const MUSIC_KNEE: f32 = 0.33;

pub(super) fn peak(samples: &[[f32; 2]]) -> f32 {
    samples.as_flattened().iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

pub(super) fn energy(wave: &[f32]) -> f64 {
    let mut sum = 0.0;
    for &sample in wave {
        sum += (sample * sample) as f64;
    }
    sum
}

pub(super) fn rms(samples: &[[f32; 2]]) -> f32 {
    (energy(samples.as_flattened()) / (2 * samples.len()) as f64).sqrt() as f32
}

pub(super) fn mean(samples: &[[f32; 2]]) -> [f32; 2] {
    let mut left = 0.0;
    let mut right = 0.0;
    for frame in samples {
        left += frame[0] as f64;
        right += frame[1] as f64;
    }
    [left, right].map(|sum| (sum / samples.len() as f64) as f32)
}

pub(super) fn remove_offset(samples: &mut [[f32; 2]]) {
    let [left, right] = mean(samples);
    for frame in samples {
        *frame = [frame[0] - left, frame[1] - right];
    }
}

pub(super) fn set_peak(samples: &mut [[f32; 2]], target: f32) {
    let gain = target / peak(samples);
    for sample in samples.as_flattened_mut() {
        *sample *= gain;
    }
}

/// Gives every piece the same loudness and keeps it under the ceiling.
pub(super) fn master(samples: &mut [[f32; 2]]) {
    remove_offset(samples);
    let gain = MUSIC_RMS / rms(samples).max(QUIETEST_RMS);
    let headroom = MUSIC_CEILING - MUSIC_KNEE;
    for sample in samples.as_flattened_mut() {
        *sample *= gain;
        let excess = sample.abs() - MUSIC_KNEE;
        if excess > 0.0 {
            *sample = (MUSIC_KNEE + headroom * libm::tanhf(excess / headroom)).copysign(*sample);
        }
    }
}
