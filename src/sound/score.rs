//! Reads a score file into tracks of notes.

use super::drums::Drum;
use super::instruments::Instrument;
use super::notation::{self, Chord};
use serde::Deserialize;
use std::collections::BTreeMap;

const FORMAT: u32 = 1;
/// The part that a track plays in each section for which it has no other.
const DEFAULT_PART: &str = "all";
const SOFT_HIT: f32 = 0.5;

pub(super) struct Score {
    pub step_seconds: f64,
    pub swing: f64,
    pub reverb: f32,
    pub steps: usize,
    pub tracks: Vec<Track>,
}

pub(super) struct Track {
    pub player: Player,
    pub decibels: f32,
    pub pan: f32,
    pub echo: f32,
    pub notes: Vec<Note>,
    pub steps: usize,
    /// The length of the sections in which the track has a part.
    pub playing_steps: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Player {
    Pitched(Instrument),
    Drum(Drum),
}

pub(super) struct Note {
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

struct Section<'a> {
    name: &'a str,
    /// The chord at each step.
    chords: Vec<Chord>,
}

impl Score {
    pub fn parse(text: &str) -> Result<Self, String> {
        let file: ScoreFile = toml::from_str(text).map_err(|error| error.to_string())?;
        if file.format != FORMAT {
            return Err(format!("format {} is unknown; expected {FORMAT}", file.format));
        }
        let bar_steps = file.steps_per_beat * file.beats_per_bar;
        if bar_steps == 0 || !file.tempo.is_normal() || file.tempo < 0.0 || file.form.is_empty() {
            return Err("a score needs a positive tempo, steps in its bars and a form".into());
        }
        let mut sections = Vec::new();
        for name in &file.form {
            let line = file.chords.get(name).ok_or_else(|| format!("section {name} has no chords"))?;
            let chords = chord_steps(line, bar_steps).map_err(|error| format!("chords of {name}: {error}"))?;
            sections.push(Section { name, chords });
        }
        let tracks = file.track.iter().enumerate().map(|(index, track)| {
            Track::read(track, &sections, bar_steps).map_err(|error| format!("track {}: {error}", index + 1))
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

impl Track {
    fn read(file: &TrackFile, sections: &[Section], bar_steps: usize) -> Result<Self, String> {
        let player = match (file.instrument, file.drum) {
            (Some(instrument), None) => Player::Pitched(instrument),
            (None, Some(drum)) => Player::Drum(drum),
            _ => return Err("give either `instrument` or `drum`".into()),
        };
        let is_known = |name: &str| name == DEFAULT_PART || sections.iter().any(|section| section.name == name);
        if let Some(name) = file.part.keys().find(|name| !is_known(name)) {
            return Err(format!("part {name} is not in the form"));
        }
        let lowest = notation::key(file.lowest.as_deref().unwrap_or("C4"))?;
        let (decibels, pan, echo) = (file.level, file.pan, file.echo);
        let mut track = Self { player, decibels, pan, echo, notes: Vec::new(), steps: 0, playing_steps: 0 };
        for section in sections {
            if let Some(part) = file.part.get(section.name).or(file.part.get(DEFAULT_PART)) {
                words(part, bar_steps)
                    .and_then(|words| track.play(&words, &section.chords, lowest))
                    .map_err(|error| format!("section {}: {error}", section.name))?;
            } else {
                track.steps += section.chords.len();
            }
        }
        Ok(track)
    }

    /// Appends `words`, repeated to fill a section.
    fn play(&mut self, words: &[&str], chords: &[Chord], lowest: i32) -> Result<(), String> {
        if !chords.len().is_multiple_of(words.len()) {
            return Err(format!("{} steps do not divide the section's {}", words.len(), chords.len()));
        }
        for (&word, chord) in words.iter().cycle().zip(chords) {
            let start = self.steps;
            let note = |keys, force| Note { start, steps: 1, keys, force };
            match (word, self.player) {
                (".", _) => {}
                ("-", _) => match self.notes.last_mut() {
                    Some(held) if held.start + held.steps == start => held.steps += 1,
                    _ => return Err("`-` follows no note".into()),
                },
                ("x", Player::Drum(_)) => self.notes.push(note(Vec::new(), 1.0)),
                ("o", Player::Drum(_)) => self.notes.push(note(Vec::new(), SOFT_HIT)),
                (_, Player::Drum(_)) => return Err(format!("`{word}` is not a drum hit")),
                (_, Player::Pitched(_)) => self.notes.push(note(chord.keys(word, lowest)?, 1.0)),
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
fn words(part: &str, bar_steps: usize) -> Result<Vec<&str>, String> {
    let mut words = Vec::new();
    for (index, bar) in bars(part).enumerate() {
        if bar == ["%"] && index > 0 {
            words.extend_from_within(words.len() - bar_steps..);
        } else if bar.len() == bar_steps {
            words.extend(bar);
        } else {
            return Err(format!("bar {} has {} steps, not {bar_steps}", index + 1, bar.len()));
        }
    }
    Ok(words)
}

fn chord_steps(line: &str, bar_steps: usize) -> Result<Vec<Chord>, String> {
    let mut chords = Vec::new();
    for bar in bars(line) {
        for step in 0..bar_steps {
            chords.push(Chord::parse(bar[step * bar.len() / bar_steps])?);
        }
    }
    if chords.is_empty() { Err("there are none".into()) } else { Ok(chords) }
}
