//! Reads a score file into tracks of notes.

use super::drums::Drum;
use super::error::ScoreError;
use super::instruments::Instrument;
use super::notation::{self, Chord};
use serde::Deserialize;
use std::collections::BTreeMap;

pub(super) const FORMAT: u32 = 1;
/// The part that a track plays in each section for which it has no other.
const DEFAULT_PART: &str = "all";
const SOFT_HIT: f32 = 0.5;

pub(super) struct Score {
    pub step_seconds: f64,
    pub swing: f64,
    pub reverb: f32,
    pub steps: usize,
    pub tracks: Vec<ScoreTrack>,
}

pub(super) struct ScoreTrack {
    pub timbre: Timbre,
    pub decibels: f32,
    pub pan: f32,
    pub echo: f32,
    pub notes: Vec<ScoreNote>,
    pub steps: usize,
    /// The length of the sections in which the track has a part.
    pub playing_steps: usize,
}

/// What plays a track.
#[derive(Clone, Copy)]
pub(super) enum Timbre {
    Pitched(Instrument),
    Drum(Drum),
}

pub(super) struct ScoreNote {
    pub start: usize,
    pub steps: usize,
    /// More than one for a chord, and none for a drum.
    pub keys: Vec<i32>,
    pub force: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ScoreFile {
    format: u32,
    tempo: f64,
    steps_per_beat: usize,
    beats_per_bar: usize,
    #[serde(default)]
    swing: f64,
    reverb: f32,
    form: Vec<String>,
    chords: BTreeMap<String, String>,
    track: Vec<TrackFile>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TrackFile {
    instrument: Option<Instrument>,
    drum: Option<Drum>,
    level: f32,
    #[serde(default)]
    pan: f32,
    #[serde(default)]
    echo: f32,
    lowest: Option<String>,
    part: BTreeMap<String, String>,
}

struct ScoreSection<'a> {
    name: &'a str,
    /// The chord at each step.
    chords: Vec<Chord>,
}

impl Score {
    pub fn parse(text: &str) -> Result<Self, ScoreError> {
        let file: ScoreFile = toml::from_str(text)?;
        if file.format != FORMAT {
            return Err(ScoreError::UnknownFormat(file.format));
        }
        let bar_steps = file.steps_per_beat * file.beats_per_bar;
        if bar_steps == 0 || !file.tempo.is_normal() || file.tempo < 0.0 || file.form.is_empty() {
            return Err(ScoreError::Incomplete);
        }
        let mut sections = Vec::new();
        for name in &file.form {
            let line = file.chords.get(name).ok_or_else(|| ScoreError::SectionWithoutChords(name.clone()))?;
            let chords = chord_steps(line, bar_steps).map_err(|error| error.within(format!("chords of {name}")))?;
            sections.push(ScoreSection { name, chords });
        }
        let tracks = file.track.iter().enumerate().map(|(index, track)| {
            ScoreTrack::read(track, &sections, bar_steps).map_err(|error| error.within(format!("track {}", index + 1)))
        });
        Ok(Self {
            step_seconds: 60.0 / file.tempo / file.steps_per_beat as f64,
            swing: file.swing,
            reverb: file.reverb,
            steps: sections.iter().map(|section| section.chords.len()).sum(),
            tracks: tracks.collect::<Result<_, _>>()?,
        })
    }
}

impl ScoreTrack {
    fn read(file: &TrackFile, sections: &[ScoreSection], bar_steps: usize) -> Result<Self, ScoreError> {
        let timbre = match (file.instrument, file.drum) {
            (Some(instrument), None) => Timbre::Pitched(instrument),
            (None, Some(drum)) => Timbre::Drum(drum),
            _ => return Err(ScoreError::NotOneInstrument),
        };
        let is_known = |name: &str| name == DEFAULT_PART || sections.iter().any(|section| section.name == name);
        if let Some(name) = file.part.keys().find(|name| !is_known(name)) {
            return Err(ScoreError::UnknownPart(name.clone()));
        }
        let lowest = notation::key(file.lowest.as_deref().unwrap_or("C4"))?;
        let mut track = Self {
            timbre,
            decibels: file.level,
            pan: file.pan,
            echo: file.echo,
            notes: Vec::new(),
            steps: 0,
            playing_steps: 0,
        };
        for section in sections {
            if let Some(part) = file.part.get(section.name).or(file.part.get(DEFAULT_PART)) {
                words(part, bar_steps)
                    .and_then(|words| track.play(&words, &section.chords, lowest))
                    .map_err(|error| error.within(format!("section {}", section.name)))?;
            } else {
                track.steps += section.chords.len();
            }
        }
        Ok(track)
    }

    /// Appends `words`, repeated to fill a section.
    fn play(&mut self, words: &[&str], chords: &[Chord], lowest: i32) -> Result<(), ScoreError> {
        if !chords.len().is_multiple_of(words.len()) {
            return Err(ScoreError::PartLength { part: words.len(), section: chords.len() });
        }
        for (&word, chord) in words.iter().cycle().zip(chords) {
            let start = self.steps;
            let note = |keys, force| ScoreNote { start, steps: 1, keys, force };
            match (word, self.timbre) {
                (".", _) => {}
                ("-", _) => match self.notes.last_mut() {
                    Some(held) if held.start + held.steps == start => held.steps += 1,
                    _ => return Err(ScoreError::HoldWithoutNote),
                },
                ("x", Timbre::Drum(_)) => self.notes.push(note(Vec::new(), 1.0)),
                ("o", Timbre::Drum(_)) => self.notes.push(note(Vec::new(), SOFT_HIT)),
                (_, Timbre::Drum(_)) => return Err(ScoreError::NotAHit(word.into())),
                (_, Timbre::Pitched(_)) => self.notes.push(note(chord.keys(word, lowest)?, 1.0)),
            }
            self.steps += 1;
            self.playing_steps += 1;
        }
        Ok(())
    }
}

fn bars(text: &str) -> impl Iterator<Item = Vec<&str>> {
    text.split(['|', '\n']).map(|bar| bar.split_whitespace().collect::<Vec<_>>()).filter(|bar| !bar.is_empty())
}

/// One word for each step of a part, with `%` bars written out.
fn words(part: &str, bar_steps: usize) -> Result<Vec<&str>, ScoreError> {
    let mut words = Vec::new();
    for (index, bar) in bars(part).enumerate() {
        if bar == ["%"] && index > 0 {
            words.extend_from_within(words.len() - bar_steps..);
        } else if bar.len() == bar_steps {
            words.extend(bar);
        } else {
            return Err(ScoreError::BarLength { bar: index + 1, found: bar.len(), expected: bar_steps });
        }
    }
    Ok(words)
}

fn chord_steps(line: &str, bar_steps: usize) -> Result<Vec<Chord>, ScoreError> {
    let mut chords = Vec::new();
    for bar in bars(line) {
        for step in 0..bar_steps {
            chords.push(Chord::parse(bar[step * bar.len() / bar_steps])?);
        }
    }
    if chords.is_empty() { Err(ScoreError::NoChords) } else { Ok(chords) }
}
