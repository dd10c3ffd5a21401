//! What the random search's ways of steering share.
//!
//! Each of them gives a *push*: a vector in the world, whose length is 1 for the full stick.

use super::objective::Objective;
use super::runner::Runner;
use super::surveyor::Surveyor;
use crate::math::{Bounds, DVec3, Random, sin_cos};
use crate::sim::State;

/// The cosine of the steepest slope on which a ball can usually stop, which is about 25°.
const GENTLE_COSINE: f64 = 0.9;
/// Metres within which a machine is near.
const MACHINE_REACH: f64 = 7.0;
/// At most this many machines are looked at, to find the nearest.
const MOST_MACHINES: usize = 32;

/// The nearest origin of a machine, which is a hard body that moves. The one that the ball is touching is left out.
pub(super) fn nearest_machine(objective: &Objective, runner: &Runner, surveyor: &mut Surveyor) -> Option<DVec3> {
    let stage = objective.stage;
    let position = runner.state.position();
    let touched = runner.state.contact().map(|contact| contact.object);
    let mut space = surveyor.space(objective.stage, &runner.state);
    let mut nearest = None;
    let mut least = MACHINE_REACH;
    let mut count = 0;
    stage.service.proxies_in(Bounds::around(position, MACHINE_REACH), |proxy| {
        let object = stage.service.bodies[proxy.body].owner;
        if count < MOST_MACHINES && proxy.hard && stage.scene.moves(object) && Some(object) != touched {
            count += 1;
            let origin = space.frame(object, 1.0).origin();
            if origin.distance(position) < least {
                least = origin.distance(position);
                nearest = Some(origin);
            }
        }
    });
    nearest
}

/// The push that keeps the ball from rolling down the slope that it is on.
pub(super) fn against_slope(objective: &Objective, state: &State) -> DVec3 {
    let downhill = state.contact().map_or(DVec3::ZERO, |contact| level(contact.normal, state));
    -downhill * objective.stage.physics.gravity / objective.acceleration
}

/// Whether a surface is a floor on which the ball can usually stop.
pub(super) fn is_gentle(normal: DVec3, state: &State) -> bool {
    normal.dot(state.down()) < -GENTLE_COSINE
}

/// The part of a vector that is across *down*.
pub(super) fn level(vector: DVec3, state: &State) -> DVec3 {
    vector.reject_from_normalized(state.down())
}

/// A level vector, turned about *down*.
pub(super) fn turned(vector: DVec3, state: &State, degrees: f64) -> DVec3 {
    let (sin, cos) = sin_cos(degrees);
    vector * cos + state.down().cross(vector) * sin
}

/// A level unit vector, at random.
pub(super) fn any_direction(state: &State, random: &mut Random) -> DVec3 {
    turned(state.forward(), state, random.between(0.0, 360.0))
}
