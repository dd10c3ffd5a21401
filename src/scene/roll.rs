//! Turning by as much as something has moved, so that it does not slip.

use super::{Drive, Ease, Timeline};
use crate::math::{Bounds, DVec3, sin_cos};

/// Directions and lengths are in the frame that the object's position is in.
#[derive(Clone, Debug)]
pub(crate) struct Roll {
    pub drive: Drive,
    /// The way on, and the way from the floor. They are at right angles.
    pub forward: DVec3,
    pub up: DVec3,
    /// The length here of one of the drive's metres.
    pub gearing: f64,
    /// To its rim, or to its corners.
    pub radius: f64,
    pub tumble: Option<Tumble>,
}

/// How a regular polygon goes from one side to the next, by turning about the corner between them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tumble {
    pub sides: f64,
    /// How far the floor is below the object's position.
    pub floor: f64,
    /// The degrees by which it is turned before it has moved, so that it lies on a side.
    pub first_angle: f64,
    pub ease: Ease,
}

impl Roll {
    pub fn axle(&self) -> DVec3 {
        self.up.cross(self.forward)
    }

    fn side_length(&self, tumble: Tumble) -> f64 {
        2.0 * self.radius * sin_cos(180.0 / tumble.sides).0
    }

    /// The degrees that it has turned about its axle, and how far it is from where it would be if it were round.
    pub(super) fn turn_and_shift(&self, timeline: &Timeline, fraction: f64, side: f64) -> (f64, DVec3) {
        let distance = self.drive.distance(timeline, fraction, side) * self.gearing;
        let Some(tumble) = self.tumble else { return ((distance / self.radius).to_degrees(), DVec3::ZERO) };
        let length = self.side_length(tumble);
        let step = 360.0 / tumble.sides;
        let passed = (distance / length).floor();
        let progress = tumble.ease.progress(distance / length - passed);
        let (sin, cos) = sin_cos((progress - 0.5) * step);
        let corner = self.forward * ((passed + 0.5) * length - distance) - self.up * tumble.floor;
        (tumble.first_angle + (passed + progress) * step, corner + (self.forward * sin + self.up * cos) * self.radius)
    }

    /// Every shift that it can have.
    pub(super) fn shifts(&self) -> Bounds {
        let Some(tumble) = self.tumble else { return Bounds::around(DVec3::ZERO, 0.0) };
        let along = self.forward * self.side_length(tumble) / 2.0;
        let heights = [self.radius * sin_cos(180.0 / tumble.sides).1, self.radius];
        let centres = Bounds::of(heights.map(|height| self.up * (height - tumble.floor)));
        centres.shifted_by(Bounds::of([along, -along]))
    }

    /// An upper bound, in degrees per second.
    pub(super) fn turn_rate(&self) -> f64 {
        let degrees_a_metre = match self.tumble {
            Some(tumble) => 360.0 / tumble.sides / self.side_length(tumble) * tumble.ease.top_slope(),
            None => self.radius.recip().to_degrees(),
        };
        degrees_a_metre * self.gearing * self.drive.top_speed()
    }

    /// Visits each fraction of the latest tick at which it lands on a side.
    pub(super) fn turning_points(&self, timeline: &Timeline, visit: &mut impl FnMut(f64)) {
        if let Some(tumble) = self.tumble {
            self.drive.crossings(timeline, |distance| distance * self.gearing / self.side_length(tumble), visit);
        }
    }

    pub(super) fn describe(&self, visit: &mut impl FnMut(&str, &[f64])) {
        visit("roll", &[self.gearing, self.radius]);
        visit("forward", &self.forward.to_array());
        visit("up", &self.up.to_array());
        if let Some(Tumble { sides, floor, first_angle, ease }) = self.tumble {
            visit("tumble", &[sides, floor, first_angle, f64::from(ease as u8)]);
        }
    }
}
