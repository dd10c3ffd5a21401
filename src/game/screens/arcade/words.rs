//! How the arcade writes its figures.

use crate::game::play::arcade::{Game, GameEnding, HighScore};

/// With a comma before each three digits.
pub fn grouped(points: u64) -> String {
    if points < 1000 { points.to_string() } else { format!("{},{:03}", grouped(points / 1000), points % 1000) }
}

pub fn stage_reached(game: &Game) -> String {
    format!("Stage {} of {}", game.stage_number(), game.stages.len())
}

/// How a game ended, and where.
pub fn how_far(score: &HighScore) -> String {
    match score.ending {
        GameEnding::Cleared => "All clear".into(),
        GameEnding::GameOver => format!("Out on {}", score.stage),
        GameEnding::GivenUp => format!("Quit on {}", score.stage),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_grouped_in_threes() {
        assert_eq!([0, 999, 1005, 12_030_400].map(grouped), ["0", "999", "1,005", "12,030,400"]);
    }
}
