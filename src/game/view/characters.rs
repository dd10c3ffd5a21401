//! Who is in which ball. A character is an index into [`worlds::balls`].

use tiltway::save::Medal;
use tiltway::stage::Stage;

use super::worlds;
use crate::game::play::Character;

/// The rival of any medal whose own holder is in the player's ball.
const STAND_IN: usize = 0;

/// Which character this is on a stage, for a player who has chosen `ball`.
pub fn character_index(character: Character, stage: &Stage, ball: Option<usize>) -> usize {
    let player = worlds::ball_of(stage, ball);
    match character {
        Character::Player => player,
        Character::Rival(medal) if holder_of(medal) == player => STAND_IN,
        Character::Rival(medal) => holder_of(medal),
        Character::InOwnBall(index) | Character::InTintedBall(index) => index,
    }
}

/// Each medal is held by the character of a later world than the last.
fn holder_of(medal: Medal) -> usize {
    medal.count()
}

/// The stage on which the character select shows them.
pub fn podium() -> Stage {
    worlds::load_model("podium")
}

/// The stage on which a party's first three stand.
pub fn winners_podium() -> Stage {
    worlds::load_model("winners")
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::game::library::CHARACTER_MEDALS;

    #[test]
    fn the_player_and_the_four_rivals_are_five_characters() {
        let stage = podium();
        for ball in 0..CHARACTER_MEDALS.len() {
            let rivals = Medal::ALL.map(|medal| character_index(Character::Rival(medal), &stage, Some(ball)));
            let all: BTreeSet<_> = rivals.into_iter().chain([ball]).collect();
            assert_eq!(all.len(), 5);
            assert!(all.last() < Some(&worlds::balls().len()));
        }
    }
}
