//! Something that a bot must reach: a coin, a checkpoint or a goal.

use super::level;
use crate::math::{DAffine3, DVec3};
use crate::physics::{BALL_RADIUS, Collider, Space};
use crate::stage::Stage;

/// Metres by which a bot means to be inside a trigger's edge.
const ROUND_MARGIN: f64 = 0.25;
const POST_MARGIN: f64 = 0.8;
/// Metres above and below a trigger's foot within which a ball is on its level.
pub(super) const HEIGHT: f64 = 2.5;

#[derive(Clone, Copy)]
pub(super) struct Waymark {
    /// At the height of a ball's centre.
    pub centre: DVec3,
    shape: Shape,
}

#[derive(Clone, Copy)]
enum Shape {
    Round {
        radius: f64,
    },
    /// It is crossed along `through`, and reaches so many metres each way along `across`.
    Opening {
        across: DVec3,
        through: DVec3,
        half_width: f64,
    },
}

impl Waymark {
    /// Where an object's own trigger now stands.
    pub fn of(stage: &Stage, space: &mut Space, object: usize) -> Self {
        let place = space.frame(object, 1.0).place;
        let bodies = &stage.service.bodies;
        let first = bodies.partition_point(|body| body.owner < object);
        let own = (first..bodies.len()).take_while(|&body| bodies[body].owner == object);
        let trigger = own.filter(|&body| !stage.installed.is_shape[body]).map(|body| &bodies[body].collider).next();
        let foot = place.translation;
        let standing = foot + DVec3::Y * BALL_RADIUS;
        let scale = place.matrix3.x_axis.length();
        let (centre, shape) = match trigger {
            Some(&Collider::Opening { width, .. }) => (standing, Shape::opening(&place, width * scale)),
            Some(&Collider::Cylinder { radius, .. }) => (standing, Shape::round(radius * scale)),
            Some(&Collider::Reach(radius)) => (foot, Shape::round(radius)),
            _ => (standing, Shape::round(1.0)),
        };
        Self { centre, shape }
    }

    /// Metres from its centre to its farthest part.
    pub fn size(&self) -> f64 {
        match self.shape {
            Shape::Round { radius } => radius,
            Shape::Opening { half_width, .. } => half_width,
        }
    }

    /// The level vector from a point to the nearest part of it.
    #[inline]
    pub fn offset_from(&self, point: DVec3) -> DVec3 {
        let to_centre = level(self.centre - point);
        match self.shape {
            Shape::Round { radius } => to_centre - to_centre.clamp_length_max(radius),
            Shape::Opening { across, half_width, .. } => {
                to_centre - across * to_centre.dot(across).clamp(-half_width, half_width)
            }
        }
    }

    /// Which way a ball that is close by must roll.
    #[inline]
    pub fn direction_from(&self, point: DVec3) -> DVec3 {
        let to_centre = level(self.centre - point);
        match self.shape {
            Shape::Round { .. } => to_centre.normalize_or_zero(),
            Shape::Opening { through, .. } => self.offset_from(point).normalize_or(through),
        }
    }

    #[inline]
    pub fn is_reached_between(&self, from: DVec3, to: DVec3) -> bool {
        if (to.y - self.centre.y).abs() > HEIGHT {
            return false;
        }
        let start = level(from - self.centre);
        let line = level(to - from);
        match self.shape {
            Shape::Round { radius } => {
                let along = (-start.dot(line) / line.length_squared().max(1e-9)).clamp(0.0, 1.0);
                (start + line * along).length_squared() < radius * radius
            }
            Shape::Opening { across, through, half_width } => {
                let along = -start.dot(through) / line.dot(through);
                (0.0..=1.0).contains(&along) && (start + line * along).dot(across).abs() <= half_width
            }
        }
    }
}

impl Shape {
    fn round(radius: f64) -> Self {
        Self::Round { radius: (radius - ROUND_MARGIN).max(radius / 2.0) }
    }

    fn opening(place: &DAffine3, width: f64) -> Self {
        let across = level(place.matrix3.x_axis).normalize_or(DVec3::X);
        let half_width = (width / 2.0 - POST_MARGIN).max(width / 8.0);
        Self::Opening { across, through: across.cross(DVec3::Y), half_width }
    }
}
