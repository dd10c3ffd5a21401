//! The pitched instruments that scores and effects play.

use super::signal::hertz;
use super::voice::{Partial, Sustained, struck};

#[derive(Clone, Copy, Debug)]
pub(super) enum Instrument {
    Bass,
    SynthBass,
    Marimba,
    Kalimba,
    Bell,
    Ukulele,
    Harp,
    ElectricPiano,
    Whistle,
    Flute,
    Accordion,
    Brass,
    Pad,
    Lead,
}

impl Instrument {
    pub const NAMES: [(&str, Self); 14] = [
        ("bass", Self::Bass),
        ("synth_bass", Self::SynthBass),
        ("marimba", Self::Marimba),
        ("kalimba", Self::Kalimba),
        ("bell", Self::Bell),
        ("ukulele", Self::Ukulele),
        ("harp", Self::Harp),
        ("electric_piano", Self::ElectricPiano),
        ("whistle", Self::Whistle),
        ("flute", Self::Flute),
        ("accordion", Self::Accordion),
        ("brass", Self::Brass),
        ("pad", Self::Pad),
        ("lead", Self::Lead),
    ];

    /// A MIDI key held for `seconds`, followed by its release.
    pub fn play(self, key: i32, seconds: f32) -> Vec<f32> {
        let hertz = hertz(key);
        match self {
            Self::Bass => struck(BASS, 0.05, hertz, seconds),
            Self::SynthBass => struck(&plucked_string(14, 0.4, 1.0), 0.03, hertz, seconds),
            Self::Marimba => struck(MARIMBA, 0.3, hertz, seconds),
            Self::Kalimba => struck(KALIMBA, 0.35, hertz, seconds),
            Self::Bell => struck(BELL, 0.6, hertz, seconds),
            Self::Ukulele => struck(&plucked_string(10, 0.22, 1.1), 0.07, hertz, seconds),
            Self::Harp => struck(&plucked_string(7, 0.45, 1.6), 0.45, hertz, seconds),
            Self::ElectricPiano => struck(ELECTRIC_PIANO, 0.12, hertz, seconds),
            Self::Whistle => WHISTLE.play(hertz, seconds),
            Self::Flute => FLUTE.play(hertz, seconds),
            Self::Accordion => ACCORDION.play(hertz, seconds),
            Self::Brass => BRASS.play(hertz, seconds),
            Self::Pad => PAD.play(hertz, seconds),
            Self::Lead => LEAD.play(hertz, seconds),
        }
    }
}

/// Higher harmonics start weaker, the more so with `softness`, and die sooner.
fn plucked_string(harmonics: u8, decay: f32, softness: f32) -> Vec<Partial> {
    (1..=harmonics).map(f32::from).map(|n| (n, libm::powf(n, -softness), decay / (0.6 + 0.4 * n))).collect()
}

// The strong second and third harmonics carry the line on speakers that cannot play the first.
const BASS: &[Partial] = &[(1.0, 1.0, 0.55), (2.0, 0.65, 0.35), (3.0, 0.35, 0.2), (4.0, 0.18, 0.1), (6.0, 0.08, 0.05)];
const MARIMBA: &[Partial] = &[(1.0, 1.0, 0.24), (2.0, 0.1, 0.12), (4.0, 0.4, 0.06), (9.9, 0.1, 0.015)];
const KALIMBA: &[Partial] = &[(1.0, 1.0, 0.42), (2.0, 0.25, 0.25), (3.0, 0.12, 0.15), (5.9, 0.22, 0.03)];
const BELL: &[Partial] =
    &[(1.0, 0.8, 0.55), (1.003, 0.2, 0.7), (2.0, 0.3, 0.35), (3.0, 0.16, 0.22), (4.16, 0.14, 0.1), (5.43, 0.1, 0.05)];
const ELECTRIC_PIANO: &[Partial] =
    &[(1.0, 0.8, 1.0), (1.004, 0.2, 1.0), (2.0, 0.4, 0.55), (3.0, 0.2, 0.3), (4.0, 0.09, 0.2), (7.0, 0.07, 0.05)];

const WHISTLE: Sustained =
    Sustained { harmonics: &[1.0, 0.06, 0.03], attack: 0.025, release: 0.07, vibrato: 0.009, chorus: 0.0 };
const FLUTE: Sustained = Sustained {
    harmonics: &[0.9, 0.35, 0.18, 0.06, 0.03, 0.015],
    attack: 0.035,
    release: 0.1,
    vibrato: 0.006,
    chorus: 0.0,
};
const ACCORDION: Sustained = Sustained {
    harmonics: &[0.5, 0.25, 0.33, 0.12, 0.16, 0.06, 0.08, 0.03, 0.03],
    attack: 0.03,
    release: 0.07,
    vibrato: 0.0,
    chorus: 0.55,
};
const BRASS: Sustained = Sustained {
    harmonics: &[0.55, 0.4, 0.28, 0.18, 0.11, 0.07, 0.04, 0.025, 0.015],
    attack: 0.018,
    release: 0.08,
    vibrato: 0.004,
    chorus: 0.3,
};
const PAD: Sustained = Sustained {
    harmonics: &[0.6, 0.3, 0.16, 0.1, 0.06, 0.04, 0.02, 0.01],
    attack: 0.3,
    release: 0.55,
    vibrato: 0.001,
    chorus: 0.6,
};
const LEAD: Sustained = Sustained {
    harmonics: &[0.8, 0.08, 0.24, 0.03, 0.1, 0.0, 0.04, 0.0, 0.015],
    attack: 0.015,
    release: 0.18,
    vibrato: 0.005,
    chorus: 0.25,
};
