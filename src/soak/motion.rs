//! The checks of the ball's speed: nothing gives it energy unseen, and a curve takes none.

use super::Broken;
use super::tick::{Tick, is_inert};
use crate::math::{Bounds, DVec3};
use crate::physics::tolerances::PAST_SEAM;
use crate::physics::{BALL_RADIUS, Leg};
use crate::scene::{Motion, TICK};

/// Joules a kilogram. At the default gravity it would lift the ball 1.4 cm.
pub(super) const SPARE_ENERGY: f64 = 0.5;
/// A ball this many metres from a surface is rolling on it, or skipping over it.
const SKIMMING: f64 = 0.006;
/// *Down* faces a surface if its cosine with the normal is over this: 6 degrees.
const FACING: f64 = 0.9945;
/// The fraction of its kinetic energy that the ball would lose at a crease of 4 degrees.
const CREASE_LOSS: f64 = 0.005;
/// How many ticks in a row a ball is watched for skipping, and in how many of them it may touch nothing.
const SKIP_WINDOW: u32 = 60;
const MOST_SKIPS: u32 = 12;
/// In m/s². Gravity that presses the ball onto a surface this hard leaves it no reason to lift.
const PRESSED: f64 = 15.0;

/// What is added up from tick to tick.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct MotionCheck {
    /// Energy that has been gained and not lost again.
    surplus: f64,
    /// The same, on a gravity floor that turns *down* as the ball goes.
    surplus_on_floor: f64,
    /// Ticks for which the ball has skimmed a turning curve, and those of them in which it touched nothing.
    skimmed: u32,
    skips: u32,
}

/// The point of a body that is nearest to the centre.
#[derive(Clone, Copy)]
struct Beneath {
    gap: f64,
    normal: DVec3,
}

impl MotionCheck {
    pub fn check(&mut self, tick: &mut Tick) -> Option<Broken> {
        let skipped = self.skipping(tick);
        let stage = tick.stage;
        let state = tick.state;
        let is_driven = state.ball.body.touching().any(|body| !is_inert(stage, body));
        // Quicksand that the ball is over moves it when *down* turns.
        let is_shifted = state.ball.body.shifted_from.is_some();
        if is_driven
            || is_shifted
            || tick.last.is_blown
            || state.tick() == 1
            || tick.met_jump
            || tick.ends_against_mover()
        {
            self.surplus_on_floor = 0.0;
            return skipped;
        }
        let moved = state.position() - tick.last.position;
        let gravity = (state.down() + state.lean()).normalize() * stage.physics.gravity;
        let quickened = (state.velocity().length_squared() - tick.last.velocity.length_squared()) / 2.0;
        if let Some(broken) = self.energy_on_floor(tick, gravity, quickened) {
            return Some(broken);
        }
        if tick.last.down != state.down() {
            return None;
        }
        let gained = quickened - gravity.dot(moved);
        self.surplus = (self.surplus + gained - tick.lift_of_seams()).max(0.0);
        let velocity = state.velocity();
        let is_steady = velocity.length() > 1.0 && velocity.distance(tick.last.velocity) < 0.2 * velocity.length();
        if self.surplus > SPARE_ENERGY {
            Some(Broken::GainedEnergy { energy: self.surplus })
        } else if is_steady && !tick.ends_at_wormhole() && moved.length() < 0.5 * velocity.length() * TICK {
            Some(Broken::Stalled)
        } else {
            tick.loss_at_seam(-gained, gravity)
        }
    }

    /// Gravity that faces a floor does work only as the ball's height over that floor changes. The rest is the lean's.
    fn energy_on_floor(&mut self, tick: &mut Tick, gravity: DVec3, quickened: f64) -> Option<Broken> {
        let before = std::mem::take(&mut self.surplus_on_floor);
        let state = tick.state;
        // In the air *down* may lag behind the floor, and then it really does work.
        let is_rolling = tick.last.touched.is_some() && state.contact().is_some();
        let body = tick.only_touched().filter(|&body| is_rolling && tick.stage.service.surface(body).attracts)?;
        let start =
            tick.beneath(body, tick.last.position).filter(|start| -start.normal.dot(tick.last.down) > FACING)?;
        let end = tick.beneath(body, state.position()).filter(|end| -end.normal.dot(state.down()) > FACING)?;
        let weight = gravity.dot(state.down());
        let leaning = gravity - state.down() * weight;
        let moved = state.position() - tick.last.position;
        // The lean has turned with *down* during the tick, so its work is known only to the square of that turn.
        let doubt = leaning.length() * moved.length() * state.down().distance_squared(tick.last.down);
        let work = leaning.dot(moved) + doubt + weight * (start.gap - end.gap);
        self.surplus_on_floor = (before + quickened - work).max(0.0);
        (self.surplus_on_floor > SPARE_ENERGY).then_some(Broken::GainedEnergy { energy: self.surplus_on_floor })
    }

    /// A ball that gravity presses into the hollow of a moving curve stays in touch with it.
    fn skipping(&mut self, tick: &mut Tick) -> Option<Broken> {
        let Some(body) = tick.hollow_beneath() else {
            self.skimmed = 0;
            self.skips = 0;
            return None;
        };
        self.skimmed += 1;
        self.skips += u32::from(tick.state.contact().is_none());
        let broken = (self.skips > MOST_SKIPS).then(|| Broken::Skipped { object: tick.owner(body) });
        if self.skimmed == SKIP_WINDOW {
            self.skimmed = 0;
            self.skips = 0;
        }
        broken
    }
}

impl Tick<'_> {
    /// The energy that a curve may give. At each facet the ball sinks past the seam, is lifted out, and keeps its speed.
    pub fn lift_of_seams(&self) -> f64 {
        let stage = self.stage;
        let is_curved = |body: usize| stage.service.bodies[body].collider.mesh().is_some_and(|mesh| mesh.curved);
        if self.state.ball.body.touching().any(is_curved) { PAST_SEAM * stage.physics.gravity } else { 0.0 }
    }

    /// Whether a body that moves has come up to the ball as the tick ends. It may have pushed the ball, and the touch
    /// is then reported in the next tick.
    pub fn ends_against_mover(&mut self) -> bool {
        let stage = self.stage;
        let region = Bounds::around(self.state.position(), BALL_RADIUS + SKIMMING);
        let moves = |body: usize| stage.objects[stage.service.bodies[body].owner].moves;
        stage.service.has_movers_in(&stage.scene, region)
            && self.space.nearest(self.state.position(), BALL_RADIUS + 1e-6, moves).is_some()
    }

    /// Whether the ball stopped at a wormhole that it reached after the run had ended, when nothing answers it.
    fn ends_at_wormhole(&self) -> bool {
        let last = self.path.last();
        self.state.ending().is_some() && last.is_some_and(|last| last.leg == Leg::Teleport)
    }

    fn only_touched(&self) -> Option<usize> {
        let mut touching = self.state.ball.body.touching();
        touching.next().filter(|_| touching.next().is_none())
    }

    /// A body's surface, if a ball at `centre` skims it.
    fn beneath(&mut self, body: usize, centre: DVec3) -> Option<Beneath> {
        let (_, near) = self.space.nearest(centre, BALL_RADIUS + SKIMMING, |other| other == body)?;
        Some(Beneath { gap: near.distance(centre) - BALL_RADIUS, normal: (centre - near).normalize_or_zero() })
    }

    /// The spinning curve that the ball skims, if it rises both ahead of the ball and behind it.
    fn hollow_beneath(&mut self) -> Option<usize> {
        let stage = self.stage;
        let centre = self.state.position();
        let body = self.only_touched()?;
        let owner = self.owner(body);
        let surface = stage.service.surface(body);
        let only_spins = |motion: &Motion| motion.animation.is_none() && motion.hinge.is_none() && !motion.is_machine();
        let is_plain = surface.launch.is_none() && surface.kick == 0.0 && !surface.yielding;
        let is_drum = stage.scene.moves(owner)
            && stage.scene.chain(owner).filter_map(|node| node.motion.as_deref()).all(only_spins)
            && stage.service.bodies[body].collider.mesh().is_some_and(|mesh| mesh.curved);
        let normal = (is_plain && is_drum).then(|| self.beneath(body, centre))??.normal;
        let point = centre - normal * BALL_RADIUS;
        let relative = self.state.velocity() - self.space.velocity_at(owner, point, 1.0);
        let onwards = relative.reject_from_normalized(normal).normalize_or_zero() * BALL_RADIUS;
        let gravity = (self.state.down() + self.state.lean()).normalize() * stage.physics.gravity;
        let mut rises = |way: DVec3| self.beneath(body, centre + way).is_some_and(|there| there.gap < -SKIMMING);
        (-gravity.dot(normal) > PRESSED && rises(onwards) && rises(-onwards)).then_some(body)
    }

    /// A ball that rolls from one facet of a still curve to the next loses no more than its drag takes.
    fn loss_at_seam(&mut self, lost: f64, gravity: DVec3) -> Option<Broken> {
        let body = self.only_touched()?;
        let before = self.last.velocity;
        let after = self.state.velocity();
        let keep = self.stage.service.surface(body).keep;
        let unexplained = lost - before.length_squared() / 2.0 * (1.0 - keep * keep + CREASE_LOSS);
        if unexplained < SPARE_ENERGY {
            return None;
        }
        let (first, first_normal) = self.face_under(body, self.last.position)?;
        let (second, second_normal) = self.face_under(body, self.state.position())?;
        let mesh = self.stage.service.bodies[body].collider.mesh()?;
        let is_rolling = before.dot(first_normal).abs() < 0.01 && after.dot(second_normal).abs() < 0.01;
        // Anything else that the ball struck, such as a rail, would have pushed it some other way.
        let push = after - before * keep - gravity * TICK;
        let is_seam_alone =
            push.normalize_or_zero().dot(second_normal) > 0.99 && first_normal.dot(second_normal) < 0.998;
        let is_seam = mesh.is_smooth_between(first, second);
        (is_rolling && is_seam_alone && is_seam).then_some(Broken::LostEnergy { energy: unexplained })
    }

    /// The triangle whose face a ball at `centre` rests on, and its normal.
    fn face_under(&mut self, body: usize, centre: DVec3) -> Option<(usize, DVec3)> {
        let normal = self.beneath(body, centre)?.normal;
        let hit = self.space.cast_ray(1.0, centre, -normal * 2.0 * BALL_RADIUS, |other| other == body)?;
        Some((hit.index, hit.normal))
    }
}
