//! A foot that stands still while its body goes by, and then steps ahead.

use super::{Drive, Frame, Timeline};
use crate::math::{Bounds, DVec3, smoothstep};

/// The steepest slopes of a step's advance and of its lift, each of which is 1 at most, over a step of length 1.
const ADVANCE_SLOPE: f64 = 1.5;
const LIFT_SLOPE: f64 = 3.08;

/// It is placed in the frame in which its body moves, so a planted foot does not depend on the body's pose at all.
#[derive(Clone, Debug)]
pub(crate) struct Leg {
    pub body: Drive,
    /// From the body's frame to the one that the foot's position is in.
    pub socket: Frame,
    /// The metres that the body goes in one cycle.
    pub stride: f64,
    pub lift: f64,
    /// The fraction of a cycle for which the foot is planted. A cycle begins with that.
    pub stance: f64,
    /// The cycles by which it is ahead.
    pub phase: f64,
}

/// Where a foot is.
#[derive(Clone, Copy)]
pub(super) struct FootPlace {
    /// The distance at which the body is level with it.
    pub distance: f64,
    pub height: f64,
}

impl Leg {
    /// When the body has gone `distance` metres.
    pub(super) fn foot_place(&self, distance: f64) -> FootPlace {
        let cycles = distance / self.stride + self.phase;
        let steps = cycles.floor();
        let stepped = ((cycles - steps - self.stance) / (1.0 - self.stance)).max(0.0);
        let arc = 4.0 * stepped * (1.0 - stepped);
        FootPlace {
            distance: (steps + smoothstep(stepped) + self.stance / 2.0 - self.phase) * self.stride,
            height: self.lift * arc * arc,
        }
    }

    /// The frame that the foot's position is in.
    pub(super) fn frame(&self, timeline: &Timeline, fraction: f64, side: f64) -> Frame {
        let foot_place = self.foot_place(self.body.distance(timeline, fraction, side));
        let planted = self.body.frame_at(foot_place.distance, timeline, side) * self.body.neutral * self.socket;
        planted * Frame::shifted(DVec3::Y * foot_place.height)
    }

    /// The most metres by which the foot is ahead of the body, or behind it.
    pub(super) fn lead(&self) -> f64 {
        self.stride / 2.0
    }

    pub(super) fn sweep(&self, bounds: Bounds) -> Bounds {
        let lifted = bounds.shifted_by(Bounds::of([DVec3::ZERO, DVec3::Y * self.lift]));
        self.body.sweep(lifted.transformed(&(self.body.neutral * self.socket).place), self.lead())
    }

    /// How fast the foot can go forwards.
    pub(super) fn advance_speed(&self) -> f64 {
        self.body.top_speed() * ADVANCE_SLOPE / (1.0 - self.stance)
    }

    /// How fast it can rise and fall.
    pub(super) fn lift_speed(&self) -> f64 {
        self.body.top_speed() / self.stride * self.lift * LIFT_SLOPE / (1.0 - self.stance)
    }

    pub(super) fn top_speed(&self) -> f64 {
        libm::hypot(self.advance_speed(), self.lift_speed())
    }

    /// An upper bound, in degrees per second.
    pub(super) fn turn_rate(&self) -> f64 {
        self.body.curvature() * self.advance_speed()
    }

    /// Visits each fraction of the latest tick at which the foot lands, lifts or is highest, or the body turns back.
    pub(super) fn turning_points(&self, timeline: &Timeline, visit: &mut impl FnMut(f64)) {
        for moment in [0.0, self.stance, (1.0 + self.stance) / 2.0] {
            self.body.crossings(timeline, |distance| distance / self.stride + self.phase - moment, visit);
        }
        self.body.motion.turning_points(timeline, visit);
    }

    pub(super) fn describe(&self, visit: &mut impl FnMut(&str, &[f64])) {
        visit("leg", &[self.stride, self.lift, self.stance, self.phase]);
        describe_frame(self.socket, visit);
    }
}

pub(super) fn describe_frame(frame: Frame, visit: &mut impl FnMut(&str, &[f64])) {
    visit("place", &frame.place.to_cols_array());
    visit("turn", &frame.turn.to_cols_array());
}
