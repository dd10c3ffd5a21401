//! Race: laps, the finish, and who is ahead.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::{Match, MatchEvent, ticks};
use crate::sim::{CrowdBall, EventKind, Outcome};
use crate::stage::Stage;

/// How long the others have once someone has won.
const GRACE: u32 = ticks(15.0);
/// Ticks from one measuring of the distances to the next.
const MEASURING_INTERVAL: u32 = 12;
/// At most this many goals are looked at, to find the nearest.
const MOST_GOALS: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct RaceProgress {
    pub laps: u32,
    /// How many of this lap's checkpoints are behind it.
    pub checkpoints: usize,
    /// Metres in a straight line to the next of them, or else to a goal.
    distance: f64,
    /// In seconds.
    pub finish: Option<f64>,
}

impl RaceProgress {
    /// `Less` if it is ahead of the other.
    pub fn rank_against(&self, other: &Self) -> Ordering {
        if self.finish.is_some() || other.finish.is_some() {
            return self.finish.unwrap_or(f64::INFINITY).total_cmp(&other.finish.unwrap_or(f64::INFINITY));
        }
        let passed = |progress: &Self| (progress.laps, progress.checkpoints);
        passed(other).cmp(&passed(self)).then(self.distance.total_cmp(&other.distance))
    }
}

/// Whether a ball is in a checkpoint, or has been through it in the latest tick.
#[inline]
fn is_at(stage: &Stage, ball: &CrowdBall, checkpoint: usize) -> bool {
    ball.state.body.inside().any(|body| stage.service.bodies[body].owner == checkpoint)
        || ball.events().iter().any(|event| event.kind == EventKind::Checkpoint && event.object == checkpoint)
}

impl Match {
    /// Gives whether the race is over.
    pub(super) fn judge_race(&mut self, stage: &Stage) -> bool {
        let mut has_passed = false;
        for player in self.players() {
            if self.rules.players[player].race.finish.is_none() {
                has_passed |= self.pass_checkpoints(stage, player);
                has_passed |= self.pass_goal(stage, player);
            }
        }
        let have_finished = self.players().all(|player| self.rules.players[player].race.finish.is_some());
        let is_over = have_finished || self.is_time_up();
        if is_over || has_passed || self.tick().is_multiple_of(MEASURING_INTERVAL) {
            self.measure_distances(stage);
        }
        is_over
    }

    /// A lap needs every checkpoint in order, and several may be passed in one tick. A race of one lap may skip any.
    #[inline]
    fn pass_checkpoints(&mut self, stage: &Stage, player: usize) -> bool {
        let ball = &self.crowd.balls[player];
        let checkpoints = &stage.party.checkpoints;
        let progress = &mut self.rules.players[player].race;
        let before = progress.checkpoints;
        if stage.party.laps > 1 {
            while checkpoints.get(progress.checkpoints).is_some_and(|&next| is_at(stage, ball, next)) {
                progress.checkpoints += 1;
            }
        } else if let Some(Ok(latest)) = ball.state.checkpoint.map(|object| checkpoints.binary_search(&object)) {
            progress.checkpoints = before.max(latest + 1);
        }
        progress.checkpoints > before
    }

    #[inline]
    fn pass_goal(&mut self, stage: &Stage, player: usize) -> bool {
        let ending = self.ball(player).ending();
        let Some(ending) = ending.filter(|ending| ending.outcome == Outcome::Goal) else { return false };
        let grace_ends = self.tick() + GRACE;
        let own = &mut self.rules.players[player];
        let is_lap = stage.party.laps == 1 || own.race.checkpoints == stage.party.checkpoints.len();
        if is_lap {
            own.race.laps += 1;
            own.race.checkpoints = 0;
            own.score = own.race.laps.into();
            // Each checkpoint can then be entered afresh. Until one is, a fall returns the ball to its start.
            self.crowd.balls[player].state.checkpoint = None;
        }
        if own.race.laps >= stage.party.laps {
            own.race.finish = Some(ending.time);
            self.rules.deadline = self.rules.deadline.min(grace_ends);
            self.events.push(MatchEvent::Finish { player });
            return true;
        }
        if is_lap {
            self.events.push(MatchEvent::Lap { player, lap: own.race.laps });
        }
        self.crowd.balls[player].carry_on();
        is_lap
    }

    /// A ball that has fallen keeps the distance that it had.
    pub(super) fn measure_distances(&mut self, stage: &Stage) {
        for player in self.players() {
            if !self.ball(player).is_in_play() {
                continue;
            }
            let position = self.ball(player).position();
            let progress = &mut self.rules.players[player].race;
            let next = stage.party.checkpoints.get(progress.checkpoints..=progress.checkpoints);
            let objects = next.unwrap_or(&stage.party.goals).iter().take(MOST_GOALS);
            progress.distance = self.crowd.survey(stage, |space| {
                let distances = objects.map(|&object| space.frame(object, 1.0).origin().distance(position));
                distances.fold(f64::INFINITY, f64::min)
            });
        }
    }
}
