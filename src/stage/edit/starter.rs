//! A new stage, or a new arena.

use std::path::Path;

use super::Data;
use crate::stage::Mode;

/// The text of a small stage to begin from, with comments that explain it.
pub fn starter(name: &str) -> String {
    named(include_str!("starter.toml"), name)
}

/// The same for an arena of one mode.
pub fn arena_starter(name: &str, mode: Mode) -> String {
    let text = match mode {
        Mode::Race => include_str!("arenas/race.toml"),
        Mode::Sumo => include_str!("arenas/sumo.toml"),
        Mode::Hunt => include_str!("arenas/hunt.toml"),
        Mode::Target => include_str!("arenas/target.toml"),
    };
    named(text, name)
}

fn named(text: &str, name: &str) -> String {
    text.replace("\"My Stage\"", &Data::from(name).to_string())
}

/// A name for the stage in a file: `long-drop.toml` gives "Long Drop".
pub fn name_for(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let capitalised =
        |word: &str| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect();
    stem.split(['-', '_', ' ']).filter(|word| !word.is_empty()).map(capitalised).collect::<Vec<String>>().join(" ")
}
