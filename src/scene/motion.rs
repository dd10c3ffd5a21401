use std::sync::Arc;

use super::{Animation, Channel, Frame, Mount, Oscillation, PlayMode, Roll, TICK, TICK_RATE, Timeline};
use crate::math::{Bounds, DAffine3, DMat3, DVec3, Hasher, euler, turn_about};

/// Position, rotation in degrees, and scale, as a stage writes them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    pub position: DVec3,
    pub rotation: DVec3,
    pub scale: DVec3,
    /// The point of its own frame that stays where it is as it turns.
    pub pivot: DVec3,
}

impl Pose {
    pub fn frame(&self) -> Frame {
        self.frame_turned(euler(self.rotation))
    }

    fn frame_turned(&self, rotation: DMat3) -> Frame {
        let scaled =
            |by: DVec3| DMat3::from_cols(rotation.x_axis * by.x, rotation.y_axis * by.y, rotation.z_axis * by.z);
        let mut place = DAffine3::from_mat3_translation(scaled(self.scale), self.position);
        if self.pivot != DVec3::ZERO {
            place.translation += self.pivot * self.scale - place.matrix3 * self.pivot;
        }
        Frame { place, turn: scaled(self.scale.signum()) }
    }

    /// A box in the object's own frame, measured from the pivot.
    pub(super) fn about_pivot(&self, bounds: Bounds) -> Bounds {
        Bounds { min: bounds.min - self.pivot, max: bounds.max - self.pivot }
    }
}

/// All that moves an object within its parent.
#[derive(Clone, Debug)]
pub(crate) struct Motion {
    pub rest: Pose,
    pub animation: Option<Arc<Animation>>,
    /// Seconds added to the clock, for the animation.
    pub offset: f64,
    /// Degrees per second.
    pub spin: DVec3,
    /// Seconds added to the clock, for the spin.
    pub spin_offset: f64,
    /// Its clock in the timeline, if it is in a group. Otherwise it follows the timeline's own.
    pub clock: Option<usize>,
    /// The fastest that rules run its clock, and never less than 1. Its own bounds on speed are for a rate of 1.
    pub top_rate: f64,
    /// Its hinge's index in the timeline, the axis, and the most degrees that it turns each way.
    pub hinge: Option<(usize, DVec3, f64)>,
    /// Added to its position.
    pub wave: Option<Oscillation>,
    /// It turns by this after its rotation, and before its spin.
    pub swing: Option<Oscillation>,
    pub roll: Option<Box<Roll>>,
    pub mount: Option<Box<Mount>>,
}

impl Motion {
    /// Where a group's clock stops, in ticks.
    pub fn clock_end(&self) -> f64 {
        if self.spin != DVec3::ZERO || self.wave.is_some() || self.swing.is_some() {
            return f64::INFINITY;
        }
        let keyed = self.animation.as_ref().map(|animation| match animation.play {
            PlayMode::Once => (animation.lap - self.offset).max(0.0),
            PlayMode::Loop | PlayMode::PingPong => f64::INFINITY,
        });
        let ends = keyed.into_iter().chain(self.follow().map(|follow| follow.end()));
        ends.reduce(f64::max).map_or(f64::INFINITY, |end| end * f64::from(TICK_RATE))
    }

    /// Its clock's reading, `fraction` of the way through the timeline's latest tick.
    #[inline]
    pub(super) fn seconds(&self, timeline: &Timeline, fraction: f64) -> f64 {
        let tick = timeline.moment(fraction);
        self.clock.map_or(tick, |clock| timeline.clocks[clock].read(tick)) * TICK
    }

    /// The pose that its keys and its wave give. The arguments are those of [`frame`](Self::frame).
    #[inline]
    pub(super) fn pose(&self, timeline: &Timeline, fraction: f64, side: f64) -> Pose {
        let time = self.seconds(timeline, fraction);
        let mut pose = match &self.animation {
            Some(animation) => {
                animation.pose(&self.rest, time + self.offset, self.seconds(timeline, side) + self.offset)
            }
            None => self.rest,
        };
        if let Some(wave) = &self.wave {
            pose.position += wave.amplitude * wave.sine(time);
        }
        pose
    }

    /// The frame `fraction` of the way through the timeline's latest tick. `side` is another fraction,
    /// which picks the side of any jump: 0 for before it and 1 for after.
    pub(super) fn frame(&self, timeline: &Timeline, fraction: f64, side: f64) -> Frame {
        let time = self.seconds(timeline, fraction);
        let mut pose = self.pose(timeline, fraction, side);
        let mut rotation = if pose.rotation == DVec3::ZERO { DMat3::IDENTITY } else { euler(pose.rotation) };
        if let Some(swing) = &self.swing {
            rotation *= turn_about(swing.amplitude.normalize(), swing.amplitude.length() * swing.sine(time));
        }
        if let Some(axis) = self.spin.try_normalize() {
            rotation *= turn_about(axis, self.spin.length() * (time + self.spin_offset));
        }
        if let Some((hinge, axis, _)) = self.hinge {
            rotation *= turn_about(axis, timeline.hinges[hinge].angle_at(fraction));
        }
        if let Some(roll) = &self.roll {
            let (degrees, shift) = roll.turn_and_shift(timeline, fraction, side);
            rotation = turn_about(roll.axle(), degrees) * rotation;
            pose.position += shift;
        }
        let frame = pose.frame_turned(rotation);
        let Some(mount) = &self.mount else { return frame };
        mount.frame(timeline, fraction, side, [time, self.seconds(timeline, side)]) * frame
    }

    /// Every value of position, rotation and scale.
    pub fn ranges(&self) -> [Bounds; 3] {
        let range = |channel: Option<&Channel>, rest| channel.map_or(Bounds::around(rest, 0.0), Channel::range);
        let keyed = self.animation.as_deref();
        [
            range(keyed.and_then(|keyed| keyed.position.as_ref()), self.rest.position),
            range(keyed.and_then(|keyed| keyed.rotation.as_ref()), self.rest.rotation),
            range(keyed.and_then(|keyed| keyed.scale.as_ref()), self.rest.scale),
        ]
    }

    /// An upper bound on how fast it turns, in degrees per second.
    pub fn turn_rate(&self) -> f64 {
        let keyed = self.animation.as_ref().and_then(|keyed| keyed.rotation.as_ref()).map_or(0.0, Channel::top_speed);
        keyed + self.spin.length() + self.hinge.map_or(0.0, |(_, _, limit)| 4.0 * limit) + self.machine_turn_rate()
    }

    pub(super) fn only_slides(&self) -> bool {
        let keyed = self.animation.as_ref().is_some_and(|keyed| keyed.rotation.is_some() || keyed.scale.is_some());
        let is_turned = self.swing.is_some() || self.roll.is_some() || self.mount.is_some();
        !keyed && !is_turned && self.spin == DVec3::ZERO && self.hinge.is_none()
    }

    /// Everywhere a box in the object's own frame can be, in its parent's.
    pub(super) fn sweep(&self, bounds: Bounds) -> Bounds {
        let [_, rotation, scale] = self.ranges();
        let scaled = |by: DVec3| self.rest.about_pivot(bounds).turned(DMat3::from_diagonal(by));
        let mut swept = scaled(scale.min).join(scaled(scale.max));
        if let Some((_, axis, limit)) = self.hinge {
            swept = swept.swept_about(axis, -limit, limit);
        }
        if let Some(axis) = self.spin.try_normalize() {
            swept = swept.swept_about(axis, 0.0, 360.0);
        }
        if let Some(Oscillation { amplitude, .. }) = self.swing {
            swept = swept.swept_about(amplitude.normalize(), -amplitude.length(), amplitude.length());
        }
        for axis in [2, 0, 1] {
            swept = swept.swept_about(DVec3::AXES[axis], rotation.min[axis], rotation.max[axis]);
        }
        if let Some(roll) = &self.roll {
            swept = swept.swept_about(roll.axle(), 0.0, 360.0).shifted_by(roll.shifts());
        }
        if self.rest.pivot != DVec3::ZERO {
            swept = swept.shifted_by(Bounds::of([scale.min, scale.max].map(|scale| scale * self.rest.pivot)));
        }
        swept = swept.shifted_by(self.positions());
        self.mount.as_ref().map_or(swept, |mount| mount.sweep(swept))
    }

    /// The top surface speeds that the spin and the animation each give to a box in the object's own frame.
    pub fn surface_speeds(&self, bounds: Bounds) -> [f64; 2] {
        let [_, rotation, scale] = self.ranges();
        let scaled = self.rest.about_pivot(bounds).turned(DMat3::from_diagonal(scale.min.abs().max(scale.max.abs())));
        let spun = self.spin.length().to_radians() * scaled.radius_about(self.spin.normalize_or_zero());
        let Some(animation) = &self.animation else { return [spun, 0.0] };
        let speed = |channel: &Option<Channel>| channel.as_ref().map_or(0.0, Channel::top_speed);
        let turning = rotation.size().cmpgt(DVec3::ZERO);
        let axis = if turning.bitmask().count_ones() == 1 { rotation.size().normalize() } else { DVec3::ZERO };
        let turned =
            speed(&animation.rotation).to_radians() * scaled.radius_about(euler(rotation.min).transpose() * axis);
        [spun, speed(&animation.position).max(turned).max(speed(&animation.scale) * bounds.radius_about(DVec3::ZERO))]
    }

    pub fn hash(&self, hasher: &mut Hasher) {
        hasher.vector(self.spin);
        hasher.number(self.offset);
        hasher.number(self.spin_offset);
        if let Some(animation) = &self.animation {
            animation.hash(hasher);
        }
        self.describe_machine(|name, numbers| {
            hasher.text(name);
            for &number in numbers {
                hasher.number(number);
            }
        });
        if let Some(follow) = self.follow() {
            hasher.word(follow.path.hash());
        }
    }
}
