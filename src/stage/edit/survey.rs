//! Where everything in a loaded stage is, for the edits that go by that.

use std::collections::BTreeSet;

use super::objects::{topmost, with_all_below};
use super::snap::{Landmarks, Snapper, TurnedBox};
use super::{Document, Edited, Grip, Refusal};
use crate::math::{Bounds, DVec3};
use crate::mechanics::Pickup;
use crate::physics::BALL_RADIUS;
use crate::scene::Frame;
use crate::stage::{BodyKind, Shape, Stage};

/// A drag compares each moving shape with each still one. So it takes only this many of each, the nearest first.
const MOST_MOVING: usize = 24;
const MOST_STILL: usize = 2000;

/// A stage at one moment. Its edits are for the document that the stage was loaded from. Only the game needs this, and
/// it may change in any release.
#[doc(hidden)]
pub struct Survey<'a> {
    pub(super) stage: &'a Stage,
    /// For each object.
    pub(super) frames: Vec<Frame>,
    /// For each entry: the objects that it made.
    objects: Vec<Vec<usize>>,
}

impl<'a> Survey<'a> {
    /// `frame_of` says where an object now is.
    pub fn new(stage: &'a Stage, frame_of: impl FnMut(usize) -> Frame) -> Self {
        let mut objects = Vec::new();
        for (index, object) in stage.objects.iter().enumerate() {
            objects.resize(objects.len().max(object.entry + 1), Vec::new());
            objects[object.entry].push(index);
        }
        Self { stage, frames: (0..stage.objects.len()).map(frame_of).collect(), objects }
    }

    /// Those of some entries that must be moved for all of them to move. The others follow.
    pub fn leaders(document: &Document, entries: &[usize]) -> Vec<usize> {
        topmost(entries, &document.supports())
    }

    pub fn grip(&self, entry: usize) -> Edited<Grip> {
        Ok(Grip::new(self.stage, self.first_object(entry)?, |object| self.frames[object]))
    }

    pub fn origin(&self, entry: usize) -> Edited<DVec3> {
        Ok(self.frames[self.first_object(entry)?].origin())
    }

    /// For a drag of some entries, of which the last is the one that is put on the grid.
    pub fn snapper(&self, document: &Document, entries: &[usize]) -> Edited<Snapper> {
        let main = *entries.last().ok_or(Refusal::Missing)?;
        let mut anchor = self.origin(main)?;
        let first = self.first_object(main)?;
        // A floor's height is that of its top, whatever its thickness.
        if self.is_solid(first) && !self.is_track(first) && self.frames[first].turn.y_axis.y > 0.99999 {
            anchor.y = self.bounds_of(first).max.y;
        }
        let followers = with_all_below(entries, &document.supports());
        let chosen = entries.iter().rev().flat_map(|&entry| self.objects_of(entry)).copied();
        let chosen = chosen.filter(|&object| self.is_solid(object)).take(MOST_MOVING);
        let is_still =
            |object: &usize| self.is_solid(*object) && !followers.contains(&self.stage.objects[*object].entry);
        let mut still: Vec<_> = (0..self.stage.objects.len()).filter(is_still).collect();
        let distance = |object: &usize| self.frames[*object].origin().distance_squared(anchor);
        still.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        Ok(Snapper {
            anchor,
            moving: self.landmarks(chosen),
            still: self.landmarks(still.into_iter().take(MOST_STILL)),
        })
    }

    pub(super) fn objects_of(&self, entry: usize) -> &[usize] {
        self.objects.get(entry).map_or(&[], Vec::as_slice)
    }

    pub(super) fn first_object(&self, entry: usize) -> Edited<usize> {
        self.objects_of(entry).first().copied().ok_or(Refusal::Missing)
    }

    pub(super) fn is_track(&self, object: usize) -> bool {
        !self.stage.objects[object].marks.is_empty()
    }

    /// Whether the ball can stand on it. The posts of a goal do not count.
    pub(super) fn is_solid(&self, object: usize) -> bool {
        let object = &self.stage.objects[object];
        object.body == BodyKind::Hard && object.part_of.is_none()
    }

    /// The objects whose shapes stand for an entry: its own or, if it has none, its descendants' or else itself.
    pub(super) fn shapes_of(&self, document: &Document, entry: usize) -> Vec<usize> {
        let shaped = |entries: BTreeSet<usize>| {
            let objects = entries.into_iter().flat_map(|entry| self.objects_of(entry)).copied();
            let has_size = |object: &usize| self.own_bounds(*object).size() != DVec3::ZERO;
            let objects = objects.filter(|&object| self.stage.objects[object].part_of.is_none()).filter(has_size);
            Some(objects.collect::<Vec<_>>()).filter(|objects| !objects.is_empty())
        };
        let found = shaped([entry].into()).or_else(|| shaped(with_all_below(&[entry], &document.parents())));
        found.unwrap_or_else(|| self.first_object(entry).into_iter().collect())
    }

    /// A box in the world round an entry.
    pub(super) fn bounds(&self, document: &Document, entry: usize) -> Bounds {
        self.shapes_of(document, entry)
            .into_iter()
            .map(|object| self.bounds_of(object))
            .fold(Bounds::EMPTY, Bounds::join)
    }

    pub(super) fn turned_box(&self, object: usize) -> TurnedBox {
        let frame = self.frames[object];
        TurnedBox {
            corners: self.own_bounds(object).corners().map(|corner| frame.place.transform_point3(corner)),
            axes: frame.turn,
        }
    }

    /// In the object's own frame. A pickup takes the room of a ball, and anything else with no shape takes none.
    pub(super) fn own_bounds(&self, object: usize) -> Bounds {
        let object = &self.stage.objects[object];
        match &object.shape {
            Some(Shape::Sphere(radius)) => Bounds::around(DVec3::ZERO, *radius),
            Some(Shape::Built(mesh)) => mesh.bounds(),
            Some(Shape::Model(model)) => model.mesh.bounds(),
            None if object.has::<Pickup>() => Bounds::around(DVec3::ZERO, BALL_RADIUS),
            None => Bounds::around(DVec3::ZERO, 0.0),
        }
    }

    fn bounds_of(&self, object: usize) -> Bounds {
        self.own_bounds(object).transformed(&self.frames[object].place)
    }

    fn landmarks(&self, objects: impl Iterator<Item = usize>) -> Landmarks {
        let mut landmarks = Landmarks::default();
        for object in objects {
            let place = self.frames[object].place;
            if let Some(end) = self.stage.objects[object].marks.last() {
                landmarks.ends.extend([place.translation, place.transform_point3(end.position)]);
            } else {
                let turned = self.turned_box(object);
                landmarks.edges.extend(turned.upper_edges());
                landmarks.boxes.push(turned);
            }
        }
        landmarks
    }
}
