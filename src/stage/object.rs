use std::sync::Arc;

use super::{Model, machines};
use crate::geometry::{Mesh, Station, Track};
use crate::math::{DMat3, DVec3};
use crate::mechanics::{DESCRIPTIONS, Definition, Goal, Mechanic, Needs};
use crate::physics::Collider;
use crate::source::Value;

/// The most objects whose looks are read for one: itself, and then its shapeless ancestors.
const GENERATIONS: usize = 16;

/// A place in the scene graph, an optional shape, and any number of mechanics.
#[derive(Clone, Debug)]
pub struct Object {
    /// Copies end in `.0`, `.1` and so on, and an object in a part begins with its instance's id and a slash.
    pub id: Option<String>,
    pub parent: Option<usize>,
    pub shape: Option<Shape>,
    pub body: BodyKind,
    /// Whether it or an ancestor has an animation, a spin, a hinge or another movement.
    pub moves: bool,
    pub can_hide: bool,
    /// The first of its [`groups`](Self::groups).
    pub group: Option<usize>,
    /// The groups that its rules act on.
    pub sends_to: Vec<usize>,
    /// The goal whose model it is a piece of.
    pub part_of: Option<usize>,
    /// Which `[[object]]` of the stage's file made it.
    pub entry: usize,
    /// A track's marks, and then its end.
    pub marks: Vec<Mark>,
    /// Where a track's floor ends: before each gap, and at its end.
    pub lips: Vec<Mark>,
    /// A goal's entry in the goal database.
    pub goal_model: Option<Arc<Value>>,
    pub(crate) keys: Arc<Value>,
    pub(super) mechanics: Arc<[Mechanic]>,
    pub(super) groups: Vec<usize>,
    pub(super) is_invisible: bool,
    pub(super) tile: Option<Tile>,
    pub(super) track: Option<Arc<Track>>,
    pub(super) piece_ends: Option<Arc<[PieceEnd]>>,
}

#[derive(Clone, Debug)]
pub enum Shape {
    /// A box, a cylinder, a prism, a lathe or a track.
    Built(Arc<Mesh>),
    /// A true sphere of this radius.
    Sphere(f64),
    Model(Arc<Model>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BodyKind {
    Hard,
    Trigger,
    /// Scenery, props, and objects with no shape.
    None,
}

/// A named place on a track, in the track's own frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mark {
    pub name: String,
    /// Metres along the track.
    pub distance: f64,
    pub position: DVec3,
    /// The way on.
    pub direction: DVec3,
}

/// A place in a tile map. This may change in any release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tile {
    pub column: u32,
    pub row: u32,
}

/// Where a piece of track ends, in the track's own frame. This may change in any release.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PieceEnd {
    /// Metres along the track.
    pub distance: f64,
    pub position: DVec3,
    /// How the path is turned, before slope and bank.
    pub level: DMat3,
    /// How the floor is turned.
    pub banked: DMat3,
    pub width: f64,
    pub slope: f64,
    pub bank: f64,
}

impl PieceEnd {
    pub(super) fn of(station: &Station) -> Self {
        let section = station.section();
        Self {
            distance: station.distance,
            position: station.position,
            level: station.level,
            banked: station.frame(),
            width: section.width,
            slope: section.slope,
            bank: section.bank,
        }
    }
}

impl Object {
    /// What its first group is called in the file.
    pub(crate) fn group_name(&self) -> Option<&str> {
        super::groups::memberships(&self.keys).first().map(|&(name, _)| name)
    }

    /// Where it is in its parent's map, if it is a tile. This may change in any release.
    #[doc(hidden)]
    pub fn tile(&self) -> Option<Tile> {
        self.tile
    }

    /// A track's start, and then the end of each of its pieces. This may change in any release.
    #[doc(hidden)]
    pub fn piece_ends(&self) -> &[PieceEnd] {
        self.piece_ends.as_deref().unwrap_or_default()
    }

    /// One of the object's keys, with its arithmetic worked out, such as `wind` or `look`.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.keys.get(key)
    }

    /// Every group that it is in.
    pub fn groups(&self) -> &[usize] {
        &self.groups
    }

    /// Its mechanics, typed. Like the module that they are from, this may change in any release.
    #[doc(hidden)]
    pub fn mechanics(&self) -> &[Mechanic] {
        &self.mechanics
    }

    /// Its mechanic of one type, if it has that. This may change in any release.
    #[doc(hidden)]
    pub fn mechanic<T: Definition>(&self) -> Option<&T> {
        self.mechanics.iter().find_map(Mechanic::downcast)
    }

    /// Whether it has a mechanic of one type. This may change in any release.
    #[doc(hidden)]
    pub fn has<T: Definition>(&self) -> bool {
        self.mechanic::<T>().is_some()
    }

    /// The point of its own frame about which it turns.
    pub fn pivot(&self) -> DVec3 {
        self.keys.vector("pivot")
    }

    /// Whether it has a movement of its own, other than a hinge. This may change in any release.
    #[doc(hidden)]
    pub fn has_own_motion(&self) -> bool {
        ["animation", "spin"].iter().chain(&machines::KEYS).any(|key| self.keys.has(key))
    }

    /// How many stages it advances, if it is a goal.
    pub fn warp(&self) -> Option<u32> {
        self.mechanic::<Goal>().map(|goal| goal.warp)
    }

    /// Whether its `look`, or one that it inherits, says that it is not drawn.
    pub fn is_invisible(&self) -> bool {
        self.is_invisible
    }
}

/// An object's `look`, and then those that it inherits, from the nearest.
pub(super) fn looks_of(objects: &[Object], object: usize) -> impl Iterator<Item = &Value> {
    let parent = |&child: &usize| objects[child].parent.filter(|&parent| objects[parent].shape.is_none());
    let family = std::iter::successors(Some(object), parent).take(GENERATIONS);
    family.filter_map(|member| objects[member].get("look"))
}

impl Shape {
    /// Its triangles, unless it is a sphere.
    pub fn mesh(&self) -> Option<&Arc<Mesh>> {
        match self {
            Self::Built(mesh) => Some(mesh),
            Self::Model(model) => Some(&model.mesh),
            Self::Sphere(_) => None,
        }
    }

    pub(crate) fn collider(&self) -> Collider {
        match self {
            Self::Built(mesh) => Collider::Mesh(mesh.clone()),
            Self::Model(model) => Collider::Mesh(model.mesh.clone()),
            Self::Sphere(radius) => Collider::Sphere(*radius),
        }
    }
}

impl BodyKind {
    pub(super) fn of(keys: &Value) -> Self {
        let asks_for = |needs| DESCRIPTIONS.iter().any(|mechanic| mechanic.needs == needs && keys.has(mechanic.key));
        match keys.given_text("body") {
            _ if !keys.has("shape") => Self::None,
            Some("hard") => Self::Hard,
            Some("trigger") => Self::Trigger,
            Some(_) => Self::None,
            None if asks_for(Needs::Scenery) => Self::None,
            None if asks_for(Needs::Volume) => Self::Trigger,
            None => Self::Hard,
        }
    }
}
