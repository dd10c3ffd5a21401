use super::RuleMemory;
use super::down::EdgeTurn;
use super::queue::ActionQueue;
use crate::math::{DVec3, turn_between};
use crate::physics::Ball;
use crate::scene::Timeline;

/// All of a run that a checkpoint brings back.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct World {
    pub timeline: Timeline,
    pub ball: Ball,
    pub down: DVec3,
    pub edge_turn: Option<EdgeTurn>,
    /// Where a heading of 0 points.
    pub forward: DVec3,
    pub lean: DVec3,
    pub heading: u16,
    /// The acceleration that the last tick's winds and magnets give to this one.
    pub field_acceleration: DVec3,
    /// Metres into quicksand.
    pub sunk: f64,
    pub score: u32,
    /// For each pickup, whether it has been collected.
    pub collected: Vec<bool>,
    pub queue: ActionQueue,
    pub rule_memory: RuleMemory,
    pub checkpoint: Option<usize>,
}

impl World {
    /// Like `clone_from`, but it keeps its memory.
    pub fn copy_from(&mut self, other: &Self) {
        let Self {
            timeline,
            ball,
            down,
            edge_turn,
            forward,
            lean,
            heading,
            field_acceleration,
            sunk,
            score,
            collected,
            queue,
            rule_memory,
            checkpoint,
        } = other;
        self.timeline.copy_from(timeline);
        self.ball.copy_from(ball);
        self.collected.clone_from(collected);
        self.queue.copy_from(queue);
        self.rule_memory.copy_from(rule_memory);
        self.down = *down;
        self.edge_turn = *edge_turn;
        self.forward = *forward;
        self.lean = *lean;
        self.heading = *heading;
        self.field_acceleration = *field_acceleration;
        self.sunk = *sunk;
        self.score = *score;
        self.checkpoint = *checkpoint;
    }

    /// About how many numbers it holds, which is what a copy of it costs.
    pub fn size(&self) -> usize {
        let timeline = &self.timeline;
        let scene = 5 * timeline.clocks.len() + 3 * timeline.hinges.len() + timeline.hidden.len();
        scene + self.ball.size() + 3 * self.queue.len() + self.rule_memory.size() + self.collected.len() / 8
    }

    /// The direction of gravity with the lean, and the ball's acceleration under gravity of this strength.
    #[inline]
    pub fn pull(&self, gravity: f64) -> (DVec3, DVec3) {
        let leaning_down = (self.down + self.lean).normalize();
        (leaning_down, leaning_down * gravity + self.field_acceleration)
    }

    /// *Down* as it was before any edge that the ball is rolling round.
    pub fn level_down(&self) -> DVec3 {
        self.edge_turn.map_or(self.down, |turn| turn.level_down)
    }

    /// Marks the pickup of this index as collected, and adds its value to the score.
    pub fn collect(&mut self, index: usize, value: u32) {
        self.collected[index] = true;
        self.score = self.score.saturating_add(value);
    }

    /// Turns *down*, and forward and the lean with it.
    pub fn turn_down_to(&mut self, down: DVec3) {
        if down != self.down {
            let turn = turn_between(self.down, down, self.forward);
            self.forward = (turn * self.forward).reject_from_normalized(down).normalize();
            self.lean = (turn * self.lean).reject_from_normalized(down);
            self.down = down;
        }
    }
}
