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
        let mut layers = LoopBuilder { samples: vec![[0.0; 2]; frames(SECONDS)], noise: Noise::new(self as u32 + 1) };
        match self {
            Self::Roll => {
                layers.band(1.0, 150.0, 1.2, Lfo::new(8, 0.08));
                layers.band(0.5, 430.0, 4.0, Lfo::new(8, 0.04));
                layers.band(0.14, 1200.0, 1.2, STEADY);
                layers.hits(8, 0.0, 0.7, |_| glide(Hit, 0.06, 190.0, 130.0));
            }
            Self::RollIce => {
                layers.band(0.6, 4200.0, 1.5, Lfo::new(2, 0.12));
                layers.band(0.45, 2100.0, 22.0, Lfo::new(3, 0.02));
                layers.band(0.35, 320.0, 2.0, STEADY);
                layers.hits(11, 1.0, 0.35, |pitch| glide(Hit, 0.09, 3400.0 * pitch, 3300.0 * pitch));
            }
            Self::RollSticky => {
                layers.band(0.3, 130.0, 1.5, Lfo::new(6, 0.2));
                layers.hits(12, 0.5, 1.4, |pitch| hiss(Swell, 0.13, 350.0 * pitch, 1400.0 * pitch, 6.0));
                layers.hits(19, 1.0, 0.6, |pitch| glide(Hit, 0.05, 220.0 * pitch, 560.0 * pitch));
            }
            Self::RollSand => {
                layers.band(0.5, 1700.0, 0.5, Lfo::new(6, 0.15));
                layers.band(0.35, 210.0, 0.8, STEADY);
                layers.hits(180, 1.0, 1.2, |pitch| hiss(Hit, 0.012, 3000.0 * pitch, 2400.0 * pitch, 1.0));
            }
            Self::Conveyor => {
                layers.drone(0.3, 72.0, &[1.0, 0.6, 0.3, 0.2], STEADY);
                layers.band(0.2, 600.0, 1.0, Lfo::new(4, 0.1));
                layers.hits(16, 0.0, 1.2, |pitch| hiss(Hit, 0.05, 1200.0 + 200.0 * pitch, 900.0, 4.0));
                layers.hits(4, 0.0, 0.6, |_| glide(Hit, 0.09, 240.0, 150.0));
            }
            Self::Wind => {
                layers.band(1.0, 480.0, 1.2, Lfo::new(1, 0.25));
                layers.band(0.5, 950.0, 9.0, Lfo::new(1, 0.14));
                layers.band(0.2, 2400.0, 0.8, Lfo::new(3, 0.15));
            }
            Self::Motor => {
                layers.drone(1.0, 98.0, &[0.8, 0.7, 0.35, 0.4, 0.15, 0.2, 0.08, 0.1], Lfo::new(28, 0.25));
                layers.drone(0.08, 882.0, &[1.0, 0.3], Lfo::new(4, 0.3));
                layers.band(0.2, 1500.0, 2.0, Lfo::new(28, 0.1));
            }
            Self::Magnet => {
                layers.drone(1.0, 120.0, &[1.0, 0.2, 0.7, 0.15, 0.5, 0.1, 0.35, 0.1, 0.25], Lfo::new(14, 0.45));
                layers.drone(0.25, 483.0, &[1.0, 0.3], Lfo::new(14, 0.8));
            }
            Self::Hum => {
                layers.drone(1.0, 110.0, &[1.0, 0.5, 0.3], Lfo::new(6, 0.2));
                layers.drone(0.4, 111.0, &[1.0, 0.6, 0.5, 0.3], STEADY);
                layers.drone(0.12, 660.0, &[1.0, 0.4], Lfo::new(3, 0.9));
            }
        }
        level::remove_offset(&mut layers.samples);
        // A steady tone sounds much louder than noise of the same peak.
        let peak = if matches!(self, Self::Motor | Self::Hum | Self::Magnet) { 0.15 } else { 0.245 };
        level::set_peak(&mut layers.samples, peak);
        layers.samples
    }
}

/// A low-frequency oscillator, which makes a pitch or a level waver.
#[derive(Clone, Copy)]
struct Lfo {
    /// A whole number in one turn of the loop, so that it meets itself.
    cycles: u8,
    /// A fraction of the steady value.
    depth: f32,
}

const STEADY: Lfo = Lfo::new(0, 0.0);

impl Lfo {
    const fn new(cycles: u8, depth: f32) -> Self {
        Self { cycles, depth }
    }

    fn at(self, progress: f32) -> f32 {
        1.0 + self.depth * sine(progress * f32::from(self.cycles))
    }
}

/// A loop being layered. Every layer is periodic in itself, so no cross-fade is needed.
struct LoopBuilder {
    samples: Samples,
    noise: Noise,
}

impl LoopBuilder {
    /// Noise about a wavering centre, different in each ear.
    fn band(&mut self, gain: f32, centre: f32, sharpness: f32, lfo: Lfo) {
        let length = self.samples.len();
        for pan in [-0.5, 0.5] {
            let white: Vec<f32> = (0..length).map(|_| self.noise.sample()).collect();
            let mut band = BandPass::default();
            let mut wave = vec![0.0; length];
            for index in (length - frames(SETTLING_SECONDS)..length).chain(0..length) {
                wave[index] = band.filter(white[index], centre * lfo.at(index as f32 / length as f32), sharpness);
            }
            add_wrapped(&mut self.samples, 0, &wave, 0.4 * gain, pan);
        }
    }

    /// A tone of wavering level, tuned to a whole number of cycles.
    fn drone(&mut self, gain: f32, hertz: f32, harmonics: &[f32], lfo: Lfo) {
        let length = self.samples.len();
        let cycles = (hertz * SECONDS).round() as usize;
        let sample = |index: usize| {
            let phase = (index * cycles % length) as f32 / length as f32;
            let tone: f32 =
                harmonics.iter().zip(1u8..).map(|(strength, n)| strength * sine(phase * f32::from(n))).sum();
            tone * lfo.at(index as f32 / length as f32)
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
