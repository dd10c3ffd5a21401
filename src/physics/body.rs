use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::curve::Roll;
use super::tolerances::TOUCH_MEMORY;
use super::trailing_trace::TrailingTrace;
use crate::geometry::Mesh;
use crate::math::{Bounds, DAffine3, DQuat, DVec3, is_uniform};
use crate::scene::{Frame, TICK};

/// What an object registers with the service.
#[derive(Clone, Debug)]
pub(crate) struct Body {
    /// The object, which is also its node in the scene.
    pub owner: usize,
    pub collider: Collider,
    pub role: Role,
}

/// A body's shape in its owner's frame. Only meshes and spheres can be hard.
#[derive(Clone, Debug)]
pub(crate) enum Collider {
    Mesh(Arc<Mesh>),
    Sphere(f64),
    /// A sphere that no scale changes.
    Reach(f64),
    /// Upright, standing on the origin.
    Cylinder {
        radius: f64,
        height: f64,
    },
    /// A rectangle in the XY plane, with the origin in the middle of its bottom edge. It is crossed, not entered.
    Opening {
        width: f64,
        height: f64,
    },
}

#[derive(Clone, Debug)]
pub(crate) enum Role {
    Hard(Surface),
    Trigger(Sensing),
}

/// What the contact solver reads at the moment of impact. Vectors are in the owner's frame.
#[derive(Clone, Debug, Default)]
pub(crate) struct Surface {
    /// The fraction of its speed along the surface that the ball keeps over a tick.
    pub keep: f64,
    pub restitution: f64,
    pub belt: Option<Belt>,
    /// A touch sets the ball's speed in this direction.
    pub launch: Option<DVec3>,
    /// The least speed at which the ball leaves along the normal.
    pub kick: f64,
    pub adhesive: bool,
    /// Whether it is lowered by how far the ball has sunk.
    pub yielding: bool,
    /// Whether a touch turns gravity to face it. Only such a surface gives a footing.
    pub attracts: bool,
    /// Whether any mechanic listens to its notices.
    pub is_heard: bool,
    /// Within this distance, its owner gets a notice when it is the first thing below the ball.
    pub sensed_from: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Belt {
    pub velocity: DVec3,
    /// Whether the velocity turns with the path of a track.
    pub follows_path: bool,
}

impl Belt {
    /// Its velocity in the world. `path` is how a track is turned at the place in question.
    pub fn velocity_in(&self, frame: &Frame, path: Option<DQuat>) -> DVec3 {
        match path.filter(|_| self.follows_path).map(|path| path * self.velocity) {
            None => frame.turn * self.velocity,
            Some(onwards) if is_uniform(frame.place.matrix3) => frame.turn * onwards,
            // A stretch turns the path, and the belt with it. It does not change the belt's speed.
            Some(onwards) => (frame.place.matrix3 * onwards).normalize_or_zero() * onwards.length(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sensing {
    /// Report how deep the centre is, from as soon as any part of the ball is inside.
    pub depth: bool,
    /// End the step where an opening is crossed forwards, so that its owner can move the ball.
    pub interrupts: bool,
}

impl Surface {
    pub(super) fn is_plain(&self) -> bool {
        let Self {
            keep: _,
            restitution: _,
            belt,
            launch,
            kick,
            adhesive,
            yielding,
            attracts,
            sensed_from: _,
            is_heard,
        } = *self;
        belt.is_none() && launch.is_none() && kick == 0.0 && !(adhesive || yielding || attracts || is_heard)
    }

    pub fn set_drag(&mut self, drag: f64) {
        self.keep = libm::exp(-drag * TICK);
    }
}

impl Collider {
    #[inline]
    pub fn mesh(&self) -> Option<&Mesh> {
        if let Self::Mesh(mesh) = self { Some(mesh) } else { None }
    }

    /// A box round it, in its own frame.
    pub fn bounds(&self) -> Bounds {
        match *self {
            Self::Mesh(ref mesh) => mesh.bounds(),
            _ => self.bounds_in(&DAffine3::IDENTITY),
        }
    }

    pub fn bounds_in(&self, frame: &DAffine3) -> Bounds {
        let standing = |across: f64, height: f64, deep: f64| {
            Bounds { min: DVec3::new(-across, 0.0, -deep), max: DVec3::new(across, height, deep) }.transformed(frame)
        };
        match *self {
            Self::Mesh(ref mesh) => mesh.bounds_in(frame),
            Self::Sphere(radius) => Bounds::around(frame.translation, radius * frame.matrix3.x_axis.length()),
            Self::Reach(_) => Bounds::around(frame.translation, 0.0),
            Self::Cylinder { radius, height } => standing(radius, height, radius),
            Self::Opening { width, height } => standing(width / 2.0, height, 0.0),
        }
    }
}

/// All that the service remembers from one tick to the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ball {
    pub position: DVec3,
    pub velocity: DVec3,
    /// The hard bodies that were touched in the last few ticks.
    pub(super) touching: Vec<RecentTouch>,
    /// One for each trigger that the ball is near, in order of body.
    pub(super) traces: Vec<TrailingTrace>,
    /// The curve that the ball is following.
    pub(super) roll: Option<Roll>,
    /// Where the ball was before a mechanic shifted it. The next step takes it through the triggers between.
    pub shifted_from: Option<DVec3>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct RecentTouch {
    pub body: usize,
    pub ticks_ago: u8,
}

impl Ball {
    pub fn new(position: DVec3, velocity: DVec3) -> Self {
        Self { position, velocity, touching: Vec::with_capacity(32), traces: Vec::with_capacity(64), ..Self::default() }
    }

    /// Like `clone_from`, but it keeps its memory.
    pub fn copy_from(&mut self, other: &Self) {
        self.position = other.position;
        self.velocity = other.velocity;
        self.touching.clone_from(&other.touching);
        self.traces.clone_from(&other.traces);
        self.roll = other.roll;
        self.shifted_from = other.shifted_from;
    }

    /// Teleports the ball, and forgets its contacts and traces.
    pub fn put(&mut self, position: DVec3, velocity: DVec3) {
        self.position = position;
        self.velocity = velocity;
        self.touching.clear();
        self.traces.clear();
        self.roll = None;
        self.shifted_from = None;
    }

    /// Moves the ball a little way between two steps, into space that is known to be free.
    pub fn shift(&mut self, by: DVec3) {
        self.shifted_from.get_or_insert(self.position);
        self.position += by;
    }

    /// About how many numbers it holds, which is what a copy of it costs.
    pub fn size(&self) -> usize {
        2 * self.touching.len() + 16 * self.traces.len()
    }

    /// The hard bodies that the ball is rolling on, allowing for small skips.
    pub fn touching(&self) -> impl Iterator<Item = usize> + Clone {
        self.touching.iter().map(|touch| touch.body)
    }

    /// Forgets the triggers that are `unwanted`, so that it enters again those that it is in.
    pub fn forget_triggers(&mut self, unwanted: impl Fn(usize) -> bool) {
        self.traces.retain(|trace| !unwanted(trace.body));
    }

    /// Whether it could be a ball among these bodies. One that was read from a file may not be.
    pub fn fits(&self, bodies: &[Body]) -> bool {
        let is_hard = |body: usize| bodies.get(body).is_some_and(Body::is_hard);
        let is_trigger = |body: usize| bodies.get(body).is_some_and(|body| !body.is_hard());
        let points = [self.position, self.velocity, self.shifted_from.unwrap_or_default()];
        points.iter().all(|point| point.is_finite())
            && self.touching.iter().all(|touch| is_hard(touch.body) && touch.ticks_ago < TOUCH_MEMORY)
            && self.traces.iter().all(|trace| is_trigger(trace.body))
            && self.roll.is_none_or(|roll| roll.fits(bodies))
    }

    /// The index of a trigger's trace, if it is among the first `count`.
    #[inline]
    pub(super) fn trace_of(&self, body: usize, count: usize) -> Option<usize> {
        self.traces[..count].binary_search_by_key(&body, |trace| trace.body).ok()
    }

    /// The triggers that hold the ball's centre.
    pub fn inside(&self) -> impl Iterator<Item = usize> {
        self.traces.iter().filter(|trace| trace.inside).map(|trace| trace.body)
    }
}
