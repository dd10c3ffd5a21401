//! Medals, type sizes, and how times and names are written.

use bevy::prelude::*;
use tiltway::save::Medal;

pub use crate::clock::clock;
use crate::game::palette::{CORAL, MINT};

/// Type sizes. Each further one costs a glyph atlas.
pub const SMALL: f32 = 13.0;
pub const BODY: f32 = 16.0;
pub const HEADING: f32 = 26.0;
pub const BANNER: f32 = 60.0;

pub fn medal_name(medal: Medal) -> &'static str {
    match medal {
        Medal::Bronze => "Bronze",
        Medal::Silver => "Silver",
        Medal::Gold => "Gold",
        Medal::Author => "Author",
    }
}

/// How far behind (+) or ahead (−) a time is, and its colour.
pub fn gap(seconds: f64) -> (String, Color) {
    if seconds > 0.0 { (format!("+{seconds:.2}"), CORAL) } else { (format!("−{:.2}", seconds.abs()), MINT) }
}

/// One line of someone else's text, cut to fit.
pub fn short(text: &str, most: usize) -> String {
    let line = text.chars().map(|letter| if letter.is_control() { ' ' } else { letter });
    if text.chars().nth(most).is_none() { line.collect() } else { line.take(most - 1).chain(['…']).collect() }
}

/// A number with the word that agrees with it.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
