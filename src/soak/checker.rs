//! The physics' promises, checked from outside the step.

use super::motion::MotionCheck;
use super::tick::{BallSnapshot, Tick};
use super::{Breach, Broken};
use crate::physics::SolidSearch;
use crate::sim::{EventKind, Layout, Outcome, State};
use crate::stage::Stage;

/// The search for a solid round the centre is slow. It is made after each teleport and jump, and this often besides.
pub(super) const TICKS_BETWEEN_SOLID_SEARCHES: u32 = 16;

/// Checks the physics' promises on each tick of one run.
#[derive(Clone, Debug)]
pub struct PromiseChecker {
    layout: Layout,
    last: BallSnapshot,
    motion: MotionCheck,
    solids: SolidSearch,
}

impl PromiseChecker {
    pub fn new(stage: &Stage, state: &State) -> Self {
        Self {
            layout: Layout::new(stage),
            last: BallSnapshot::of(state, None),
            motion: MotionCheck::default(),
            solids: SolidSearch::new(),
        }
    }

    /// Call this after each step. Nothing is promised after a run's end, or in a tick that passes a limit on work.
    pub fn check(&mut self, stage: &Stage, state: &State) -> Result<(), Breach> {
        let broken = if self.last.is_over || state.passed_limit().is_some() { None } else { self.broken(stage, state) };
        self.last = BallSnapshot::of(state, Some(&self.last));
        match broken {
            Some(broken) => Err(Breach { tick: state.tick(), position: state.position(), broken }),
            None => Ok(()),
        }
    }

    fn broken(&mut self, stage: &Stage, state: &State) -> Option<Broken> {
        let vectors = [state.position(), state.velocity(), state.down(), state.forward(), state.lean()];
        if !vectors.iter().all(|vector| vector.is_finite()) {
            return Some(Broken::NotFinite);
        }
        let mut tick = Tick::new(stage, state, self.last, &mut self.layout);
        if state.ending().is_some_and(|ending| ending.outcome == Outcome::Crushed) {
            return (!tick.met_jump && tick.has_room_since_crush()).then_some(Broken::FalseCrush);
        }
        let has_returned = tick.has(EventKind::Return);
        let is_teleported = has_returned || tick.has(EventKind::Warp);
        // A return has turned the stage back, so the path cannot be tested against it.
        let on_the_way = if has_returned { None } else { tick.broken_on_path() };
        let may_be_in_solid = is_teleported || tick.met_jump || state.tick() % TICKS_BETWEEN_SOLID_SEARCHES == 1;
        let broken = (tick.overlap().or(on_the_way))
            .or_else(|| may_be_in_solid.then(|| tick.solid_round_centre(&mut self.solids)).flatten());
        if broken.is_some() || is_teleported {
            return broken;
        }
        self.motion.check(&mut tick).or_else(|| tick.stray_down())
    }
}
