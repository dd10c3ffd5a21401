//! The names of players, and the other text that people give a server.

use tiltway::source::printable;
use unicode_normalization::UnicodeNormalization;

use super::ids::Id;

/// In characters.
pub const LONGEST_NAME: usize = 24;
const LONGEST_LABEL: usize = 80;
/// Unicode counts the Hangul fillers as letters.
const INVISIBLE_LETTERS: [char; 4] = ['\u{115f}', '\u{1160}', '\u{3164}', '\u{ffa0}'];

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum NameError {
    #[error("a name needs a letter or a digit")]
    Blank,
    #[error("a name is past the limit of {LONGEST_NAME} characters")]
    TooLong,
    #[error("a name may have no control character")]
    Control,
}

/// A name as it is stored, with its accents composed and one space between words.
pub fn player_name(typed: &str) -> Result<String, NameError> {
    let name = one_line(typed);
    if name.chars().any(is_control) {
        return Err(NameError::Control);
    }
    if name.chars().count() > LONGEST_NAME {
        return Err(NameError::TooLong);
    }
    if !name.chars().any(|letter| letter.is_alphanumeric() && !INVISIBLE_LETTERS.contains(&letter)) {
        return Err(NameError::Blank);
    }
    Ok(name)
}

/// What a player is called who has given no name, or whose name is hidden.
pub fn default_name(player: &Id) -> String {
    format!("Player {}", &player.as_str()[..4])
}

/// The name of a pack, a stage or its author, or words to search for: one short line, with no control character.
pub fn label(text: &str) -> String {
    one_line(text).chars().filter(|&letter| !is_control(letter)).take(LONGEST_LABEL).collect()
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect()
}

/// Those that change the direction of text count too.
fn is_control(letter: char) -> bool {
    let alone = letter.to_string();
    printable(&alone) != alone
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_tidied_or_refused_with_its_cause() {
        assert_eq!(player_name("  Zoe\u{308} \t <b>").unwrap(), "Zoë <b>");
        assert_eq!(player_name(&"é".repeat(LONGEST_NAME + 1)), Err(NameError::TooLong));
        assert_eq!(player_name(" \u{200b}\u{3164} "), Err(NameError::Blank));
        for hostile in ["a\0", "a\u{1b}[2J", "a\u{202e}b"] {
            assert_eq!(player_name(hostile), Err(NameError::Control));
        }
    }
}
