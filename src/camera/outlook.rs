//! How much higher the chase camera must be to show where the ball is going.

use super::boom::Framing;
use super::{USUAL_TILT_SHARE, drawn_tilt};
use crate::math::{DVec3, smoothstep};
use crate::mechanics::GravityFloor;
use crate::sim::{Layout, State};
use crate::stage::Stage;

/// A flight is foreseen in so many straight pieces, each so many seconds long.
const PIECES: usize = 16;
const PIECE: f64 = 0.15;
/// The landing is framed from where the ball will be in this many seconds too, since the eye takes as long to rise.
const LEAD: f64 = 0.25;
/// A hop that stays lower than this many metres over its landing leaves the view alone.
const LOWEST_FLIGHT: f64 = 1.5;
/// The most degrees below the middle of the view at which a landing is shown. The view's edge is at 30.
const LOWEST_LANDING: f64 = 20.0;
/// The most degrees of rise, and the degrees between those that are tried.
const MOST_RISE: f64 = 60.0;
const RISE_STEP: f64 = 5.0;
/// The degrees of rise that double the boom's length.
const DOUBLING_RISE: f64 = 55.0;
/// The ground is felt this many metres ahead of the ball, and this many down.
const FEELER_AHEAD: f64 = 1.5;
const FEELER_DEPTH: f64 = 5.0;
/// Over a planet it rises by up to these degrees, as the radius in metres shrinks from the first to the second.
const PLANET_RISE: f64 = 38.0;
const PLANET_RADII: [f64; 2] = [40.0, 7.0];

impl Framing {
    /// Looking down by `rise` more degrees, from farther away.
    pub fn risen(self, rise: f64) -> Self {
        Self { look_down: self.look_down + rise, length: self.length * (1.0 + rise / DOUBLING_RISE), ..self }
    }
}

/// Where a ball in the air will come down, if gravity stays as it is.
pub(super) fn landing(stage: &Stage, state: &State, layout: &mut Layout) -> Option<DVec3> {
    if state.contact().is_some() {
        return None;
    }
    let mut from = state.position();
    for piece in 1..=PIECES {
        let to = position_in(stage, state, piece as f64 * PIECE);
        if let Some(hit) = layout.cast_ray(stage, state, from, to - from) {
            return Some(hit.point);
        }
        from = to;
    }
    None
}

/// The least degrees of rise that keep a landing in view.
pub(super) fn rise_for_landing(stage: &Stage, state: &State, framing: &Framing, landing: DVec3) -> f64 {
    let untilt = drawn_tilt(state, USUAL_TILT_SHARE).inverse();
    let mut rise = 0.0;
    for ball in [state.position(), position_in(stage, state, LEAD)] {
        let offset = landing - ball;
        if offset.dot(state.down()) < LOWEST_FLIGHT {
            continue;
        }
        while rise < MOST_RISE && degrees_below_middle(&framing.risen(rise), untilt * offset) > LOWEST_LANDING {
            rise += RISE_STEP;
        }
    }
    rise
}

/// The degrees of rise that show the ground beyond the horizon of a small planet.
pub(super) fn rise_for_planet(stage: &Stage, state: &State, layout: &mut Layout, ahead: DVec3) -> f64 {
    let mut normal_under = |point: DVec3| {
        let ground = layout.cast_ray(stage, state, point, state.down() * FEELER_DEPTH)?;
        stage.objects[ground.object].has::<GravityFloor>().then_some(ground.normal)
    };
    let Some(here) = normal_under(state.position()) else { return 0.0 };
    let Some(there) = normal_under(state.position() + ahead * FEELER_AHEAD) else { return 0.0 };
    let curvature = (there - here).dot(ahead) / FEELER_AHEAD;
    let [flattest, roundest] = PLANET_RADII.map(f64::recip);
    PLANET_RISE * smoothstep(((curvature - flattest) / (roundest - flattest)).clamp(0.0, 1.0))
}

fn position_in(stage: &Stage, state: &State, seconds: f64) -> DVec3 {
    let gravity = (state.down() + state.lean()).normalize_or_zero() * stage.physics.gravity;
    state.position() + state.velocity() * seconds + gravity * (seconds * seconds / 2.0)
}

/// `offset` is from the ball.
fn degrees_below_middle(framing: &Framing, offset: DVec3) -> f64 {
    let eye = framing.eye();
    let seen = eye.rotation.inverse() * (offset - eye.position);
    libm::atan2(-seen.y, -seen.z).to_degrees()
}
