//! A new stage.

use std::path::Path;

use super::Data;

/// The text of a small stage to begin from, with comments that explain it.
pub fn starter(name: &str) -> String {
    include_str!("starter.toml").replace("\"My Stage\"", &Data::from(name).to_string())
}

/// A name for the stage in a file: `long-drop.toml` gives "Long Drop".
pub fn name_for(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let capitalised =
        |word: &str| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect();
    stem.split(['-', '_', ' ']).filter(|word| !word.is_empty()).map(capitalised).collect::<Vec<String>>().join(" ")
}
