use std::sync::Arc;

use super::trailing_trace::TrailingTrace;
use crate::geometry::Mesh;
use crate::math::{Bounds, DAffine3, DVec3};
use crate::scene::TICK;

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
    /// Within this distance, its owner gets a notice when it is the first thing below the ball.
    pub sensed_from: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Belt {
    pub velocity: DVec3,
    /// Whether the velocity turns with the path of a track.
    pub follows_path: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sensing {
    /// Report how deep the centre is, from as soon as any part of the ball is inside.
    pub depth: bool,
    /// End the step where an opening is crossed forwards, so that its owner can move the ball.
    pub interrupts: bool,
}

impl Surface {
    pub fn set_drag(&mut self, drag: f64) {
        self.keep = libm::exp(-drag * TICK);
    }
}

impl Collider {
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
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Ball {
    pub position: DVec3,
    pub velocity: DVec3,
    /// The hard bodies that were touched in the last few ticks.
    pub(super) touching: Vec<RecentTouch>,
    /// One for each trigger that the ball is near, in order of body.
    pub(super) traces: Vec<TrailingTrace>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct RecentTouch {
    pub body: usize,
    pub ticks_ago: u8,
}

impl Ball {
    pub fn new(position: DVec3, velocity: DVec3) -> Self {
        Self { position, velocity, touching: Vec::with_capacity(32), traces: Vec::with_capacity(64) }
    }

    /// Like `clone_from`, but it keeps its memory.
    pub fn copy_from(&mut self, other: &Self) {
        self.position = other.position;
        self.velocity = other.velocity;
        self.touching.clone_from(&other.touching);
        self.traces.clone_from(&other.traces);
    }

    /// The bytes that a clone allocates.
    pub fn heap_bytes(&self) -> usize {
        size_of_val(&self.touching[..]) + size_of_val(&self.traces[..])
    }

    /// Teleports the ball, and forgets its contacts and traces.
    pub fn put(&mut self, position: DVec3, velocity: DVec3) {
        self.position = position;
        self.velocity = velocity;
        self.touching.clear();
        self.traces.clear();
    }

    /// The hard bodies that the ball is rolling on, allowing for small skips.
    pub fn touching(&self) -> impl Iterator<Item = usize> {
        self.touching.iter().map(|touch| touch.body)
    }

    /// The triggers that hold the ball's centre.
    pub fn inside(&self) -> impl Iterator<Item = usize> {
        self.traces.iter().filter(|trace| trace.inside).map(|trace| trace.body)
    }
}
