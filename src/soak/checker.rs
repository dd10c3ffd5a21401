//! The physics' promises, checked from outside the step.

use std::fmt;

use crate::math::{Bounds, DVec3};
use crate::physics::tolerances::PAST_SEAM;
use crate::physics::{BALL_RADIUS, Collider};
use crate::scene::TICK;
use crate::sim::{EventKind, Layout, Outcome, State};
use crate::stage::Stage;

/// Metres that the ball may be inside a surface, unless it is being squeezed.
const DEEPEST: f64 = 0.01;
/// Joules a kilogram. At the default gravity it would lift the ball 1.4 cm.
const SPARE_ENERGY: f64 = 0.5;
/// A ball that would fit within this many metres of where it is has a way out.
const ESCAPE_DISTANCE: f64 = 0.08;

/// A promise that the physics did not keep.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Breach {
    pub tick: u32,
    pub position: DVec3,
    pub broken: Broken,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Broken {
    NotFinite,
    /// Metres inside an object's surface.
    Inside {
        object: usize,
        depth: f64,
    },
    Through {
        object: usize,
    },
    /// Joules a kilogram, with nothing to give them.
    GainedEnergy {
        energy: f64,
    },
    /// The ball kept its speed, but did not move.
    Stalled,
    FalseCrush,
}

/// Checks the physics' promises on each tick of one run.
#[derive(Clone, Debug)]
pub struct PromiseChecker {
    layout: Layout,
    last: BallSnapshot,
    /// Energy that has been gained and not lost again.
    surplus: f64,
}

#[derive(Clone, Copy, Debug)]
struct BallSnapshot {
    position: DVec3,
    velocity: DVec3,
    down: DVec3,
    blown: bool,
    over: bool,
}

impl BallSnapshot {
    fn of(state: &State) -> Self {
        let blown = state.world.field_acceleration != DVec3::ZERO;
        let over = state.ending().is_some();
        Self { position: state.position(), velocity: state.velocity(), down: state.down(), blown, over }
    }
}

impl PromiseChecker {
    pub fn new(stage: &Stage, state: &State) -> Self {
        Self { layout: Layout::new(stage), last: BallSnapshot::of(state), surplus: 0.0 }
    }

    /// Call this after each step. Nothing is promised after a run's end.
    pub fn check(&mut self, stage: &Stage, state: &State) -> Result<(), Breach> {
        let broken = if self.last.over { None } else { self.broken(stage, state) };
        self.last = BallSnapshot::of(state);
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
        if state.ending().is_some_and(|ending| ending.outcome == Outcome::Crushed) {
            return (!self.met_jump(stage, state) && self.has_room(stage, state)).then_some(Broken::FalseCrush);
        }
        if state.events().iter().any(|event| matches!(event.kind, EventKind::Warp | EventKind::Return)) {
            return None;
        }
        self.overlap(stage, state).or_else(|| self.crossing(stage, state)).or_else(|| self.motion(stage, state))
    }

    fn overlap(&mut self, stage: &Stage, state: &State) -> Option<Broken> {
        let hit = self.layout.nearest(stage, state, state.position(), BALL_RADIUS - DEEPEST)?;
        let is_squeezed =
            state.world.ball.touching().any(|body| !is_inert(stage, body)) && !self.has_room(stage, state);
        let depth = BALL_RADIUS - hit.point.distance(state.position());
        (!is_squeezed).then_some(Broken::Inside { object: hit.object, depth })
    }

    fn has_room(&mut self, stage: &Stage, state: &State) -> bool {
        let ways = (0..27).map(|k| DVec3::from([k % 3, k / 3 % 3, k / 9].map(|n| f64::from(n) - 1.0)));
        let mut spots = ways.map(|way| state.position() + way.normalize_or_zero() * ESCAPE_DISTANCE);
        spots.any(|spot| self.layout.nearest(stage, state, spot, BALL_RADIUS - 1e-3).is_none())
    }

    /// Tests the tick's path against what is still, and then against each moving body as that body sees it.
    fn crossing(&mut self, stage: &Stage, state: &State) -> Option<Broken> {
        let from = self.last.position;
        let to = state.position();
        let layout = &mut self.layout;
        let was_there = |object: usize| {
            !(stage.objects[object].moves || state.world.timeline.jolted && stage.objects[object].can_hide)
        };
        let mut crossed = layout.cast_ray_at(stage, state, from, to - from, was_there);
        stage.service.movers_in(&stage.scene, Bounds::of([from, to]), |mover| {
            let [before, now] = [0.0, 1.0].map(|fraction| layout.frame(stage, state, mover, fraction).place);
            let from = now.transform_point3(before.inverse().transform_point3(from));
            // The ball starts a radius from every surface, so a shorter path cannot cross one.
            if from.distance(to) > BALL_RADIUS && !stage.scene.jumped(mover, &state.world.timeline) {
                crossed =
                    crossed.or_else(|| layout.cast_ray_at(stage, state, from, to - from, |object| object == mover));
            }
        });
        crossed.map(|hit| Broken::Through { object: hit.object })
    }

    /// Whether something may have jumped onto the ball, and pushed it clear.
    fn met_jump(&self, stage: &Stage, state: &State) -> bool {
        let timeline = &state.world.timeline;
        let mut jumped = false;
        let region = Bounds::around(self.last.position, BALL_RADIUS);
        stage.service.movers_in(&stage.scene, region, |mover| jumped |= stage.scene.jumped(mover, timeline));
        jumped || timeline.jolted
    }

    /// Where nothing drives the ball, it gains no more than the work of gravity, and goes where its velocity says.
    fn motion(&mut self, stage: &Stage, state: &State) -> Option<Broken> {
        let last = self.last;
        let velocity = state.velocity();
        let moved = state.position() - self.last.position;
        let is_inert = state.world.ball.touching().all(|body| is_inert(stage, body));
        if !is_inert || last.blown || last.down != state.down() || state.tick() == 1 || self.met_jump(stage, state) {
            return None;
        }
        let gravity = (state.down() + state.lean()).normalize() * stage.physics.gravity;
        let gained = (velocity.length_squared() - last.velocity.length_squared()) / 2.0 - gravity.dot(moved);
        // At each facet of a curve the ball sinks past the seam, is lifted out, and keeps its speed.
        let is_curved =
            |body: usize| matches!(&stage.service.bodies[body].collider, Collider::Mesh(mesh) if mesh.curved);
        let lift = if state.world.ball.touching().any(is_curved) { PAST_SEAM * stage.physics.gravity } else { 0.0 };
        self.surplus = (self.surplus + gained - lift).max(0.0);
        let is_steady = velocity.length() > 1.0 && velocity.distance(last.velocity) < 0.2 * velocity.length();
        if self.surplus > SPARE_ENERGY {
            Some(Broken::GainedEnergy { energy: self.surplus })
        } else if is_steady && moved.length() < 0.5 * velocity.length() * TICK {
            Some(Broken::Stalled)
        } else {
            None
        }
    }
}

/// Whether a hard body can neither push the ball, nor pull it, nor give way.
fn is_inert(stage: &Stage, body: usize) -> bool {
    let surface = stage.service.surface(body);
    let object = &stage.objects[stage.service.bodies[body].owner];
    let drives = surface.belt.is_some() || surface.launch.is_some() || surface.kick > 0.0;
    !(drives || surface.yielding || surface.adhesive || object.moves || object.can_hide)
}

impl Breach {
    /// Says what happened, and to which of the stage's objects.
    pub fn describe(&self, stage: &Stage) -> impl fmt::Display {
        let name = |object: usize| match &stage.objects[object].id {
            Some(id) => format!("`{}`", id.escape_debug()),
            None => format!("object {}", stage.objects[object].entry + 1),
        };
        let what = match self.broken {
            Broken::NotFinite => "has a number that is not finite".into(),
            Broken::Inside { object, depth } => format!("is {:.1} cm inside {}", depth * 100.0, name(object)),
            Broken::Through { object } => format!("has passed through {}", name(object)),
            Broken::GainedEnergy { energy } => format!("has gained {energy:.2} J/kg from nothing"),
            Broken::Stalled => "has stalled".into(),
            Broken::FalseCrush => "is crushed, though it has room".into(),
        };
        format!("at tick {}, at {:.3}, the ball {what}", self.tick, self.position)
    }
}
