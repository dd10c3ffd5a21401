//! What a motion's pivot, wave, swing, roll and mount add up to.

use super::{Channel, Drive, Follow, Frame, Motion, Mount, Pose, Timeline};
use crate::math::{Bounds, DMat3, DVec3};

impl Motion {
    /// Whether it has a wave, a swing, a roll or a mount.
    pub fn is_machine(&self) -> bool {
        self.wave.is_some() || self.swing.is_some() || self.roll.is_some() || self.mount.is_some()
    }

    pub fn follow(&self) -> Option<&Follow> {
        if let Some(Mount::Track(follow)) = self.mount.as_deref() { Some(follow) } else { None }
    }

    /// What it rolls or steps by.
    pub fn drive(&self) -> Option<&Drive> {
        let of_leg = || Some(&self.mount.as_deref()?.leg()?.body);
        self.roll.as_deref().map(|roll| &roll.drive).or_else(of_leg)
    }

    /// The motion of the body that it is a foot or a bone of. That body is not among its carriers.
    pub fn walker(&self) -> Option<&Motion> {
        Some(&self.mount.as_deref()?.leg()?.body.motion)
    }

    /// The fastest that rules run any clock that moves it, and never less than 1.
    pub fn fastest_rate(&self) -> f64 {
        self.drive().map_or(self.top_rate, |drive| drive.motion.top_rate.max(self.top_rate))
    }

    /// Its pose at its first keys.
    pub fn first_pose(&self) -> Pose {
        self.animation.as_ref().map_or(self.rest, |animation| animation.pose(&self.rest, 0.0, 0.0))
    }

    /// The frame that its position is in, at the end of the timeline's latest tick.
    pub fn mount_frame(&self, timeline: &Timeline) -> Frame {
        let times = [self.seconds(timeline, 1.0); 2];
        self.mount.as_ref().map_or(Frame::IDENTITY, |mount| mount.frame(timeline, 1.0, 1.0, times))
    }

    /// The seconds that each of its repeating movements takes to come round. Some are 0 or infinite.
    pub fn cycles(&self) -> impl Iterator<Item = f64> {
        let own = |motion: &Motion| {
            [
                motion.animation.as_ref().map(|animation| animation.cycle()),
                Some(360.0 / motion.spin.length()),
                motion.wave.map(|wave| wave.period),
                motion.swing.map(|swing| swing.period),
                motion.follow().map(Follow::cycle),
            ]
        };
        std::iter::once(self).chain(self.walker()).flat_map(own).flatten()
    }

    /// Everywhere that its keys and its wave put its position.
    pub(super) fn positions(&self) -> Bounds {
        let [keyed, _, _] = self.ranges();
        self.wave.map_or(keyed, |wave| keyed.shifted_by(wave.range()))
    }

    /// How fast its keys move its position.
    pub(super) fn keyed_speed(&self) -> f64 {
        self.animation.as_ref().and_then(|animation| animation.position.as_ref()).map_or(0.0, Channel::top_speed)
    }

    /// How far its pivot can be from its origin.
    pub(super) fn pivot_radius(&self) -> f64 {
        let [_, _, scale] = self.ranges();
        (self.rest.pivot * scale.min.abs().max(scale.max.abs())).length()
    }

    /// How far from its first pose it can put a point that is `lever` from its pivot, but for going along `direction`.
    pub(super) fn sway(&self, direction: DVec3, lever: f64) -> f64 {
        let [position, rotation, _] = self.ranges();
        let keyed = if self.follow().is_some() { position.size().length() } else { 0.0 };
        let waved = self.wave.map_or(0.0, |wave| wave.amplitude.reject_from_normalized(direction).length());
        let degrees = rotation.size().element_sum()
            + self.swing.map_or(0.0, |swing| swing.amplitude.length())
            + self.hinge.map_or(0.0, |(_, _, limit)| limit)
            + if self.spin == DVec3::ZERO { 0.0 } else { 180.0 };
        keyed + waved + degrees.to_radians().min(2.0) * lever
    }

    /// How fast its position can move, but for going along `direction`.
    pub(super) fn sway_speed(&self, direction: DVec3) -> f64 {
        let keyed = if self.follow().is_some() { self.keyed_speed() } else { 0.0 };
        let across = |amplitude: DVec3| amplitude.normalize().reject_from_normalized(direction).length();
        keyed + self.wave.map_or(0.0, |wave| wave.top_speed() * across(wave.amplitude))
    }

    /// An upper bound on how fast its swing, its roll and its mount turn it, in degrees per second.
    pub(super) fn machine_turn_rate(&self) -> f64 {
        self.swing.map_or(0.0, |swing| swing.top_speed())
            + self.roll.as_ref().map_or(0.0, |roll| roll.turn_rate())
            + self.mount.as_ref().map_or(0.0, |mount| mount.turn_rate())
    }

    /// The top surface speeds that its wave, swing, roll and mount each give to a box in the object's own frame.
    pub fn machine_speeds(&self, bounds: Bounds) -> [f64; 4] {
        let [_, _, scale] = self.ranges();
        let largest = DMat3::from_diagonal(scale.min.abs().max(scale.max.abs()));
        let scaled = self.rest.about_pivot(bounds).turned(largest);
        let turned = |degrees: f64, axis: DVec3| degrees.to_radians() * scaled.radius_about(axis);
        [
            self.wave.map_or(0.0, |wave| wave.top_speed()),
            self.swing.map_or(0.0, |swing| turned(swing.top_speed(), swing.amplitude.normalize())),
            self.roll
                .as_ref()
                .map_or(0.0, |roll| turned(roll.turn_rate(), self.first_pose().frame().turn.transpose() * roll.axle())),
            self.mount.as_ref().map_or(0.0, |mount| mount.top_speed()),
        ]
    }

    /// Visits each fraction of the latest tick at which one of these movements may turn back.
    pub(super) fn machine_turning_points(&self, timeline: &Timeline, mut visit: &mut dyn FnMut(f64)) {
        let times = [0.0, 1.0].map(|fraction| self.seconds(timeline, fraction));
        for oscillation in [self.wave, self.swing].into_iter().flatten() {
            oscillation.turning_points(times, &mut visit);
        }
        if let Some(follow) = self.follow() {
            follow.turning_points(times, &mut visit);
        }
        if let Some(roll) = &self.roll {
            roll.turning_points(timeline, &mut visit);
        }
        if let Some(leg) = self.mount.as_deref().and_then(Mount::leg) {
            leg.turning_points(timeline, &mut visit);
        }
    }

    /// Visits, in named lists of fixed lengths, every number of these movements but those of a path. A motion that
    /// has none of them has no lists, so that older stages keep their hashes.
    pub fn describe_machine(&self, mut visit: impl FnMut(&str, &[f64])) {
        if self.rest.pivot != DVec3::ZERO {
            visit("pivot", &self.rest.pivot.to_array());
        }
        if let Some(wave) = self.wave {
            visit("wave", &wave.numbers());
        }
        if let Some(swing) = self.swing {
            visit("swing", &swing.numbers());
        }
        if let Some(roll) = &self.roll {
            roll.describe(&mut visit);
        }
        match self.mount.as_deref() {
            Some(Mount::Track(follow)) => visit("follow", &follow.numbers()),
            Some(Mount::Foot(leg)) => leg.describe(&mut visit),
            Some(Mount::Bone(bone)) => bone.describe(&mut visit),
            None => {}
        }
    }
}
