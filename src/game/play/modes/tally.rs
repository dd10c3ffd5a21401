//! The rules of an arcade game: lives, points, warps and splits.

use tiltway::save::{Edition, Record};

use crate::game::library::StageList;

const POINTS_A_PICKUP: u64 = 100;
const POINTS_A_SECOND_LEFT: f64 = 100.0;
const PICKUPS_A_LIFE: u32 = 50;
const MOST_LIVES: u32 = 99;
/// A stage with no limit, or a long one, pays for no more seconds than this.
const USUAL_LIMIT: f64 = 60.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Tally {
    /// The stage being played. It is past the last once the course is finished.
    pub index: usize,
    pub lives: u32,
    pub points: u64,
    /// The seconds of every try, failed ones too.
    pub time: f64,
    /// The time at which each stage was cleared. A stage that was warped past has none.
    pub splits: Vec<Option<f64>>,
    pub assisted: bool,
    pickups: u32,
}

impl Tally {
    /// A new game of a course.
    pub fn of(list: &StageList) -> Self {
        Self::new(list.stages.len(), list.course.as_ref().map_or(1, |course| course.lives))
    }

    fn new(stages: usize, lives: u32) -> Self {
        Self { index: 0, lives, points: 0, time: 0.0, splits: vec![None; stages], assisted: false, pickups: 0 }
    }

    pub fn is_finished(&self) -> bool {
        self.index >= self.splits.len()
    }

    pub fn fail(&mut self, time: f64) {
        self.time += time;
        self.lives = self.lives.saturating_sub(1);
    }

    /// Gives the points won.
    pub fn clear(&mut self, time: f64, limit: Option<f64>, pickups: u32, warp: u32) -> u64 {
        let left = (limit.unwrap_or(USUAL_LIMIT).min(USUAL_LIMIT) - time).max(0.0);
        let points = ((left * POINTS_A_SECOND_LEFT) as u64 + u64::from(pickups) * POINTS_A_PICKUP) * u64::from(warp);
        let held = self.pickups.saturating_add(pickups);
        self.lives = (self.lives + held / PICKUPS_A_LIFE).min(MOST_LIVES);
        self.pickups = held % PICKUPS_A_LIFE;
        self.time += time;
        self.points = self.points.saturating_add(points);
        self.splits[self.index] = Some(self.time);
        // A warp never skips the last stage.
        let last = self.splits.len() - 1;
        self.index = if self.index == last { last + 1 } else { (self.index + warp as usize).min(last) };
        points
    }

    pub fn record(&self, edition: Edition) -> Record {
        let mut record = Record::new(edition, self.assisted, self.time, self.points);
        record.splits.clone_from(&self.splits);
        record
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_warp_multiplies_the_points_and_skips_all_but_the_last_stage() {
        let mut tally = Tally::new(4, 3);
        tally.fail(2.0);
        assert_eq!(tally.clear(10.0, Some(30.0), 3, 1), 2300);
        assert_eq!(tally.clear(20.0, None, 48, 5), (4000 + 4800) * 5);
        assert_eq!((tally.index, tally.lives, tally.is_finished()), (3, 3, false));
        tally.clear(1.0, Some(60.0), 0, 1);
        assert!(tally.is_finished());
        assert_eq!(tally.splits, [Some(12.0), Some(32.0), None, Some(33.0)]);
    }
}
