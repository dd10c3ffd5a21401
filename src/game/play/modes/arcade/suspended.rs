//! The game that is under way on each course. It is stored at every change, so leaving it at any moment suspends it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tiltway::save::SaveDocument;

use super::game::Game;
use super::high_scores::HighScores;
use crate::game::platform::clock;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SuspendedGames {
    courses: BTreeMap<String, LatestGame>,
}

/// It stays when its game has ended, so that a merge cannot bring that game back.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct LatestGame {
    began: u64,
    /// It goes up at every change.
    revision: u64,
    /// None once it has ended.
    game: Option<Game>,
}

impl LatestGame {
    /// A later game, then an ended one, then a later revision.
    fn precedence(&self) -> (u64, bool, u64) {
        (self.began, self.game.is_none(), self.revision)
    }
}

impl SuspendedGames {
    pub fn get(&self, course_key: &str) -> Option<&Game> {
        self.courses.get(course_key)?.game.as_ref()
    }

    pub fn all(&self) -> impl Iterator<Item = &Game> {
        self.courses.values().filter_map(|latest| latest.game.as_ref())
    }

    /// The time at which a new game begins. It is after the course's last game, even if the clock was put back.
    pub fn next_beginning(&self, course_key: &str) -> u64 {
        let earliest = self.courses.get(course_key).map_or(0, |latest| latest.began.saturating_add(1));
        earliest.max(clock::unix_microseconds() as u64)
    }

    /// The games of either that a merge would drop, since the other has a later game of the same course.
    pub fn displaced_in_merge(&self, other: &Self) -> Vec<Game> {
        let ours = self.all().filter(|game| other.displaces(game));
        let theirs = other.all().filter(|game| self.displaces(game));
        ours.chain(theirs).cloned().collect()
    }

    /// Whether a later game has taken this one's place.
    pub(super) fn displaces(&self, game: &Game) -> bool {
        self.courses.get(&game.course_key).is_some_and(|latest| latest.began > game.began)
    }

    pub(super) fn keep(&mut self, game: &Game) {
        if self.get(&game.course_key) != Some(game) {
            self.revise(game, Some(game.clone()));
        }
    }

    pub(super) fn strike_out(&mut self, game: &Game) {
        self.revise(game, None);
    }

    fn revise(&mut self, game: &Game, kept: Option<Game>) {
        let revision = self.courses.get(&game.course_key).map_or(0, |latest| latest.revision.saturating_add(1));
        self.offer(&game.course_key, LatestGame { began: game.began, revision, game: kept });
    }

    fn offer(&mut self, course_key: &str, offered: LatestGame) {
        if self.courses.get(course_key).is_none_or(|latest| offered.precedence() > latest.precedence()) {
            self.courses.insert(course_key.to_owned(), offered);
        }
    }
}

impl HighScores {
    /// Scores games that can no longer be resumed, as if they had been given up.
    pub fn offer_displaced(&mut self, games: &[Game]) {
        for game in games.iter().filter(|game| game.has_rolled()) {
            self.offer_unless_stale(&game.course_key, game.high_score());
        }
    }
}

impl SaveDocument for SuspendedGames {
    const NAME: &'static str = "suspended-games";
    const FORMAT: u32 = 1;

    fn absorb(&mut self, newer: &Self) {
        for (course_key, latest) in &newer.courses {
            self.offer(course_key, latest.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stale_copy_brings_back_neither_a_life_nor_a_game() {
        let mut game = Game { began: 5, course_key: "a".into(), lives: 3, ..Game::default() };
        let mut games = SuspendedGames::default();
        games.keep(&game);
        let stale = games.clone();
        game.lose_life();
        games.keep(&game);
        games.absorb(&stale);
        assert_eq!(games.get("a"), Some(&game));
        games.strike_out(&game);
        games.absorb(&stale);
        assert_eq!(games.get("a"), None);

        game.began = games.next_beginning("a");
        games.keep(&game);
        assert_eq!(games.get("a"), Some(&game));
    }
}
