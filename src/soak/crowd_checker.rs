//! The physics' promises for balls that meet. One that meets no other moves as it does alone, which the soak of one
//! ball checks.

use super::checker::TICKS_BETWEEN_SOLID_SEARCHES;
use super::motion::SPARE_ENERGY;
use super::tick::{BallSnapshot, DEEPEST, Tick, is_inert};
use super::{Breach, Broken};
use crate::physics::{BALL_RADIUS, MOST_BALLS, SolidSearch};
use crate::sim::{Crowd, CrowdBall, EventKind, Layout, Outcome, State};
use crate::stage::Stage;

pub(super) struct CrowdChecker {
    layout: Layout,
    solids: SolidSearch,
    /// The stage with one ball at a time on it.
    state: State,
    /// As the tick began.
    last: Vec<BallSnapshot>,
    /// For each ball, whether it has just been put on the stage.
    has_arrived: [bool; MOST_BALLS],
    /// Energy that the balls which meet have gained together, and not lost again.
    surplus: f64,
}

/// What one ball's tick adds to the account of energy.
#[derive(Clone, Copy)]
enum Energy {
    /// In J/kg, beyond the work of gravity.
    Gained(f64),
    /// Something drove, blew, turned or teleported it.
    Unknown,
}

impl CrowdChecker {
    pub fn new(stage: &Stage, crowd: &Crowd) -> Self {
        Self {
            layout: Layout::new(stage),
            solids: SolidSearch::new(),
            state: crowd.state_of(0, 0),
            last: Vec::new(),
            has_arrived: [false; MOST_BALLS],
            surplus: 0.0,
        }
    }

    pub fn note_arrival(&mut self, ball: usize) {
        self.has_arrived[ball] = true;
    }

    /// Call this just before each step, with every ball in play.
    pub fn begin_tick(&mut self, crowd: &Crowd) {
        self.last.clear();
        self.last.extend(crowd.balls.iter().map(|ball| BallSnapshot::of_ball(&ball.state, ball.contact(), None)));
    }

    /// Call this after each step.
    pub fn check(&mut self, stage: &Stage, crowd: &Crowd) -> Result<(), Breach> {
        let breach =
            |ball: usize, broken| Breach { tick: crowd.tick(), position: crowd.balls[ball].position(), broken };
        let has_met = |ball: &usize| crowd.contacts().iter().any(|contact| contact.balls.contains(ball));
        let mut gained = Some(0.0);
        let mut crushed = None;
        for ball in 0..crowd.balls.len() {
            let has_arrived = std::mem::take(&mut self.has_arrived[ball]);
            if let Some(broken) = overlap_of(crowd, ball) {
                return Err(breach(ball, broken));
            }
            if !has_met(&ball) {
                continue;
            }
            let energy = self.check_ball(stage, crowd, ball).map_err(|broken| breach(ball, broken))?;
            gained = match energy {
                Energy::Gained(own) if !has_arrived => gained.map(|sum| sum + own),
                _ => None,
            };
            if crowd.balls[ball].ending().is_some_and(|ending| ending.outcome == Outcome::Crushed) {
                crushed = Some(ball);
            }
        }
        let Some(gained) = gained else { return Ok(()) };
        if let Some(ball) = crushed {
            return Err(breach(ball, Broken::FalseCrush));
        }
        self.surplus = (self.surplus + gained).max(0.0);
        match (0..crowd.balls.len()).find(has_met) {
            Some(ball) if self.surplus > SPARE_ENERGY => {
                Err(breach(ball, Broken::GainedEnergy { energy: self.surplus }))
            }
            _ => Ok(()),
        }
    }

    fn check_ball(&mut self, stage: &Stage, crowd: &Crowd, ball: usize) -> Result<Energy, Broken> {
        crowd.copy_state_of(ball, 0, &mut self.state);
        let state = &self.state;
        let last = self.last[ball];
        let mut tick = Tick::new(stage, state, last, &mut self.layout);
        tick.path = crowd.path_of(ball);
        if state.ending().is_none() {
            let is_searched = state.tick().is_multiple_of(TICKS_BETWEEN_SOLID_SEARCHES);
            let broken = tick.overlap().or_else(|| tick.broken_on_path());
            let broken = broken.or_else(|| is_searched.then(|| tick.solid_round_centre(&mut self.solids)).flatten());
            broken.map_or(Ok(()), Err)?;
        }
        let body = &state.ball.body;
        let is_driven = body.touching().any(|body| !is_inert(stage, body)) || body.shifted_from.is_some();
        let is_moved = tick.met_jump || tick.has(EventKind::Warp) || last.path_start != last.position;
        if is_driven || is_moved || last.is_blown || last.down != state.down() || tick.ends_against_mover() {
            return Ok(Energy::Unknown);
        }
        let gravity = (state.down() + state.lean()).normalize() * stage.physics.gravity;
        let quickened = (state.velocity().length_squared() - last.velocity.length_squared()) / 2.0;
        Ok(Energy::Gained(quickened - gravity.dot(state.position() - last.position) - tick.lift_of_seams()))
    }
}

fn overlap_of(crowd: &Crowd, ball: usize) -> Option<Broken> {
    let own = &crowd.balls[ball];
    if !own.position().is_finite() || !own.velocity().is_finite() {
        return Some(Broken::NotFinite);
    }
    // Quicksand lowers a ball between two steps, and the next step parts it from any ball beneath.
    let centre_of = |ball: &CrowdBall| ball.state.body.shifted_from.unwrap_or(ball.position());
    let others = crowd.balls[..ball].iter().filter(|other| own.is_in_play() && other.is_in_play());
    let depths = others.map(|other| 2.0 * BALL_RADIUS - centre_of(other).distance(centre_of(own)));
    depths.reduce(f64::max).filter(|&depth| depth > DEEPEST).map(|depth| Broken::InsideBall { depth })
}
