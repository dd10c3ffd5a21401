use super::rules::Queued;
use crate::math::{DVec3, turn_between};
use crate::physics::Ball;
use crate::scene::Timeline;

/// All of a run that a checkpoint brings back.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct World {
    pub timeline: Timeline,
    pub ball: Ball,
    pub down: DVec3,
    /// Where a heading of 0 points.
    pub forward: DVec3,
    pub lean: DVec3,
    pub heading: u16,
    /// The acceleration that the last tick's winds give to this one.
    pub blown: DVec3,
    /// Metres into quicksand.
    pub sunk: f64,
    pub score: u32,
    /// One for each object that is used up.
    pub spent: Vec<bool>,
    /// The next to apply is last.
    pub queue: Vec<Queued>,
    pub checkpoint: Option<usize>,
}

impl World {
    /// Like `clone_from`, but it keeps its memory.
    pub fn copy_from(&mut self, other: &Self) {
        let Self { timeline, ball, down, forward, lean, heading, blown, sunk, score, spent, queue, checkpoint } = other;
        self.timeline.copy_from(timeline);
        self.ball.copy_from(ball);
        self.spent.clone_from(spent);
        self.queue.clone_from(queue);
        (self.down, self.forward, self.lean, self.heading) = (*down, *forward, *lean, *heading);
        (self.blown, self.sunk, self.score, self.checkpoint) = (*blown, *sunk, *score, *checkpoint);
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
