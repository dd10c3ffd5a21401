//! What it takes to follow a branch. A touch is not enough: the ball must roll across each floor that is named.

use crate::math::{Bounds, DVec3};
use crate::mechanics::{Bumper, Spring};
use crate::physics::BALL_RADIUS;
use crate::scene::Frame;
use crate::sim::{Layout, State};
use crate::stage::{BodyKind, Shape, Stage};

/// Metres. A floor that is smaller in both directions is crossed by a touch.
const SMALLEST_FLOOR: f64 = 4.0;
/// A floor that is this many times as long as it is wide is crossed from end to end.
const LONG_RATIO: f64 = 2.0;
/// The fraction of its length that counts as one end.
const END_FRACTION: f64 = 0.2;
/// The ball is on a floor while its centre is within this many metres of it.
const REACH: f64 = BALL_RADIUS + 0.25;

/// The ground that a named object gives, with its descendants. Bounds are in its own frame, in metres.
#[derive(Clone, Copy, Debug)]
pub(super) enum Floor {
    /// The metres along it at which its surface begins and ends.
    Track { from: f64, to: f64 },
    /// It runs along this axis.
    Long { bounds: Bounds, axis: usize },
    /// It has no ends, so the ball must reach its middle.
    Wide { bounds: Bounds },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum End {
    First,
    Last,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Zone {
    End(End),
    Middle,
}

/// How far the ball has got across a floor.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Crossing {
    #[default]
    NotBegun,
    /// It is at this end, or has flown from it.
    At(End),
    /// It has gone from this end to the middle, and has not been back.
    From(End),
    Done,
}

/// What the ball is rolling on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RollingOn {
    /// The named object, or a descendant.
    Own,
    Other,
    Air,
}

impl Floor {
    /// `None` if a touch is enough, as for a pickup, a switch or a spring.
    pub fn of(stage: &Stage, index: usize) -> Option<Self> {
        let object = &stage.objects[index];
        if object.has::<Spring>() || object.has::<Bumper>() {
            return None;
        }
        if let Some(mesh) = object.shape.as_ref().and_then(Shape::mesh)
            && object.body == BodyKind::Hard
            && let (Some([_, from]), Some([_, to])) = (mesh.path_coordinates.first(), mesh.path_coordinates.last())
        {
            return Some(Self::Track { from: f64::from(*from), to: f64::from(*to) });
        }
        let bounds = hard_bounds(stage, index);
        let size = bounds.size();
        let length = size.x.max(size.z);
        if bounds.is_empty() || length < SMALLEST_FLOOR || !object.sends_to.is_empty() {
            None
        } else if length < LONG_RATIO * size.x.min(size.z) {
            Some(Self::Wide { bounds })
        } else {
            Some(Self::Long { bounds, axis: if size.x > size.z { 0 } else { 2 } })
        }
    }

    /// The part of it that the ball is on. `frame` is the named object's.
    pub fn zone(self, stage: &Stage, object: usize, frame: Frame, ball: DVec3, rolling_on: RollingOn) -> Option<Zone> {
        match self {
            Self::Track { from, to } => {
                let mesh = stage.objects[object].shape.as_ref()?.mesh()?;
                let inverse = frame.place.inverse();
                let reach = DVec3::AXES.map(|axis| inverse.transform_vector3(axis * REACH).length());
                let along = mesh.distance_along(inverse.transform_point3(ball), DVec3::from(reach).max_element())?;
                Some(Zone::at((along - from) / (to - from)))
            }
            Self::Long { bounds, axis } => {
                let local = unscaled(frame, ball);
                let zone = Zone::at((local[axis] - bounds.min[axis]) / bounds.size()[axis]);
                // The box round several objects may take in a part of another way.
                let is_on_it = zone != Zone::Middle || rolling_on == RollingOn::Own;
                (is_on_it && bounds.grown(REACH).holds(Bounds::around(local, 0.0))).then_some(zone)
            }
            Self::Wide { bounds } => {
                let off_centre = (unscaled(frame, ball) - bounds.centre()).abs() / bounds.size();
                (rolling_on == RollingOn::Own && off_centre.x.max(off_centre.z) < 0.25).then_some(Zone::Middle)
            }
        }
    }
}

impl Zone {
    fn at(fraction: f64) -> Self {
        if fraction < END_FRACTION {
            Self::End(End::First)
        } else if fraction > 1.0 - END_FRACTION {
            Self::End(End::Last)
        } else {
            Self::Middle
        }
    }
}

impl Crossing {
    /// After one more tick. A run that ends on the floor, as at a goal that stands on it, need not reach its far end.
    pub fn then(self, floor: Floor, zone: Option<Zone>, rolling_on: RollingOn, has_ended: bool) -> Self {
        match (self, zone) {
            (_, Some(_)) if matches!(floor, Floor::Wide { .. }) => Self::Done,
            (Self::At(from) | Self::From(from), Some(Zone::End(end))) if end != from => Self::Done,
            (_, Some(Zone::End(end))) => Self::At(end),
            (Self::From(_), Some(Zone::Middle)) if has_ended => Self::Done,
            (Self::At(from), Some(Zone::Middle)) => Self::From(from),
            (Self::At(_), None) if rolling_on == RollingOn::Other => Self::NotBegun,
            _ => self,
        }
    }

    /// A different number for each.
    pub fn word(self) -> u64 {
        match self {
            Self::NotBegun => 0,
            Self::At(end) => 1 + end as u64,
            Self::From(end) => 3 + end as u64,
            Self::Done => 5,
        }
    }
}

/// Whether an object is `ancestor`, or is below it.
pub(super) fn is_within(stage: &Stage, object: usize, ancestor: usize) -> bool {
    std::iter::successors(Some(object), |&object: &usize| stage.objects[object].parent).any(|above| above == ancestor)
}

/// A point of the world, in metres along a frame's axes.
fn unscaled(frame: Frame, point: DVec3) -> DVec3 {
    frame.turn.transpose() * (point - frame.origin())
}

/// A box round the hard meshes of an object and its descendants, as the stage starts.
fn hard_bounds(stage: &Stage, named: usize) -> Bounds {
    let state = State::new(stage);
    let mut layout = Layout::new(stage);
    let own_frame = layout.frame(stage, &state, named, 1.0);
    let mut bounds = Bounds::EMPTY;
    for (index, object) in stage.objects.iter().enumerate() {
        if let Some(mesh) = object.shape.as_ref().and_then(Shape::mesh)
            && object.body == BodyKind::Hard
            && object.part_of.is_none()
            && is_within(stage, index, named)
        {
            let place = layout.frame(stage, &state, index, 1.0).place;
            let corners = mesh.bounds().corners().map(|corner| unscaled(own_frame, place.transform_point3(corner)));
            bounds = bounds.join(Bounds::of(corners));
        }
    }
    bounds
}
