//! The state and the rules of one arcade game: lives, continues, warps and splits.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tiltway::course::index_after;
use tiltway::save::{Edition, Record};

use super::high_scores::{GameEnding, HighScore};
use super::tally::{BonusTry, Goal, Tally};
use crate::game::library::{StageEntry, StageList};
use crate::online::api::Class;

pub const PICKUPS_A_LIFE: u32 = 50;
const MOST_LIVES: u32 = 99;

/// All that is stored of a game that is suspended.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Game {
    /// When it began, in microseconds since 1970. No other game of its course has the same.
    pub began: u64,
    pub course_key: String,
    pub course_name: String,
    /// The course's edition when the game began.
    pub edition: Edition,
    /// The keys of the course's stages.
    pub stages: Vec<String>,
    /// The stage being played. It is past the last once the course is finished.
    pub index: usize,
    pub lives: u32,
    pub continues_left: u32,
    pub continues_used: u32,
    pub points: u64,
    /// The value of the pickups that count towards the next life.
    pub pickups: u32,
    /// The seconds of every try that has ended, failed ones too. Those of bonus stages are left out.
    pub time: f64,
    /// The time at which each stage was cleared. A stage that was warped past has none.
    pub splits: Vec<Option<f64>>,
    pub assisted: bool,
    pub open_try: Option<OpenTry>,
    /// The key of a bonus stage that is to be played before the stage at `index`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bonus: Option<String>,
    /// The name in the replays folder of each stage's winning run, for a server's board.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clears: Vec<String>,
}

/// A try that has begun and not ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OpenTry {
    /// It is being played. If it is found on resuming, the process was killed or it crashed.
    Rolling,
    /// It was left. This is the name of its file in the replays folder.
    Replay(String),
}

impl Game {
    pub(super) fn new(course: &StageList, began: u64) -> Self {
        Self {
            began,
            course_key: course.key(),
            course_name: course.name.clone(),
            edition: course.edition().unwrap_or_default(),
            stages: stage_keys(course),
            lives: starting_lives(course),
            continues_left: course.course.as_ref().map_or(0, |course| course.continues),
            splits: vec![None; course.stages.len()],
            ..Self::default()
        }
    }

    /// Whether any try has begun.
    pub(super) fn has_rolled(&self) -> bool {
        self.time > 0.0 || self.index > 0 || self.open_try.is_some()
    }

    /// Finds the game's place in a course whose list of stages may have changed.
    ///
    /// The place is the first of the stages still to be played that the course has kept.
    pub(super) fn fit_to(&mut self, stages: Vec<String>) {
        if stages != self.stages {
            let nearest_place = |key: &String| {
                let places = (0..stages.len()).filter(|&place| stages[place] == *key);
                places.min_by_key(|place| place.abs_diff(self.index))
            };
            self.index = self.stages.iter().skip(self.index).find_map(nearest_place).unwrap_or(self.index);
            self.splits.clear();
            self.stages = stages;
        }
        self.index = self.index.min(self.stages.len() - 1);
        self.splits.resize(self.stages.len(), None);
    }

    /// The bonus stage that is due, if the course has it.
    pub fn bonus_stage<'a>(&self, course: &'a StageList) -> Option<&'a Arc<StageEntry>> {
        let key = self.bonus.as_ref()?;
        course.bonus.iter().find(|entry| entry.key == *key)
    }

    /// The stage that is to be played now. The game must not be finished.
    pub fn stage<'a>(&self, course: &'a StageList) -> &'a Arc<StageEntry> {
        self.bonus_stage(course).unwrap_or(&course.stages[self.index])
    }

    pub fn class(&self) -> Class {
        if self.assisted { Class::Assisted } else { Class::Plain }
    }

    pub fn is_finished(&self) -> bool {
        self.index >= self.stages.len()
    }

    /// Whether nothing is left to play, or to play with.
    pub(super) fn is_over(&self) -> bool {
        self.is_finished() || (self.lives == 0 && self.continues_left == 0)
    }

    /// The number of the stage being played, or of the last once the course is finished.
    pub fn stage_number(&self) -> usize {
        self.index.saturating_add(1).min(self.stages.len())
    }

    /// Counts a try that is over, whatever came of it.
    pub(super) fn close_try(&mut self, seconds: f64, assisted: bool) {
        if self.bonus.is_none() {
            self.time += seconds;
        }
        self.assisted |= assisted;
        self.open_try = None;
    }

    pub(super) fn lose_life(&mut self) {
        self.lives = self.lives.saturating_sub(1);
    }

    /// Gives the lives back for a continue, if they are gone and one is left. Says whether it did.
    pub(super) fn use_continue(&mut self, lives: u32) -> bool {
        if self.lives > 0 || self.continues_left == 0 {
            return false;
        }
        self.lives = lives;
        self.continues_left -= 1;
        self.continues_used = self.continues_used.saturating_add(1);
        true
    }

    /// Moves on from a stage whose try has been closed, and gives the points won.
    pub(super) fn clear(&mut self, goal: Goal) -> Tally {
        self.add_pickups(goal.pickups);
        self.splits[self.index] = Some(self.time);
        self.index = index_after(self.index, goal.warp, self.stages.len());
        let mut tally = Tally::of(goal);
        if self.is_finished() {
            tally.add_course_bonus(self.lives, self.continues_used > 0);
        }
        self.points = self.points.saturating_add(tally.total());
        tally
    }

    /// Deals a bonus stage, if the clear that has just been made earns one. None follows the last stage.
    pub(super) fn deal_bonus_stage(&mut self, course: &StageList) {
        let clears = self.splits.iter().flatten().count();
        let earned = course.bonus_after(clears).filter(|_| !self.is_finished());
        self.bonus = earned.map(|entry| entry.key.clone());
    }

    /// Moves on from a bonus stage whose try has been closed, and gives the points won.
    pub(super) fn leave_bonus_stage(&mut self, played: BonusTry) -> Tally {
        self.bonus = None;
        self.add_pickups(played.pickups);
        let tally = Tally::of_bonus(played);
        self.points = self.points.saturating_add(tally.total());
        tally
    }

    /// Moves on from a bonus stage that cannot be played, with nothing won.
    pub(super) fn forfeit_bonus_stage(&mut self) {
        self.bonus = None;
        self.open_try = None;
    }

    fn add_pickups(&mut self, value: u32) {
        let pickups = self.pickups.saturating_add(value);
        self.lives = self.lives.saturating_add(pickups / PICKUPS_A_LIFE).min(MOST_LIVES);
        self.pickups = pickups % PICKUPS_A_LIFE;
    }

    pub(super) fn record(&self) -> Record {
        let mut record = Record::new(self.edition, self.assisted, self.time, self.points);
        record.splits.clone_from(&self.splits);
        record
    }

    /// Its line in the table, if it ends now.
    pub(super) fn high_score(&self) -> HighScore {
        let ending = if self.is_finished() {
            GameEnding::Cleared
        } else if self.lives == 0 {
            GameEnding::GameOver
        } else {
            GameEnding::GivenUp
        };
        HighScore {
            began: Some(self.began),
            initials: String::new(),
            edition: self.edition,
            assisted: self.assisted,
            points: self.points,
            ending,
            stage: self.stage_number(),
            continues: self.continues_used,
            time: self.time,
        }
    }
}

pub(super) fn stage_keys(course: &StageList) -> Vec<String> {
    course.stages.iter().map(|entry| entry.key.clone()).collect()
}

pub(super) fn starting_lives(course: &StageList) -> u32 {
    course.course.as_ref().map_or(1, |course| course.lives)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each letter is a stage.
    fn keys(letters: &str) -> Vec<String> {
        letters.chars().map(String::from).collect()
    }

    fn game(letters: &str) -> Game {
        Game {
            stages: keys(letters),
            splits: vec![None; letters.len()],
            lives: 3,
            continues_left: 1,
            ..Game::default()
        }
    }

    fn win(game: &mut Game, goal: Goal) -> u64 {
        game.close_try(goal.time, false);
        game.clear(goal).total()
    }

    #[test]
    fn a_warp_multiplies_the_points_and_skips_all_but_the_last_stage() {
        let mut game = game("abcd");
        game.close_try(2.0, false);
        game.lose_life();
        assert_eq!(win(&mut game, Goal { time: 10.0, time_limit: Some(30.0), pickups: 3, warp: 1 }), 2300);
        assert_eq!(win(&mut game, Goal { time: 20.0, time_limit: None, pickups: 48, warp: 5 }), (4000 + 4800) * 5);
        assert_eq!((game.index, game.lives, game.is_finished()), (3, 3, false));
        let last = win(&mut game, Goal { time: 1.0, time_limit: Some(60.0), pickups: 0, warp: 1 });
        assert_eq!(last, 5900 + 3000 + 10_000);
        assert!(game.is_finished());
        assert_eq!(game.splits, [Some(12.0), Some(32.0), None, Some(33.0)]);
    }

    #[test]
    fn a_continue_needs_the_last_life_gone_and_costs_the_bonus() {
        let mut game = game("a");
        assert!(!game.use_continue(3));
        game.lives = 0;
        assert!(!game.is_over());
        assert!(game.use_continue(3));
        assert_eq!(win(&mut game.clone(), Goal { time: 60.0, time_limit: None, pickups: 0, warp: 1 }), 3000);
        game.lives = 0;
        assert!(!game.use_continue(3));
        assert!(game.is_over());
    }

    #[test]
    fn a_game_finds_its_place_in_a_changed_course() {
        for (course, place) in [("abcd", 2), ("xyabcd", 4), ("abd", 2), ("da", 0), ("cxxcxx", 3), ("wxyz", 2), ("x", 0)]
        {
            let mut game = Game { index: 2, ..game("abcd") };
            game.fit_to(keys(course));
            assert_eq!((game.index, game.splits.len()), (place, course.len()), "{course}");
        }
    }
}
