//! How mechanics answer: with effects that are gathered over a tick, and settled at its end.

use super::{Event, EventKind, Outcome, World};
use crate::math::DVec3;
use crate::physics::tolerances::SINK_SLACK;
use crate::physics::{BALL_RADIUS, Service, Space};
use crate::scene::{Frame, Poses, Scene, TICK};

/// *Down* has turned sharply if the cosine of a tick's turn is under this: 20 degrees.
const SHARP_TURN: f64 = 0.94;

/// What has asked for a new *down*. A later one beats an earlier.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Claim {
    Ray,
    Volume,
    Touch { impulse: f64 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct End {
    pub share: f64,
    pub outcome: Outcome,
    /// The goal's object and its warp.
    pub goal: Option<(usize, u32)>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Effects {
    pub end: Option<End>,
    pub reached_checkpoint: bool,
    pub(super) down: Option<(Claim, usize, DVec3)>,
    /// The sum of the winds' accelerations, and of how fast each falls with the ball's speed.
    pub(super) wind: (DVec3, f64),
    /// The impulse of the hardest touch on quicksand, and the speed of sinking there.
    pub(super) sinking: Option<(f64, f64)>,
    /// For each press on a hinge: which, the moment in ball weights times metres, and the lever's square.
    pub(super) loads: Vec<(usize, f64, f64)>,
}

/// What a behaviour may see and do as it answers.
pub(crate) struct Context<'a> {
    pub service: &'a Service,
    pub scene: &'a Scene,
    pub poses: &'a mut Poses,
    pub world: &'a mut World,
    pub effects: &'a mut Effects,
    pub events: &'a mut Vec<Event>,
    /// The object that answers.
    pub object: usize,
    /// When the notice was given, as a share of the tick.
    pub share: f64,
}

impl Effects {
    pub fn new() -> Self {
        Self { loads: Vec::with_capacity(32), ..Self::default() }
    }

    #[inline]
    pub fn clear(&mut self) {
        (self.end, self.reached_checkpoint, self.down, self.sinking) = (None, false, None, None);
        self.wind = (DVec3::ZERO, 0.0);
        self.loads.clear();
    }

    /// The earliest end counts, and a goal wins a tie.
    pub fn end(&mut self, share: f64, outcome: Outcome, goal: Option<(usize, u32)>) {
        let rank = |end: &End| end.share - if end.outcome == Outcome::Goal { 1e-6 } else { 0.0 };
        let end = End { share, outcome, goal };
        if self.end.is_none_or(|old| rank(&end) < rank(&old)) {
            self.end = Some(end);
        }
    }
}

impl Context<'_> {
    pub fn space(&mut self) -> Space<'_> {
        let sunk = self.world.down * self.world.sunk;
        Space { service: self.service, scene: self.scene, timeline: &self.world.timeline, poses: self.poses, sunk }
    }

    /// The answering object's frame.
    pub fn frame(&mut self) -> Frame {
        self.poses.frame(self.scene, &self.world.timeline, self.object, self.share)
    }

    /// Reports an event of the answering object, at the ball.
    pub fn announce(&mut self, kind: EventKind) {
        self.events.push(Event { object: self.object, position: self.world.ball.position, kind });
    }

    /// Reports an event of an object, at its origin.
    pub fn announce_at(&mut self, object: usize, kind: EventKind) {
        let position = self.poses.frame(self.scene, &self.world.timeline, object, self.share).origin();
        self.events.push(Event { object, position, kind });
    }

    pub(super) fn claim_down(&mut self, claim: Claim, down: DVec3) {
        let wins = |&(old, object, _): &(Claim, usize, DVec3)| claim > old || claim == old && self.object < object;
        if self.effects.down.as_ref().is_none_or(wins) {
            self.effects.down = Some((claim, self.object, down.normalize_or(self.world.down)));
        }
    }

    /// Applies what was gathered over the tick.
    #[inline]
    pub fn settle(&mut self) {
        // Dividing makes the step implicit, so that no density can blow the ball past the wind's own speed.
        let (pull, damping) = self.effects.wind;
        self.world.blown = if damping > 0.0 { pull / (1.0 + damping * TICK) } else { DVec3::ZERO };
        if self.effects.sinking.is_some() || self.world.sunk > 0.0 {
            self.sink();
        }
        if let Some((_, object, down)) = self.effects.down
            && (self.world.sunk == 0.0 || self.move_with_sand((down - self.world.down) * self.world.sunk))
        {
            if down.dot(self.world.down) < SHARP_TURN {
                self.events.push(Event { object, position: self.world.ball.position, kind: EventKind::Gravity });
            }
            self.world.turn_down_to(down);
        }
    }

    /// Sand is lowered along *down*, so it shifts when that turns. Gives false if the ball cannot go with it.
    fn move_with_sand(&mut self, shift: DVec3) -> bool {
        let position = self.world.ball.position;
        let is_free =
            [0.5, 1.0].into_iter().all(|share| !self.space().is_blocked(position + shift * share, SINK_SLACK));
        if is_free {
            self.world.ball.position += shift;
        }
        is_free
    }

    fn sink(&mut self) {
        let (depth, position) = (self.world.sunk, self.world.ball.position);
        if let Some((_, speed)) = self.effects.sinking {
            let mut fall = (speed * TICK).max(-depth);
            let lowered = position + self.world.down * fall;
            if fall.abs() > SINK_SLACK && self.space().is_blocked(lowered, SINK_SLACK) {
                fall = SINK_SLACK.copysign(fall);
            }
            self.world.sunk = depth + fall;
            self.world.ball.position += self.world.down * fall;
        } else {
            // The sand fills in behind a ball that lifts out of it.
            self.world.sunk = self.space().gap_to_yielding(position).map_or(0.0, |gap| (depth - gap.max(0.0)).max(0.0));
        }
        if self.world.sunk >= 2.0 * BALL_RADIUS {
            self.effects.end(1.0, Outcome::Fall, None);
        }
    }
}
