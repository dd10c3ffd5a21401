//! Reads a score file into tracks of notes.

mod bars;
mod format;

use std::collections::BTreeMap;
use std::path::Path;

pub use format::score_fields;

use super::drums::Drum;
use super::error::ScoreError;
use super::instruments::Instrument;
use super::notation::{self, Chord};
use super::{MAX_SECONDS, MIN_SECONDS};
use crate::source::{Files, Problems, Reader, Span, Value};

pub(super) const MAX_STEPS: usize = 4096;
pub(super) const MAX_TRACKS: usize = 32;
/// The limit on the lengths of all the notes together, which is what the work of playing them follows.
pub(super) const MAX_NOTE_SECONDS: f64 = 20_000.0;
/// Each note counts for this much more, since it rings on.
const RING_SECONDS: f64 = 1.0;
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

/// What all the tracks share.
struct Form<'a> {
    bar_steps: usize,
    /// The sections' names, in the order in which they are played.
    order: Vec<&'a str>,
    /// For each section, the chord at each step.
    chords: BTreeMap<&'a str, Vec<Chord>>,
    steps: usize,
}

/// What a track plays in a section.
struct Part<'a> {
    /// One for each step.
    words: Vec<&'a str>,
    span: Span,
}

impl Score {
    pub fn load(files: &dyn Files, path: &Path) -> Result<Self, Problems> {
        let mut reader = Reader::default();
        let file = reader.read_first(files, path, score_fields())?;
        reader.stop_on_errors()?;
        let form = Form::read(&file, &mut reader)?;
        let step_seconds = 60.0 / file.number("tempo") / file.number("steps_per_beat");
        let seconds = form.steps as f64 * step_seconds;
        if !(MIN_SECONDS..=MAX_SECONDS).contains(&seconds) {
            reader.error(file.span_of("form"), ScoreError::Length(seconds).to_string());
        }
        let written = file.list("track");
        if let Some(extra) = written.get(MAX_TRACKS) {
            reader.error(extra.span, ScoreError::TooManyTracks.to_string());
        }
        reader.stop_on_errors()?;
        let mut tracks = Vec::new();
        let mut note_seconds = 0.0;
        for keys in written {
            let Some(track) = ScoreTrack::read(keys, &form, &mut reader) else { continue };
            note_seconds += track.note_seconds(step_seconds);
            if note_seconds > MAX_NOTE_SECONDS {
                reader.error(keys.span, ScoreError::TooManyNotes.to_string());
                break;
            }
            tracks.push(track);
        }
        reader.stop_on_errors()?;
        let swing = file.number("swing");
        Ok(Self { step_seconds, swing, reverb: file.number("reverb") as f32, steps: form.steps, tracks })
    }
}

/// Gives what was read, or else reports why not.
fn reported<T>(read: Result<T, ScoreError>, span: Span, reader: &mut Reader) -> Option<T> {
    read.map_err(|error| reader.error(span, error.to_string())).ok()
}

impl<'a> Form<'a> {
    fn read(file: &'a Value, reader: &mut Reader) -> Result<Self, Problems> {
        let bar_steps = (file.number("steps_per_beat") * file.number("beats_per_bar")) as usize;
        let lines = file.table("chords").as_names().iter();
        let lines: BTreeMap<_, _> = lines.map(|(name, line)| (name.as_str(), line)).collect();
        let mut form = Self { bar_steps, order: Vec::new(), chords: BTreeMap::new(), steps: 0 };
        for section in file.list("form") {
            let name = section.as_text().unwrap_or_default();
            let Some(line) = lines.get(name) else {
                reader.unknown(section.span, format!("there are no chords for `{name}`"), name, lines.keys().copied());
                continue;
            };
            let chords = form.chords.entry(name).or_insert_with(|| {
                let chords = bars::chords(line.as_text().unwrap_or_default(), bar_steps);
                reported(chords, line.span, reader).unwrap_or_default()
            });
            form.steps += chords.len();
            form.order.push(name);
            if form.steps > MAX_STEPS {
                reader.error(section.span, ScoreError::TooManySteps.to_string());
                break;
            }
        }
        reader.stop_on_errors().map(|()| form)
    }
}

impl ScoreTrack {
    /// Gives nothing for a track with a mistake, which has been reported.
    fn read(keys: &Value, form: &Form, reader: &mut Reader) -> Option<Self> {
        let timbre = match (keys.chosen("instrument", &Instrument::NAMES), keys.chosen("drum", &Drum::NAMES)) {
            (Some(instrument), None) => Ok(Timbre::Pitched(instrument)),
            (None, Some(drum)) => Ok(Timbre::Drum(drum)),
            _ => Err(ScoreError::NotOneInstrument),
        };
        let mut track = Self {
            timbre: reported(timbre, keys.span, reader)?,
            decibels: keys.number("level") as f32,
            pan: keys.number("pan") as f32,
            echo: keys.number("echo") as f32,
            notes: Vec::new(),
            steps: 0,
            playing_steps: 0,
        };
        let lowest = reported(notation::key(keys.text("lowest")), keys.span_of("lowest"), reader)?;
        let parts = parts(keys, form, reader)?;
        for &section in &form.order {
            let chords = &form.chords[section];
            match parts.get(section).or(parts.get(DEFAULT_PART)) {
                Some(part) => reported(track.play(&part.words, section, chords, lowest), part.span, reader)?,
                None => track.steps += chords.len(),
            }
        }
        Some(track)
    }

    /// Appends `words`, repeated to fill a section.
    fn play(&mut self, words: &[&str], section: &str, chords: &[Chord], lowest: i32) -> Result<(), ScoreError> {
        if !chords.len().is_multiple_of(words.len()) {
            return Err(ScoreError::PartLength { part: words.len(), section: section.into(), steps: chords.len() });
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

    fn note_seconds(&self, step_seconds: f64) -> f64 {
        let seconds = |note: &ScoreNote| note.steps as f64 * step_seconds + RING_SECONDS;
        self.notes.iter().map(|note| seconds(note) * note.keys.len().max(1) as f64).sum()
    }
}

/// A track's parts, by section. Gives nothing at the first mistake.
fn parts<'a>(track: &'a Value, form: &Form, reader: &mut Reader) -> Option<BTreeMap<&'a str, Part<'a>>> {
    let mut parts = BTreeMap::new();
    let mut steps = 0;
    for (name, written) in track.table("part").as_names() {
        let name = name.as_str();
        let span = written.span;
        if name != DEFAULT_PART && !form.chords.contains_key(name) {
            let known = form.chords.keys().copied().chain([DEFAULT_PART]);
            reader.unknown(span, format!("the section `{name}` is not in the form"), name, known);
            return None;
        }
        let words = reported(bars::words(written.as_text()?, form.bar_steps), span, reader)?;
        // The sections' own parts fit in the form once, and so does the default part.
        steps += words.len();
        if steps > 2 * MAX_STEPS {
            reader.error(span, ScoreError::TooManySteps.to_string());
            return None;
        }
        parts.insert(name, Part { words, span });
    }
    Some(parts)
}
