//! The minimum-length trailing line trace.
//!
//! A creeping ball moves too little in a tick for that step to be tested against a trigger's triangles. So the line
//! that is tested trails from an anchor, which moves up only once the ball is a minimum distance from it. There are
//! two anchors, or the line would be short again after each move. All points are in the trigger's own frame, so a
//! trigger that moves over a still ball works in the same way.

use serde::{Deserialize, Serialize};

use super::tolerances::SHORTEST_TRACE;
use crate::math::DVec3;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct TrailingTrace {
    pub body: usize,
    /// Where the centre last was.
    pub tip: DVec3,
    /// Whether the tip is inside the trigger.
    pub inside: bool,
    /// The newer first.
    anchors: [Anchor; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Anchor {
    pub point: DVec3,
    pub inside: bool,
}

impl TrailingTrace {
    /// A new trace, as after a teleport or a jump.
    pub fn starting_at(body: usize, tip: DVec3, inside: bool) -> Self {
        Self { body, tip, inside, anchors: [Anchor { point: tip, inside }; 2] }
    }

    /// The start of the line to `centre`: the newest of the tip and the anchors that is far enough from it.
    pub fn anchor_for(&self, centre: DVec3) -> Option<Anchor> {
        let tip = Anchor { point: self.tip, inside: self.inside };
        [tip, self.anchors[0], self.anchors[1]].into_iter().find(|anchor| is_long(anchor.point, centre))
    }

    /// The older anchor.
    pub fn tail(&self) -> DVec3 {
        self.anchors[1].point
    }

    pub fn extend_to(&mut self, centre: DVec3, inside: bool) {
        self.tip = centre;
        self.inside = inside;
        if is_long(self.anchors[0].point, centre) {
            self.anchors = [Anchor { point: centre, inside }, self.anchors[0]];
        }
    }
}

fn is_long(from: DVec3, to: DVec3) -> bool {
    from.distance_squared(to) >= SHORTEST_TRACE * SHORTEST_TRACE
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_creeping_ball_always_has_a_line_between_one_and_two_minimum_lengths() {
        let step = SHORTEST_TRACE / 97.0;
        let mut trace = TrailingTrace::starting_at(0, DVec3::ZERO, false);
        for tick in 1..2000 {
            let centre = DVec3::X * step * f64::from(tick);
            let length = trace.anchor_for(centre).map(|anchor| anchor.point.distance(centre));
            if tick > 98 {
                assert!(
                    length.is_some_and(|length| length >= SHORTEST_TRACE && length <= 2.0 * (SHORTEST_TRACE + step))
                );
            }
            trace.extend_to(centre, false);
        }
    }

    #[test]
    fn a_fast_ball_is_traced_from_its_tip_so_that_no_corner_is_cut() {
        let mut trace = TrailingTrace::starting_at(0, DVec3::ZERO, false);
        trace.extend_to(DVec3::X, true);
        assert_eq!(trace.anchor_for(DVec3::Y), Some(Anchor { point: DVec3::X, inside: true }));
    }
}
