//! How far an object has gone, which turns its wheels and moves its legs.

use super::crossings::crossings;
use super::{Course, Facing, Frame, Motion, Timeline};
use crate::math::{Bounds, DVec3};

/// An object that travels, along a path or a straight line.
#[derive(Clone, Debug)]
pub(crate) struct Drive {
    /// It has no drive of its own.
    pub(super) motion: Motion,
    /// Its pose at its first keys, with no wave, swing or spin.
    pub neutral: Frame,
    /// Its position in that pose, from which distances are measured.
    origin: DVec3,
    /// The way on, in the frame that its position is in.
    pub direction: DVec3,
}

/// Why a motion has no distance to give.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum DriveError {
    Still,
    /// Its keys do not lie on a line.
    Crooked,
}

impl Drive {
    pub fn of(motion: &Motion) -> Result<Self, DriveError> {
        if motion.drive().is_some() {
            return Err(DriveError::Still);
        }
        let keys = motion.animation.as_ref().and_then(|animation| animation.position.as_ref());
        let direction = match (motion.follow(), keys.map_or(Course::Still, |keys| keys.course()), motion.wave) {
            (Some(_), _, _) => DVec3::NEG_Z,
            (None, Course::Straight(direction), _) => direction,
            (None, Course::Crooked, _) => return Err(DriveError::Crooked),
            (None, Course::Still, Some(wave)) => wave.amplitude.normalize(),
            (None, Course::Still, None) => return Err(DriveError::Still),
        };
        let pose = motion.first_pose();
        Ok(Self { motion: motion.clone(), neutral: pose.frame(), origin: pose.position, direction })
    }

    /// Whether `direction` is always the way that it goes. It is not for something that follows without turning.
    pub fn faces_its_way(&self) -> bool {
        self.motion.follow().is_none_or(|follow| follow.path.facing != Facing::Fixed)
    }

    /// The metres that it has gone. The arguments are those of [`Motion::frame`].
    pub(super) fn distance(&self, timeline: &Timeline, fraction: f64, side: f64) -> f64 {
        let time = self.motion.seconds(timeline, fraction);
        let now = self.motion.seconds(timeline, side);
        let followed = self.motion.follow().map_or(0.0, |follow| follow.travelled(time, now));
        followed + (self.motion.pose(timeline, fraction, side).position - self.origin).dot(self.direction)
    }

    /// What would carry its neutral pose to `distance`.
    pub(super) fn frame_at(&self, distance: f64, timeline: &Timeline, side: f64) -> Frame {
        match self.motion.follow() {
            Some(follow) => follow.frame(distance, self.motion.seconds(timeline, side)),
            None => Frame::shifted(self.direction * distance),
        }
    }

    /// Everywhere that [`frame_at`](Self::frame_at) can put a box, at up to `lead` metres from the drive's distance.
    pub(super) fn sweep(&self, bounds: Bounds, lead: f64) -> Bounds {
        let slid = self.motion.positions().corners().map(|corner| (corner - self.origin).dot(self.direction));
        let least = slid.into_iter().fold(0.0, f64::min) - lead;
        let most = slid.into_iter().fold(0.0, f64::max) + lead;
        match self.motion.follow() {
            Some(follow) => follow.sweep(bounds, most.max(-least)),
            None => bounds.shifted_by(Bounds::of([self.direction * least, self.direction * most])),
        }
    }

    /// An upper bound on how fast its distance changes.
    pub(super) fn top_speed(&self) -> f64 {
        let followed = self.motion.follow().map_or(0.0, |follow| follow.top_speed());
        let waved = self
            .motion
            .wave
            .map_or(0.0, |wave| wave.top_speed() * wave.amplitude.normalize().dot(self.direction).abs());
        followed + self.motion.keyed_speed() + waved
    }

    /// The most degrees by which its way bends in a metre.
    pub(super) fn curvature(&self) -> f64 {
        self.motion.follow().map_or(0.0, |follow| follow.path.curvature())
    }

    /// Visits each fraction of the latest tick at which `cycles` of its distance is a whole number, if it goes evenly.
    pub(super) fn crossings(&self, timeline: &Timeline, cycles: impl Fn(f64) -> f64, visit: &mut impl FnMut(f64)) {
        crossings([0.0, 1.0].map(|fraction| cycles(self.distance(timeline, fraction, 1.0))), visit);
    }
}
