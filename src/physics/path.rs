//! The path that the centre took through the latest tick. The soak checks it.

use crate::math::DVec3;

/// The end of one straight leg.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Waypoint {
    pub position: DVec3,
    /// When it was reached, as a fraction of the tick.
    pub fraction: f64,
    pub leg: Leg,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Leg {
    /// It passes through triggers, and through nothing hard.
    Ordinary,
    /// The way out of a solid, which passes through that solid's surface too.
    Escape,
    /// It crosses nothing.
    Teleport,
}
