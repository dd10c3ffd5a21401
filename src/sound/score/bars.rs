//! Text in bars, written out step by step.

use super::MAX_STEPS;
use crate::sound::error::ScoreError;
use crate::sound::notation::Chord;

/// Each bar's words, unless there are too many bars.
fn bars(text: &str, bar_steps: usize) -> Result<Vec<Vec<&str>>, ScoreError> {
    let bars = text.split(['|', '\n']).map(|bar| bar.split_whitespace().collect::<Vec<_>>());
    let bars: Vec<_> = bars.filter(|bar| !bar.is_empty()).collect();
    match bars.len() * bar_steps {
        0 => Err(ScoreError::NoBars),
        1..=MAX_STEPS => Ok(bars),
        _ => Err(ScoreError::TooManySteps),
    }
}

/// One word for each step of a part, with `%` bars written out.
pub(super) fn words(part: &str, bar_steps: usize) -> Result<Vec<&str>, ScoreError> {
    let mut words = Vec::new();
    for (index, bar) in bars(part, bar_steps)?.into_iter().enumerate() {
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

/// The chord at each step of a section.
pub(super) fn chords(line: &str, bar_steps: usize) -> Result<Vec<Chord>, ScoreError> {
    let mut chords = Vec::new();
    for bar in bars(line, bar_steps)? {
        let written = bar.into_iter().map(Chord::parse).collect::<Result<Vec<_>, _>>()?;
        chords.extend((0..bar_steps).map(|step| written[step * written.len() / bar_steps]));
    }
    Ok(chords)
}
