//! Continuous sounds, whose volume and playback rate the game sets from speed.

use super::mixer::add_wrapped;
use super::signal::{BandPass, Noise, frames, sine};
use super::strokes::Envelope::{Hit, Swell};
use super::strokes::{glide, hiss};
use super::{Samples, level};

const SECONDS: f32 = 2.0;
/// Long enough for the sharpest filter to forget that it started from silence.
const SETTLING_SECONDS: f32 = 0.3;

/// A sound that repeats without a seam.
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Loop {
    Roll,
    RollIce,
    RollSticky,
    RollSand,
    Conveyor,
    Wind,
    /// A moving platform.
    Motor,
    /// A gravity floor or volume.
    Hum,
    /// A magnet that the ball is near.
    Magnet,
}

impl Loop {
    /// Every loop, in the order declared.
    pub const ALL: &[Loop] = &[
        Self::Roll,
        Self::RollIce,
        Self::RollSticky,
        Self::RollSand,
        Self::Conveyor,
        Self::Wind,
        Self::Motor,
        Self::Hum,
        Self::Magnet,
    ];

    /// One turn of the loop, at its loudest.
    pub fn render(self) -> Samples {
        let mut ring = Ring { samples: vec![[0.0; 2]; frames(SECONDS)], noise: Noise::new(self as u32 + 1) };
        match self {
            Self::Roll => {
                ring.band(1.0, 150.0, 1.2, Waver(8, 0.08));
                ring.band(0.5, 430.0, 4.0, Waver(8, 0.04));
                ring.band(0.14, 1200.0, 1.2, STEADY);
                ring.hits(8, 0.0, 0.7, |_| glide(Hit, 0.06, 190.0, 130.0));
            }
            Self::RollIce => {
                ring.band(0.6, 4200.0, 1.5, Waver(2, 0.12));
                ring.band(0.45, 2100.0, 22.0, Waver(3, 0.02));
                ring.band(0.35, 320.0, 2.0, STEADY);
                ring.hits(11, 1.0, 0.35, |pitch| glide(Hit, 0.09, 3400.0 * pitch, 3300.0 * pitch));
            }
            Self::RollSticky => {
                ring.band(0.3, 130.0, 1.5, Waver(6, 0.2));
                ring.hits(12, 0.5, 1.4, |pitch| hiss(Swell, 0.13, 350.0 * pitch, 1400.0 * pitch, 6.0));
                ring.hits(19, 1.0, 0.6, |pitch| glide(Hit, 0.05, 220.0 * pitch, 560.0 * pitch));
            }
            Self::RollSand => {
                ring.band(0.5, 1700.0, 0.5, Waver(6, 0.15));
                ring.band(0.35, 210.0, 0.8, STEADY);
                ring.hits(180, 1.0, 1.2, |pitch| hiss(Hit, 0.012, 3000.0 * pitch, 2400.0 * pitch, 1.0));
            }
            Self::Conveyor => {
                ring.drone(0.3, 72.0, &[1.0, 0.6, 0.3, 0.2], STEADY);
                ring.band(0.2, 600.0, 1.0, Waver(4, 0.1));
                ring.hits(16, 0.0, 1.2, |pitch| hiss(Hit, 0.05, 1200.0 + 200.0 * pitch, 900.0, 4.0));
                ring.hits(4, 0.0, 0.6, |_| glide(Hit, 0.09, 240.0, 150.0));
            }
            Self::Wind => {
                ring.band(1.0, 480.0, 1.2, Waver(1, 0.25));
                ring.band(0.5, 950.0, 9.0, Waver(1, 0.14));
                ring.band(0.2, 2400.0, 0.8, Waver(3, 0.15));
            }
            Self::Motor => {
                ring.drone(1.0, 98.0, &[0.8, 0.7, 0.35, 0.4, 0.15, 0.2, 0.08, 0.1], Waver(28, 0.25));
                ring.drone(0.08, 882.0, &[1.0, 0.3], Waver(4, 0.3));
                ring.band(0.2, 1500.0, 2.0, Waver(28, 0.1));
            }
            Self::Magnet => {
                ring.drone(1.0, 120.0, &[1.0, 0.2, 0.7, 0.15, 0.5, 0.1, 0.35, 0.1, 0.25], Waver(14, 0.45));
                ring.drone(0.25, 483.0, &[1.0, 0.3], Waver(14, 0.8));
            }
            Self::Hum => {
                ring.drone(1.0, 110.0, &[1.0, 0.5, 0.3], Waver(6, 0.2));
                ring.drone(0.4, 111.0, &[1.0, 0.6, 0.5, 0.3], STEADY);
                ring.drone(0.12, 660.0, &[1.0, 0.4], Waver(3, 0.9));
            }
        }
        level::remove_offset(&mut ring.samples);
        // A steady tone sounds much louder than noise of the same peak.
        level::set_peak(
            &mut ring.samples,
            if matches!(self, Self::Motor | Self::Hum | Self::Magnet) { 0.15 } else { 0.245 },
        );
        ring.samples
    }
}

/// A whole number of cycles in the loop, so that it meets itself, and their depth as a fraction.
#[derive(Clone, Copy)]
struct Waver(u8, f32);

const STEADY: Waver = Waver(0, 0.0);

impl Waver {
    fn at(self, progress: f32) -> f32 {
        1.0 + self.1 * sine(progress * f32::from(self.0))
    }
}

/// A loop being layered. Every layer is periodic in itself, so no cross-fade is needed.
struct Ring {
    samples: Samples,
    noise: Noise,
}

impl Ring {
    /// Noise about a wavering centre, different in each ear.
    fn band(&mut self, gain: f32, centre: f32, sharpness: f32, waver: Waver) {
        let length = self.samples.len();
        for pan in [-0.5, 0.5] {
            let white: Vec<f32> = (0..length).map(|_| self.noise.sample()).collect();
            let mut band = BandPass::default();
            let mut wave = vec![0.0; length];
            for index in (length - frames(SETTLING_SECONDS)..length).chain(0..length) {
                wave[index] = band.filter(white[index], centre * waver.at(index as f32 / length as f32), sharpness);
            }
            add_wrapped(&mut self.samples, 0, &wave, 0.4 * gain, pan);
        }
    }

    /// A tone of wavering level, tuned to a whole number of cycles.
    fn drone(&mut self, gain: f32, hertz: f32, harmonics: &[f32], waver: Waver) {
        let length = self.samples.len();
        let cycles = (hertz * SECONDS).round() as usize;
        let sample = |index: usize| {
            let phase = (index * cycles % length) as f32 / length as f32;
            let tone: f32 =
                harmonics.iter().zip(1u8..).map(|(strength, n)| strength * sine(phase * f32::from(n))).sum();
            tone * waver.at(index as f32 / length as f32)
        };
        add_wrapped(&mut self.samples, 0, &(0..length).map(sample).collect::<Vec<_>>(), gain, 0.0);
    }

    /// Short sounds spread round the loop, each late by up to `jitter` of their spacing and given a pitch near 1.
    fn hits(&mut self, count: usize, jitter: f32, gain: f32, hit: impl Fn(f32) -> Vec<f32>) {
        let spacing = self.samples.len() as f32 / count as f32;
        for index in 0..count {
            let start = (index as f32 + 0.5 + self.noise.between(0.0, jitter)) * spacing;
            let wave = hit(self.noise.between(0.75, 1.3));
            let force = self.noise.between(0.7, 1.0);
            let pan = self.noise.between(-0.3, 0.3);
            add_wrapped(&mut self.samples, start as usize, &wave, gain * force, pan);
        }
    }
}
