//! The description of a score file.

use std::sync::LazyLock;

use crate::sound::drums::Drum;
use crate::sound::instruments::Instrument;
use crate::source::{Field, Kind};

/// The newest version of the score format.
const FORMAT: u32 = 1;

static SCORE: LazyLock<Vec<Field>> = LazyLock::new(|| {
    vec![
        Field::format(FORMAT),
        Field::required("tempo", Kind::number(20.0, 400.0, "beats a minute"), "How fast it is."),
        Field::defaulted("steps_per_beat", Kind::whole(1, 16), 2.0, "A part has one word for each step."),
        Field::defaulted("beats_per_bar", Kind::whole(1, 16), 4.0, "The length of a bar."),
        Field::defaulted("swing", Kind::number(0.0, 0.9, ""), 0.0, "Every second step is late by this much of a step."),
        Field::defaulted("reverb", Kind::FRACTION, 0.2, "How much of a room it is played in."),
        Field::required("form", Kind::list(Kind::Name), "The sections, in the order in which they are played."),
        Field::required("chords", texts(), "For each section, its chords, bar by bar. They set its length."),
        Field::required("track", Kind::list(Kind::Table(track())), "The instruments and the drums."),
    ]
});

/// The keys of a score file.
pub fn score_fields() -> &'static [Field] {
    &SCORE
}

fn texts() -> Kind {
    Kind::Names(Box::new(Kind::Text))
}

fn track() -> Vec<Field> {
    vec![
        Field::optional("instrument", Kind::named(&Instrument::NAMES), "What plays its notes."),
        Field::optional("drum", Kind::named(&Drum::NAMES), "In place of `instrument`."),
        Field::defaulted("level", Kind::number(-60.0, 20.0, "dB"), 0.0, "Its loudness among the other tracks."),
        Field::defaulted("pan", Kind::number(-1.0, 1.0, ""), 0.0, "From the left to the right."),
        Field::defaulted("echo", Kind::FRACTION, 0.0, "The gain of one echo, three steps later on the other side."),
        Field::defaulted("lowest", Kind::Name, "C4", "The lowest note that is taken from a chord."),
        Field::required("part", texts(), "For each section, what it plays there. `all` is for every other section."),
    ]
}
