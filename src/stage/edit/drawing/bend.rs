//! Finds the straight or the turn that ends at a point, and the slope that gains a height.
//!
//! Points are seen from above, from the start of the piece: X is to the right, and Y is ahead.

use super::handle::Steps;
use crate::math::{DVec2, sin_cos};

/// Beyond this many degrees the end comes back towards the start, and says little about the radius.
const WIDEST_FREE_TURN: f64 = 270.0;
/// However fine the steps, a drag within this many degrees of turn makes a straight.
const SLIGHTEST_TURN: f64 = 3.0;
const LONGEST: f64 = 2000.0;
const STEEPEST: f64 = 75.0;
/// The number of places along a piece at which its slope is sampled.
const SAMPLES: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Course {
    Straight { length: f64 },
    Turn { degrees: f64, radius: f64 },
}

/// A piece's slope changes evenly from one of these to the other, in degrees.
#[derive(Clone, Copy)]
pub(super) struct Slopes {
    pub from: f64,
    pub to: f64,
}

impl Course {
    pub fn end(self, slopes: Slopes) -> DVec2 {
        match self {
            Self::Straight { length } => DVec2::Y * length * slopes.run(),
            Self::Turn { degrees, radius } => {
                let (sin, cos) = sin_cos(degrees.abs());
                DVec2::new((cos - 1.0) * degrees.signum(), sin) * radius
            }
        }
    }

    /// The course that ends nearest to `point`, in whole steps. A turn is no tighter than `least_radius`.
    pub fn towards(self, point: DVec2, slopes: Slopes, least_radius: f64, steps: Steps) -> Self {
        if let Self::Turn { degrees, radius } = self
            && degrees.abs() > WIDEST_FREE_TURN
        {
            return Self::Turn { degrees: wound_to(point, degrees, radius, steps), radius };
        }
        // A chord makes half the turn's angle with the heading.
        let exact = 2.0 * libm::atan2(-point.x, point.y).to_degrees();
        let degrees = steps.turn(exact).clamp(-WIDEST_FREE_TURN, WIDEST_FREE_TURN);
        let is_just_behind = point.y <= 0.0 && point.x.abs() < least_radius;
        if degrees.abs() < SLIGHTEST_TURN || is_just_behind {
            return Self::Straight { length: steps.size((point.y / slopes.run()).min(LONGEST), 0.0) };
        }
        let chord = Self::Turn { degrees, radius: 1.0 }.end(slopes);
        let radius = point.dot(chord) / chord.length_squared();
        Self::Turn { degrees, radius: steps.size(radius.min(LONGEST), least_radius) }
    }

    /// How far its end is above its start.
    pub fn rise(self, slopes: Slopes) -> f64 {
        match self {
            Self::Straight { length } => length * slopes.mean(|sin, _| sin),
            // A turn keeps its radius in plan, however steep it is.
            Self::Turn { degrees, radius } => {
                degrees.abs().to_radians() * radius * slopes.mean(|sin, cos| sin / cos.max(0.2))
            }
        }
    }

    /// The slope to end with, so that it rises by this much.
    pub fn slope_for(self, rise: f64, from: f64) -> f64 {
        let mut low = -STEEPEST;
        let mut high = STEEPEST;
        for _ in 0..30 {
            let middle = (low + high) / 2.0;
            if self.rise(Slopes { from, to: middle }) < rise {
                low = middle;
            } else {
                high = middle;
            }
        }
        (low + high) / 2.0
    }

    pub fn words(self) -> String {
        match self {
            Self::Straight { length } => format!("straight {length} m"),
            Self::Turn { degrees, radius } => {
                let way = if degrees > 0.0 { "left" } else { "right" };
                format!("{}° {way}, radius {radius} m", degrees.abs())
            }
        }
    }
}

/// A helix keeps its radius, and its end goes round to the point.
fn wound_to(point: DVec2, degrees: f64, radius: f64, steps: Steps) -> f64 {
    let way = degrees.signum();
    let bearing = libm::atan2(point.y, point.x * way + radius).to_degrees();
    let laps = ((degrees.abs() - bearing) / 360.0).round();
    steps.turn(bearing + laps * 360.0).max(steps.degrees) * way
}

impl Slopes {
    /// The length in plan of each metre of a straight.
    fn run(self) -> f64 {
        self.mean(|_, cos| cos).max(0.1)
    }

    /// The mean along the piece of a function of the slope's sine and cosine.
    fn mean(self, of: impl Fn(f64, f64) -> f64) -> f64 {
        let sample = |index: u32| {
            let fraction = (f64::from(index) + 0.5) / f64::from(SAMPLES);
            let (sin, cos) = sin_cos(self.from + (self.to - self.from) * fraction);
            of(sin, cos)
        };
        (0..SAMPLES).map(sample).sum::<f64>() / f64::from(SAMPLES)
    }
}
