//! Sounds that play once, one for each thing that can happen.

use super::drums::Drum;
use super::instruments::Instrument::{self, Accordion, Bell, Brass, ElectricPiano, Harp, Kalimba, Lead, Marimba};
use super::signal::{Noise, RATE, fade_ends, frames};
use super::strokes::Envelope::{Hit, Swell};
use super::strokes::{glide, hiss, layers, warble};
use super::voice::struck;
use super::{Samples, level, notation, reverb};

/// A sound that plays once.
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    SoftImpact,
    HardImpact,
    /// One beat of the countdown.
    Count,
    Go,
    /// The fanfare.
    Goal,
    Record,
    Fall,
    Crushed,
    TimeUp,
    /// A tick for the last seconds.
    Hurry,
    Pickup,
    Spring,
    Bumper,
    Switch,
    Show,
    Hide,
    Wormhole,
    Gravity,
    Checkpoint,
    /// The ball is back at a checkpoint.
    Return,
    /// A shut goal opens.
    Unlock,
    /// The ball lands on a sticky floor.
    Stick,
    /// A seesaw tips.
    Creak,
    /// A loose prop is knocked.
    Clatter,
    TapeSnap,
    MenuMove,
    MenuAccept,
    MenuBack,
    /// One ball strikes another.
    BallHit,
    Dash,
    /// A fall has given another ball a point.
    KnockOut,
    /// Wings open or close.
    Wings,
    /// A ball has come to rest on a target.
    Landing,
    Lap,
    /// A cluster of coins appears.
    Cluster,
    RoundOver,
}

/// How loud an effect is played, and with how much reverb.
struct EffectLevel {
    peak: f32,
    reverb: f32,
}

const ROOM_TAIL_SECONDS: f32 = 0.45;
/// A one-pole high-pass at about 20 Hz.
const OFFSET_LEAK: f32 = 125.0 / RATE;

impl Effect {
    /// Every effect, in the order declared.
    pub const ALL: &[Effect] = &[
        Self::SoftImpact,
        Self::HardImpact,
        Self::Count,
        Self::Go,
        Self::Goal,
        Self::Record,
        Self::Fall,
        Self::Crushed,
        Self::TimeUp,
        Self::Hurry,
        Self::Pickup,
        Self::Spring,
        Self::Bumper,
        Self::Switch,
        Self::Show,
        Self::Hide,
        Self::Wormhole,
        Self::Gravity,
        Self::Checkpoint,
        Self::Return,
        Self::Unlock,
        Self::Stick,
        Self::Creak,
        Self::Clatter,
        Self::TapeSnap,
        Self::MenuMove,
        Self::MenuAccept,
        Self::MenuBack,
        Self::BallHit,
        Self::Dash,
        Self::KnockOut,
        Self::Wings,
        Self::Landing,
        Self::Lap,
        Self::Cluster,
        Self::RoundOver,
    ];

    /// The effect at its playing level, starting and ending at zero.
    pub fn render(self) -> Samples {
        let level = self.level();
        let mut wave = self.wave();
        let tail = if level.reverb > 0.0 { ROOM_TAIL_SECONDS } else { 0.03 };
        wave.resize(wave.len() + frames(tail), 0.0);
        let mut offset = 0.0;
        let mut samples: Samples = Vec::with_capacity(wave.len());
        for sample in wave {
            offset += OFFSET_LEAK * (sample - offset);
            samples.push([sample - offset; 2]);
        }
        reverb::add(&mut samples, level.reverb);
        let mut envelope = vec![1.0; samples.len()];
        fade_ends(&mut envelope, 0.0005, tail);
        for (frame, gain) in samples.iter_mut().zip(envelope) {
            *frame = frame.map(|sample| sample * gain);
        }
        level::set_peak(&mut samples, level.peak);
        samples
    }

    /// Frequent effects are quiet and have no reverb. Rewards are loud and have the most.
    fn level(self) -> EffectLevel {
        match self {
            Self::MenuMove => EffectLevel { peak: 0.16, reverb: 0.0 },
            Self::SoftImpact | Self::Hurry | Self::Creak | Self::MenuAccept | Self::MenuBack => {
                EffectLevel { peak: 0.24, reverb: 0.0 }
            }
            Self::Stick | Self::Clatter | Self::Switch | Self::Count | Self::Dash | Self::Wings => {
                EffectLevel { peak: 0.3, reverb: 0.0 }
            }
            Self::HardImpact | Self::Crushed | Self::Spring | Self::Bumper | Self::TapeSnap | Self::BallHit => {
                EffectLevel { peak: 0.39, reverb: 0.0 }
            }
            Self::Pickup | Self::Show | Self::Hide | Self::Return | Self::Fall | Self::Gravity | Self::Cluster => {
                EffectLevel { peak: 0.28, reverb: 0.2 }
            }
            Self::Wormhole | Self::Checkpoint | Self::Unlock | Self::TimeUp | Self::Landing | Self::Lap => {
                EffectLevel { peak: 0.33, reverb: 0.25 }
            }
            Self::Go | Self::Goal | Self::Record | Self::KnockOut | Self::RoundOver => {
                EffectLevel { peak: 0.39, reverb: 0.25 }
            }
        }
    }

    fn wave(self) -> Vec<f32> {
        match self {
            Self::SoftImpact => {
                layers([(0.0, 1.0, glide(Hit, 0.11, 210.0, 110.0)), (0.0, 0.25, hiss(Hit, 0.04, 900.0, 500.0, 1.0))])
            }
            Self::HardImpact => layers([
                (0.0, 1.0, glide(Hit, 0.22, 170.0, 55.0)),
                (0.0, 0.7, hiss(Hit, 0.09, 2400.0, 600.0, 0.7)),
                (0.0, 0.5, knock(520.0)),
            ]),
            Self::Count => phrase(Lead, "G4+G5", 0.0, 0.08),
            Self::Go => layers([
                (0.0, 1.0, phrase(Lead, "C5+G5+C6", 0.0, 0.42)),
                (0.0, 0.7, hiss(Swell, 0.4, 900.0, 6000.0, 1.5)),
            ]),
            Self::Goal => fanfare(),
            Self::Record => layers([
                (0.0, 1.0, phrase(Bell, "C6 G5 E6 C6 G6 E6 C7", 0.075, 0.6)),
                (0.3, 0.5, phrase(Instrument::Pad, "C5+E5+G5+D6", 0.0, 0.6)),
                (0.45, 0.25, Drum::SleighBells.play()),
            ]),
            Self::Fall => layers([
                (0.0, 1.0, warble(Swell, 1.2, [1500.0, 220.0], 7.0, 0.025)),
                (0.0, 0.3, hiss(Swell, 1.2, 1800.0, 300.0, 1.0)),
            ]),
            Self::Crushed => layers([
                (0.0, 1.0, glide(Hit, 0.35, 130.0, 40.0)),
                (0.0, 0.9, scatter(9, 0.16, [700.0, 3200.0], |hertz| hiss(Hit, 0.05, hertz, hertz * 0.6, 1.5))),
                (0.14, 0.35, warble(Swell, 0.4, [900.0, 180.0], 32.0, 0.15)),
            ]),
            Self::TimeUp => phrase(Accordion, "G4+Eb4 F#4+D4 F4+Db4 E4+C4+C3", 0.22, 0.65),
            Self::Hurry => layers([(0.0, 1.0, Drum::Woodblock.play()), (0.0, 0.5, glide(Hit, 0.12, 1760.0, 1760.0))]),
            Self::Pickup => phrase(Kalimba, "G5 D6 G6", 0.04, 0.05),
            Self::Spring => warble(Hit, 0.6, [170.0, 720.0], 21.0, 0.2),
            Self::Bumper => layers([
                (0.0, 1.0, glide(Hit, 0.16, 620.0, 150.0)),
                (0.0, 0.5, struck(&[(1.0, 1.0, 0.09), (1.51, 0.6, 0.07), (2.76, 0.4, 0.04)], 0.2, 830.0, 0.1)),
            ]),
            Self::Switch => layers([
                (0.0, 0.8, hiss(Hit, 0.02, 3000.0, 3000.0, 2.0)),
                (0.06, 1.0, knock(340.0)),
                (0.07, 0.4, phrase(Lead, "A5", 0.0, 0.04)),
            ]),
            Self::Show => layers([
                (0.0, 1.0, phrase(Harp, "D5 E5 A5 B5 E6", 0.04, 0.05)),
                (0.0, 0.3, hiss(Swell, 0.3, 1500.0, 7000.0, 3.0)),
            ]),
            Self::Hide => layers([
                (0.0, 1.0, phrase(Harp, "B5 A5 E5 D5 A4", 0.04, 0.05)),
                (0.0, 0.3, hiss(Swell, 0.3, 5000.0, 700.0, 3.0)),
            ]),
            Self::Wormhole => layers([
                (0.0, 0.8, warble(Swell, 0.25, [1400.0, 200.0], 28.0, 0.12)),
                (0.13, 0.8, warble(Swell, 0.45, [250.0, 2200.0], 17.0, 0.2)),
                (0.0, 0.6, hiss(Swell, 0.6, 400.0, 5000.0, 5.0)),
            ]),
            Self::Gravity => layers([
                (0.0, 1.0, warble(Swell, 0.6, [90.0, 220.0], 9.0, 0.05)),
                (0.0, 0.6, warble(Swell, 0.6, [660.0, 330.0], 9.0, 0.03)),
            ]),
            Self::Checkpoint => phrase(ElectricPiano, "G5 C6 C5+G5+E6", 0.09, 0.35),
            Self::Return => layers([
                (0.0, 0.6, glide(Swell, 0.25, 200.0, 780.0)),
                (0.2, 1.0, phrase(ElectricPiano, "C5+G5", 0.0, 0.2)),
            ]),
            Self::Unlock => layers([
                (0.0, 1.0, knock(900.0)),
                (0.08, 1.2, knock(430.0)),
                (0.18, 0.7, phrase(Bell, "F5 Bb5 D6 G5+D6+G6", 0.1, 0.3)),
            ]),
            Self::Stick => layers([
                (0.0, 1.0, hiss(Hit, 0.16, 2200.0, 250.0, 5.0)),
                (0.0, 0.7, glide(Hit, 0.12, 300.0, 70.0)),
                (0.08, 0.3, glide(Hit, 0.07, 280.0, 700.0)),
            ]),
            Self::Creak => creak(),
            Self::Clatter => scatter(6, 0.24, [600.0, 1700.0], knock),
            Self::TapeSnap => layers([
                (0.0, 1.0, hiss(Hit, 0.035, 4200.0, 2500.0, 0.6)),
                (0.0, 0.5, glide(Hit, 0.06, 1500.0, 350.0)),
                (0.03, 0.25, scatter(7, 0.2, [2000.0, 4500.0], |hertz| hiss(Swell, 0.03, hertz, hertz, 1.0))),
            ]),
            Self::MenuMove => glide(Hit, 0.06, 780.0, 1050.0),
            Self::MenuAccept => phrase(Marimba, "E5 C6", 0.06, 0.03),
            Self::MenuBack => phrase(Marimba, "D5 G4", 0.07, 0.03),
            Self::BallHit => layers([
                (0.0, 1.0, struck(&[(1.0, 1.0, 0.05), (1.47, 0.8, 0.035), (2.65, 0.5, 0.015)], 0.14, 760.0, 0.08)),
                (0.0, 0.9, glide(Hit, 0.17, 240.0, 75.0)),
                (0.0, 0.7, hiss(Hit, 0.025, 4500.0, 2200.0, 0.7)),
            ]),
            Self::Dash => {
                layers([(0.0, 1.0, hiss(Hit, 0.45, 700.0, 5200.0, 1.6)), (0.0, 0.45, glide(Hit, 0.3, 130.0, 620.0))])
            }
            Self::KnockOut => layers([
                (0.0, 0.9, glide(Hit, 0.3, 150.0, 45.0)),
                (0.0, 1.0, phrase(Bell, "A5+E6 A5+E6", 0.16, 0.45)),
                (0.0, 0.35, Drum::Cymbal.play()),
            ]),
            Self::Wings => layers([
                (0.0, 0.7, hiss(Swell, 0.12, 500.0, 2600.0, 1.2)),
                (0.09, 1.0, hiss(Hit, 0.16, 1100.0, 260.0, 0.8)),
                (0.09, 0.5, glide(Hit, 0.12, 190.0, 95.0)),
            ]),
            Self::Landing => layers([
                (0.0, 1.0, phrase(Marimba, "C5 E5 G5 C6+E6", 0.06, 0.2)),
                (0.18, 0.5, phrase(Bell, "G6", 0.0, 0.3)),
            ]),
            Self::Lap => phrase(Brass, "G4+D5 G4+D5 C5+G5", 0.09, 0.24),
            Self::Cluster => {
                layers([(0.0, 1.0, phrase(Bell, "D6 G6 A6 D7", 0.045, 0.12)), (0.05, 0.3, Drum::SleighBells.play())])
            }
            Self::RoundOver => layers([
                (0.0, 1.0, warble(Swell, 0.13, [2350.0, 2450.0], 38.0, 0.05)),
                (0.17, 1.0, warble(Swell, 0.13, [2350.0, 2450.0], 38.0, 0.05)),
                (0.34, 1.0, warble(Swell, 0.6, [2450.0, 2300.0], 38.0, 0.05)),
                (0.34, 1.2, phrase(Brass, "C4+G4+C5+E5", 0.0, 0.6)),
            ]),
        }
    }
}

/// Notes `gap` seconds apart, the last held for `hold`. Names joined by `+` sound together.
fn phrase(instrument: Instrument, notes: &str, gap: f32, hold: f32) -> Vec<f32> {
    let last = notes.split(' ').count() - 1;
    layers(notes.split(' ').enumerate().flat_map(|(index, chord)| {
        let seconds = if index == last { hold } else { gap * 0.7 };
        let gain = 1.0 / (chord.split('+').count() as f32).sqrt();
        chord.split('+').map(move |name| {
            let key = notation::key(name).expect("the tests render every effect");
            (index as f32 * gap, gain, instrument.play(key, seconds))
        })
    }))
}

fn knock(hertz: f32) -> Vec<f32> {
    struck(&[(1.0, 1.0, 0.022), (1.72, 0.6, 0.014), (2.83, 0.4, 0.008)], 0.06, hertz, 0.04)
}

/// Uneven, weakening hits over `seconds`, each at its own frequency.
fn scatter(count: u8, seconds: f32, [low, high]: [f32; 2], hit: impl Fn(f32) -> Vec<f32>) -> Vec<f32> {
    let mut noise = Noise::new(count.into());
    layers((0..count).map(|index| {
        let progress = f32::from(index) / f32::from(count);
        (seconds * progress * noise.between(0.85, 1.15), 1.0 - 0.8 * progress, hit(noise.between(low, high)))
    }))
}

/// Wood that sticks and slips, faster and faster.
fn creak() -> Vec<f32> {
    let slip = struck(&[(1.0, 1.0, 0.007), (2.3, 0.7, 0.005), (3.7, 0.35, 0.003)], 0.02, 390.0, 0.01);
    let mut noise = Noise::new(1);
    let mut wave = layers((0..42u8).map(|index| {
        let progress = f32::from(index) / 42.0;
        (0.7 * progress - 0.25 * progress * progress, noise.between(0.6, 1.0), slip.clone())
    }));
    fade_ends(&mut wave, 0.06, 0.15);
    wave
}

fn fanfare() -> Vec<f32> {
    layers([
        (0.0, 1.0, phrase(Brass, "G4 C5 E5 G5+E5", 0.1, 0.2)),
        (0.6, 1.0, phrase(Brass, "F5+C5 A5+F5", 0.1, 0.14)),
        (0.9, 1.0, phrase(Brass, "G5+D5 B5+G5", 0.1, 0.14)),
        (1.2, 1.2, phrase(Brass, "G4+E5+G5+C6", 0.0, 0.85)),
        (0.3, 0.6, phrase(Instrument::Bass, "C3 F2 G2 C2+C3", 0.3, 0.85)),
        (1.2, 0.35, phrase(Bell, "C6 E6 G6 C7", 0.07, 0.3)),
        (0.9, 0.4, layers([0.0, 0.1, 0.2].map(|start| (start, 1.0, Drum::Snare.play())))),
        (1.2, 0.5, Drum::Cymbal.play()),
    ])
}
