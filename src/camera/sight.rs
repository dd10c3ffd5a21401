//! What stands between the ball and a place for the eye.

use super::{USUAL_TILT_SHARE, drawn_tilt};
use crate::math::{DQuat, DVec3};
use crate::mechanics::Quicksand;
use crate::sim::{Hit, Layout, State};
use crate::stage::{BodyKind, Object, Stage};

/// The player chooses how much of the lean is drawn, so the eye is kept clear over the whole range.
const TILT_SHARES: [f64; 6] = [0.0, 0.2, 0.4, 0.6, 0.8, 1.0];
/// Metres that the eye keeps from a surface, which is more than the corners of the near plane reach.
pub(super) const CLEARANCE: f64 = 0.25;
/// Metres by which an eye is drawn in at a time, until it has its clearance.
const SHORTENING: f64 = 0.03;
/// The ball's foot is this many metres below its centre. A rail that hides it covers a fifth of the ball's height.
const FOOT: f64 = 0.3;
/// A face is a floor if its normal has at least this much along *up*.
const FLOOR: f64 = 0.25;

/// Where one eye is drawn with each share of the tilt.
pub(super) type Places = [DVec3; TILT_SHARES.len()];

/// Asks what stands round the ball in one tick. Each offset is from the ball's centre, before the drawn tilt.
pub(super) struct Sight<'a> {
    stage: &'a Stage,
    state: &'a State,
    layout: &'a mut Layout,
    tilts: [DQuat; TILT_SHARES.len()],
}

impl<'a> Sight<'a> {
    pub fn new(stage: &'a Stage, state: &'a State, layout: &'a mut Layout) -> Self {
        Self { stage, state, layout, tilts: TILT_SHARES.map(|share| drawn_tilt(state, share)) }
    }

    pub fn ball(&self) -> DVec3 {
        self.state.position()
    }

    /// Whether an eye sees the ball, and is `clearance` from every surface.
    pub fn is_clear(&mut self, offset: DVec3, clearance: f64) -> bool {
        self.seen_fraction(offset, clearance) == 1.0 && !self.is_cramped(offset, clearance)
    }

    /// Whether an eye sees the ball's foot too, with the usual tilt.
    pub fn sees_the_foot(&mut self, offset: DVec3) -> bool {
        let foot = self.ball() + self.state.down() * FOOT;
        let eye = self.ball() + drawn_tilt(self.state, USUAL_TILT_SHARE) * offset;
        self.obstacle_between(foot, eye).is_none()
    }

    /// The fraction of `offset` at which an eye sees the ball, and is `clearance` from every surface.
    pub fn clear_fraction(&mut self, offset: DVec3, clearance: f64) -> f64 {
        let length = offset.length();
        let mut fraction = self.seen_fraction(offset, clearance);
        while fraction > 0.0 && self.is_cramped(offset * fraction, clearance) {
            fraction = (fraction - SHORTENING / length).max(0.0);
        }
        fraction
    }

    /// The fraction of `offset` that stops `margin` short of anything on the line from the ball.
    pub fn seen_fraction(&mut self, offset: DVec3, margin: f64) -> f64 {
        let centre = self.state.position();
        let length = offset.length();
        let overshoot = offset + offset.normalize_or_zero() * margin;
        let mut fraction = 1.0_f64;
        for place in self.places(overshoot) {
            if let Some(hit) = self.obstacle_between(centre, place) {
                fraction = fraction.min((hit.point.distance(centre) - margin) / length);
            }
        }
        fraction.max(0.0)
    }

    pub fn is_cramped(&mut self, offset: DVec3, clearance: f64) -> bool {
        let Self { stage, state, .. } = *self;
        let is_wanted = |object: usize| is_obstacle(&stage.objects[object], state);
        let places = self.places(offset);
        places.into_iter().any(|place| self.layout.nearest_of(stage, state, place, clearance, is_wanted).is_some())
    }

    /// Whether the eye can go on from `last_places` through open air, with no floor between it and the ball.
    pub fn is_only_screened(&mut self, last_places: Places, offset: DVec3) -> bool {
        for (last, place) in last_places.into_iter().zip(self.places(offset)) {
            let screen = self.obstacle_between(self.state.position(), place);
            let is_floor = screen.is_some_and(|hit| -hit.normal.dot(self.state.down()) > FLOOR);
            if is_floor || self.obstacle_between(last, place).is_some() {
                return false;
            }
        }
        !self.is_cramped(offset, CLEARANCE)
    }

    fn obstacle_between(&mut self, from: DVec3, to: DVec3) -> Option<Hit> {
        let Self { stage, state, .. } = *self;
        let is_wanted = |object: usize| is_obstacle(&stage.objects[object], state);
        self.layout.cast_ray_at(stage, state, from, to - from, is_wanted)
    }

    pub fn places(&self, offset: DVec3) -> Places {
        self.tilts.map(|tilt| self.state.position() + tilt * offset)
    }
}

/// The eye stays above the quicksand in which a run has ended.
fn is_obstacle(object: &Object, state: &State) -> bool {
    let has_swallowed_the_ball = state.ending().is_some() && state.sunk() > 0.0 && object.has::<Quicksand>();
    is_avoided(object) && !has_swallowed_the_ball
}

/// Whether the camera keeps clear of an object. The picture fades any other that comes between the eye and the ball.
///
/// A goal's posts are hard, but the eye follows the ball between them too closely to avoid them.
pub fn is_avoided(object: &Object) -> bool {
    object.body == BodyKind::Hard && object.part_of.is_none() && !object.is_invisible()
}
