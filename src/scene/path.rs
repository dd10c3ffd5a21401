//! The centre line of a track, as something to move along.

use super::Frame;
use crate::geometry::{Station, Track};
use crate::math::{Bounds, DMat3, DQuat, DVec3, Hasher};

/// A track is closed if its end is within these metres and degrees of its start. Slopes are laid in steps, so one
/// that climbs and falls again does not meet itself exactly.
const CLOSING_GAP: f64 = 0.05;
const CLOSING_ANGLE: f64 = 1.0;

/// How something on a path is turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Facing {
    /// With the track's heading, slope and bank.
    Floor,
    /// With its heading alone.
    Level,
    /// Not at all.
    Fixed,
}

#[derive(Clone, Copy, Debug)]
struct Point {
    distance: f64,
    position: DVec3,
    turn: DQuat,
}

#[derive(Debug)]
pub(crate) struct Path {
    /// There are at least two. If it is closed, the last is placed exactly as the first.
    points: Vec<Point>,
    pub facing: Facing,
    pub is_closed: bool,
    /// These are kept, because every copy of a follower asks for them.
    bounds: Bounds,
    is_upright: bool,
    curvature: f64,
    stretch: f64,
    hash: u64,
}

impl Path {
    pub fn new(track: &Track, facing: Facing) -> Self {
        let mut points: Vec<_> = track.stations().iter().map(|station| Point::of(station, facing)).collect();
        let first = points[0];
        let last = points.len() - 1;
        let is_closed = last > 2
            && first.position.distance(points[last].position) < CLOSING_GAP
            && degrees_between(first.turn, points[last].turn) < CLOSING_ANGLE;
        if is_closed {
            points[last] = Point { distance: points[last].distance, ..first };
        }
        let mut hasher = Hasher::default();
        for number in points.iter().flat_map(Point::numbers) {
            hasher.number(number);
        }
        let stretch = |pair: &[Point]| pair[0].position.distance(pair[1].position) / run(pair);
        Self {
            facing,
            is_closed,
            bounds: Bounds::of(points.iter().map(|point| point.position)),
            is_upright: points.iter().all(|point| point.turn.x == 0.0 && point.turn.z == 0.0),
            curvature: curvature(&points),
            stretch: points.windows(2).map(stretch).fold(1.0, f64::max),
            hash: hasher.finish(),
            points,
        }
    }

    pub fn length(&self) -> f64 {
        self.points[self.points.len() - 1].distance
    }

    /// The place this many metres along. A closed path goes round again, and an open one goes straight on.
    pub fn frame(&self, distance: f64) -> Frame {
        let distance = if self.is_closed { distance.rem_euclid(self.length()) } else { distance };
        let next = self.points.partition_point(|point| point.distance < distance).clamp(1, self.points.len() - 1);
        let from = self.points[next - 1];
        let to = self.points[next];
        let fraction = (distance - from.distance) / (to.distance - from.distance);
        let turn = if from.turn == to.turn { from.turn } else { from.turn.lerp(to.turn, fraction.clamp(0.0, 1.0)) };
        Frame::rigid(DMat3::from_quat(turn), from.position + (to.position - from.position) * fraction)
    }

    /// Everywhere that a box can be as it is carried along, and up to `overrun` metres past an open end.
    pub(super) fn sweep(&self, bounds: Bounds, overrun: f64) -> Bounds {
        let turned = if self.curvature == 0.0 {
            bounds.turned(DMat3::from_quat(self.points[0].turn))
        } else if self.is_upright {
            bounds.swept_about(DVec3::Y, 0.0, 360.0)
        } else {
            Bounds::around(DVec3::ZERO, bounds.radius_about(DVec3::ZERO))
        };
        let beyond = [-overrun, self.length() + overrun].map(|distance| self.frame(distance).origin());
        turned.shifted_by(self.bounds.join(Bounds::of(beyond)))
    }

    /// The most degrees by which the line, or what is on it, turns in a metre.
    pub(super) fn curvature(&self) -> f64 {
        self.curvature
    }

    /// The most metres that it covers in a metre of distance. A `shift` is not counted in a track's distances.
    pub(super) fn stretch(&self) -> f64 {
        self.stretch
    }

    /// A short hash of its [`numbers`](Self::numbers).
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// All that says where it goes.
    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        self.points.iter().flat_map(Point::numbers)
    }
}

impl Point {
    fn of(station: &Station, facing: Facing) -> Self {
        let turn = match facing {
            Facing::Floor => station.frame(),
            Facing::Level => station.level,
            Facing::Fixed => DMat3::IDENTITY,
        };
        Self { distance: station.distance, position: station.position, turn: DQuat::from_mat3(&turn).normalize() }
    }

    fn numbers(&self) -> [f64; 8] {
        let Self { distance, position, turn } = *self;
        [distance, position.x, position.y, position.z, turn.x, turn.y, turn.z, turn.w]
    }
}

/// The metres from the first of some points to the last.
fn run(points: &[Point]) -> f64 {
    points[points.len() - 1].distance - points[0].distance
}

fn degrees_between(from: DQuat, to: DQuat) -> f64 {
    if from == to {
        return 0.0;
    }
    let change = from.conjugate() * to;
    2.0 * libm::atan2(change.xyz().length(), change.w.abs()).to_degrees()
}

fn curvature(points: &[Point]) -> f64 {
    // A quaternion that is blended in a straight line turns a little faster in the middle than on average.
    let of_frames = |pair: &[Point]| 1.01 * degrees_between(pair[0].turn, pair[1].turn) / run(pair);
    let of_line = |three: &[Point]| {
        let before = three[1].position - three[0].position;
        let after = three[2].position - three[1].position;
        libm::atan2(before.cross(after).length(), before.dot(after)).to_degrees() / (run(three) / 2.0)
    };
    points.windows(2).map(of_frames).chain(points.windows(3).map(of_line)).fold(0.0, f64::max)
}
