//! The words of a score: note names, chord names and the tones of a chord.

use super::error::ScoreError;

/// The MIDI key of a name such as `C4`, `F#5` or `Bb2`.
pub(super) fn key(name: &str) -> Result<i32, ScoreError> {
    pitch_class(name)
        .and_then(|(class, octave)| Some(class + 12 * (i32::from(octave.parse::<u8>().ok()?) + 1)))
        .filter(|key| (21..=108).contains(key))
        .ok_or_else(|| ScoreError::NotANote(name.into()))
}

/// The semitones above C of a leading letter and accidental, and the rest of the name.
fn pitch_class(name: &str) -> Option<(i32, &str)> {
    let (letter, rest) = name.split_at_checked(1)?;
    let class = [0, 2, 4, 5, 7, 9, 11]["CDEFGAB".find(letter)?];
    Some(match rest.split_at_checked(1) {
        Some(("#", rest)) => (class + 1, rest),
        Some(("b", rest)) => (class - 1, rest),
        _ => (class, rest),
    })
}

#[derive(Clone, Copy)]
pub(super) struct Chord {
    root: i32,
    /// Semitones above the root: the root itself, the third, the fifth and perhaps a seventh.
    intervals: &'static [i32],
}

impl Chord {
    pub fn parse(name: &str) -> Result<Self, ScoreError> {
        let (root, intervals): (i32, &[i32]) = match pitch_class(name) {
            Some((root, "")) => (root, &[0, 4, 7]),
            Some((root, "m")) => (root, &[0, 3, 7]),
            Some((root, "7")) => (root, &[0, 4, 7, 10]),
            Some((root, "m7")) => (root, &[0, 3, 7, 10]),
            Some((root, "maj7")) => (root, &[0, 4, 7, 11]),
            Some((root, "sus")) => (root, &[0, 5, 7]),
            _ => return Err(ScoreError::NotAChord(name.into())),
        };
        Ok(Self { root, intervals })
    }

    /// The keys that `word` plays over this chord, with chord tones placed from the key `lowest` upwards.
    pub fn keys(self, word: &str, lowest: i32) -> Result<Vec<i32>, ScoreError> {
        let place = |class: i32| lowest + (class - lowest).rem_euclid(12);
        let interval = match word {
            // Folding every chord into the same octave keeps its voices moving by small steps.
            "*" => return Ok(self.intervals.iter().map(|interval| place(self.root + interval)).collect()),
            "1" => 0,
            "3" => self.intervals[1],
            "5" => self.intervals[2],
            "7" => self.intervals.get(3).copied().unwrap_or(12),
            "8" => 12,
            "10" => 12 + self.intervals[1],
            "12" => 12 + self.intervals[2],
            _ => return Ok(vec![key(word)?]),
        };
        Ok(vec![place(self.root) + interval])
    }
}
