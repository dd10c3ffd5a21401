use crate::math::{DVec2, DVec3, sin_cos};
use crate::stage::FULL_STICK;

/// The steps of a heading in one whole turn.
const TURN: f64 = 65_536.0;

/// What the player does in one tick, in whole numbers so that a replay holds it exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Input {
    pub(crate) stick: [i8; 2],
    pub(crate) heading: u16,
}

impl Input {
    /// `stick` is right and forward, each from −1 to 1. `heading` is in degrees about *up*, so that 90 faces left.
    pub fn new(stick: DVec2, heading: f64) -> Self {
        Self {
            stick: stick.to_array().map(|axis| (axis.clamp(-1.0, 1.0) * FULL_STICK).round() as i8),
            heading: (heading / 360.0 * TURN).round() as i64 as u16,
        }
    }

    pub fn stick(self) -> DVec2 {
        DVec2::from(self.stick.map(f64::from)) / FULL_STICK
    }

    /// Degrees, from 0 up to 360.
    pub fn heading(self) -> f64 {
        f64::from(self.heading) * (360.0 / TURN)
    }

    /// Where the stick's right and forward point.
    #[inline]
    pub(crate) fn axes(self, down: DVec3, forward: DVec3) -> [DVec3; 2] {
        let (sin, cos) = sin_cos(self.heading());
        let right = down.cross(forward);
        [right * cos + forward * sin, forward * cos - right * sin]
    }
}
