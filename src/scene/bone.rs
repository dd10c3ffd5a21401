//! The two bones that join a hip to a foot.

use super::leg::describe_frame;
use super::{Frame, Leg, Timeline};
use crate::math::{Bounds, DMat3, DVec3};

/// A knee stops short of straight, and of folded, by this fraction of the shorter bone. There it would turn at once.
const KNEE_MARGIN: f64 = 0.02;
/// How many moments of a cycle are tried to find how far the hip gets from the ankle.
const SAMPLES: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BoneKind {
    Thigh,
    Shin,
}

/// Points and lengths are in the frame that the foot's position is in.
#[derive(Clone, Debug)]
pub(crate) struct Bone {
    pub leg: Leg,
    pub kind: BoneKind,
    pub ankle: DVec3,
    /// From the ankle, when the body is level with the foot.
    pub hip: DVec3,
    /// The unit vector about which the knee bends.
    pub knee_axis: DVec3,
    pub thigh: f64,
    pub shin: f64,
    /// To the frame that the object's position is in, from the middle of the bone with Y towards the hip.
    pub offset: Frame,
    /// An upper bound, in degrees per second, which [`measured`](Self::measured) finds.
    pub turn_rate: f64,
}

impl Bone {
    /// The frame that the object's position is in.
    pub(super) fn frame(&self, timeline: &Timeline, fraction: f64, side: f64) -> Frame {
        let foot = self.leg.frame(timeline, fraction, side);
        let body = self.leg.body.motion.frame(timeline, fraction, side) * self.leg.socket;
        let hip = foot.place.inverse().transform_point3(body.place.transform_point3(self.ankle + self.hip));
        let to_hip = hip - self.ankle;
        let up = to_hip.normalize_or(self.hip.normalize());
        let forward = self.knee_axis.cross(up).normalize_or(up.any_orthonormal_vector());
        let span = self.within_reach(to_hip.length());
        let (along, out) = self.knee(span);
        let knee = up * along + forward * out;
        let [low, high] = match self.kind {
            BoneKind::Thigh => [knee, up * span],
            BoneKind::Shin => [DVec3::ZERO, knee],
        };
        let x_axis = forward.cross(up);
        let y_axis = (high - low).normalize();
        let turn = DMat3::from_cols(x_axis, y_axis, x_axis.cross(y_axis));
        foot * Frame::rigid(turn, self.ankle + (low + high) / 2.0) * self.offset
    }

    /// The nearest distance from the ankle to the hip that the bones can span.
    pub fn within_reach(&self, span: f64) -> f64 {
        let margin = KNEE_MARGIN * self.thigh.min(self.shin);
        span.clamp((self.thigh - self.shin).abs() + margin, self.thigh + self.shin - margin)
    }

    /// How far the knee is along the line from the ankle to the hip, and out from it.
    fn knee(&self, span: f64) -> (f64, f64) {
        let along = (span * span + self.shin * self.shin - self.thigh * self.thigh) / (2.0 * span);
        (along, (self.shin * self.shin - along * along).max(0.0).sqrt())
    }

    /// What one of the body's metres comes to here.
    fn forward(&self) -> DVec3 {
        (self.leg.body.neutral * self.leg.socket).place.matrix3.inverse() * self.leg.body.direction
    }

    /// From the ankle to the hip through a cycle, while the body goes straight and does not sway.
    fn lines_to_hip(&self) -> impl Iterator<Item = DVec3> {
        let forward = self.forward();
        (0..SAMPLES).map(move |sample| {
            let distance = self.leg.stride * f64::from(sample) / f64::from(SAMPLES);
            let place = self.leg.foot_place(distance);
            self.hip + forward * (distance - place.distance) - DVec3::Y * place.height
        })
    }

    /// The least and the most that the bones must span, while the body goes straight and does not turn.
    pub fn spans(&self) -> [f64; 2] {
        let wave = self.leg.body.motion.wave.map_or(DVec3::ZERO, |wave| wave.amplitude);
        let across = wave.reject_from_normalized(self.leg.body.direction);
        let bob = (self.leg.body.neutral * self.leg.socket).place.matrix3.inverse() * across;
        let spans = self.lines_to_hip().flat_map(|line| [line - bob, line, line + bob]).map(DVec3::length);
        spans.fold([f64::INFINITY, 0.0], |[least, most], span| [least.min(span), most.max(span)])
    }

    /// The same, with its `turn_rate`.
    pub fn measured(self) -> Self {
        let Leg { body, socket, .. } = &self.leg;
        let gearing = self.forward().length();
        let hip_radius = (body.neutral.place.matrix3 * socket.place.transform_point3(self.ankle + self.hip)).length();
        let lever = hip_radius + body.motion.pivot_radius() + self.leg.lead();
        // How far the hip can be from where `lines_to_hip` has it.
        let bend = (body.curvature() * self.leg.lead()).to_radians();
        let unfaced = if body.faces_its_way() { 0.0 } else { self.leg.stride };
        let stray = (body.motion.sway(body.direction, lever) + bend * lever + unfaced) * gearing;

        let from_axis = self.lines_to_hip().map(|line| line.reject_from_normalized(self.knee_axis).length());
        let nearest = self.within_reach(from_axis.fold(f64::INFINITY, f64::min) - stray);
        let farthest = self.within_reach(self.lines_to_hip().map(DVec3::length).fold(0.0, f64::max) + stray);
        let bending = |span: f64| {
            let (along, out) = self.knee(span);
            along.abs().max((span - along).abs()) / (span * out)
        };
        let radians_a_metre = 1.0 / nearest + bending(nearest).max(bending(farthest));

        let passing = (self.leg.advance_speed() - body.top_speed()).max(body.top_speed()) * gearing;
        let turning = (body.motion.turn_rate() + self.leg.turn_rate()).to_radians() * lever;
        let swaying = turning + body.motion.sway_speed(body.direction);
        let speed = libm::hypot(passing, self.leg.lift_speed()) + swaying * gearing;
        Self { turn_rate: self.leg.turn_rate() + (speed * radians_a_metre).to_degrees(), ..self }
    }

    pub(super) fn sweep(&self, bounds: Bounds) -> Bounds {
        let middle = match self.kind {
            BoneKind::Thigh => self.shin + self.thigh / 2.0,
            BoneKind::Shin => self.shin / 2.0,
        };
        let radius = middle + bounds.transformed(&self.offset.place).radius_about(DVec3::ZERO);
        self.leg.sweep(Bounds::around(self.ankle, radius))
    }

    pub(super) fn describe(&self, visit: &mut impl FnMut(&str, &[f64])) {
        self.leg.describe(visit);
        visit("bone", &[f64::from(self.kind as u8), self.thigh, self.shin]);
        visit("ankle", &self.ankle.to_array());
        visit("hip", &self.hip.to_array());
        visit("knee", &self.knee_axis.to_array());
        describe_frame(self.offset, visit);
    }
}
