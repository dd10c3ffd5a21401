//! The percussion that scores and effects play.

use super::strokes::Envelope::{Hit, Swell};
use super::strokes::{glide, hiss, layers};
use super::voice::struck;

#[derive(Clone, Copy, Debug)]
pub(super) enum Drum {
    Kick,
    Snare,
    Clap,
    Hat,
    Shaker,
    Cymbal,
    Woodblock,
    LowConga,
    HighConga,
    SleighBells,
}

impl Drum {
    pub const NAMES: [(&str, Self); 10] = [
        ("kick", Self::Kick),
        ("snare", Self::Snare),
        ("clap", Self::Clap),
        ("hat", Self::Hat),
        ("shaker", Self::Shaker),
        ("cymbal", Self::Cymbal),
        ("woodblock", Self::Woodblock),
        ("low_conga", Self::LowConga),
        ("high_conga", Self::HighConga),
        ("sleigh_bells", Self::SleighBells),
    ];

    pub fn play(self) -> Vec<f32> {
        match self {
            Self::Kick => layers([(0.0, 1.0, glide(Hit, 0.24, 82.0, 40.0)), (0.0, 0.5, glide(Hit, 0.04, 320.0, 70.0))]),
            Self::Snare => {
                layers([(0.0, 1.0, hiss(Hit, 0.2, 3200.0, 2400.0, 0.4)), (0.0, 0.5, glide(Hit, 0.1, 220.0, 160.0))])
            }
            Self::Clap => layers(
                [(0.0, 0.02), (0.01, 0.02), (0.021, 0.16)]
                    .map(|(start, seconds)| (start, 1.0, hiss(Hit, seconds, 1400.0 + seconds, 1700.0, 0.9))),
            ),
            Self::Hat => hiss(Hit, 0.07, 9000.0, 8500.0, 1.2),
            Self::Shaker => hiss(Swell, 0.07, 5500.0, 7000.0, 1.2),
            Self::Cymbal => hiss(Hit, 1.5, 7000.0, 5500.0, 0.8),
            Self::Woodblock => struck(&[(1.0, 1.0, 0.018), (1.58, 0.5, 0.01), (2.9, 0.2, 0.006)], 0.05, 1050.0, 0.05),
            Self::LowConga => conga(165.0),
            Self::HighConga => conga(247.0),
            Self::SleighBells => layers((0..7u8).map(f32::from).map(|bell| {
                let hertz = 5200.0 + 610.0 * (bell * 3.0 % 7.0);
                (bell * 0.005, 0.4, hiss(Hit, 0.18, hertz, hertz, 25.0))
            })),
        }
    }
}

fn conga(hertz: f32) -> Vec<f32> {
    layers([(0.0, 1.0, glide(Hit, 0.22, hertz * 1.06, hertz * 0.9)), (0.0, 0.3, hiss(Hit, 0.03, 1800.0, 900.0, 1.0))])
}
