//! What each task of joining needs, and how it is done.

use super::along;
use super::extent::{Extent, contents};
use super::face::{Face, Joint};
use super::task::Task;
use crate::math::{DVec3, euler};
use crate::scene::{Frame, Pose};
use crate::source::{Problems, Reader, Value};
use crate::stage::cycle::report_cycle;
use crate::stage::expand::{Expansion, tiles};
use crate::stage::motion;
use crate::stage::shapes::{self, EntryShape, StageShapes};

pub(super) struct Joiner<'a> {
    expansion: &'a Expansion,
    shapes: &'a mut StageShapes,
    reader: &'a mut Reader,
    /// For each object: what it is placed against.
    targets: Vec<Option<usize>>,
    /// For each object: the children that count towards its box if it has no shape.
    contents: Vec<Vec<usize>>,
    /// For each entry: its pose as a run starts.
    poses: Vec<Pose>,
    /// The results of the tasks, for each object.
    pub offsets: Vec<Frame>,
    frames: Vec<Frame>,
    extents: Vec<Extent>,
}

impl<'a> Joiner<'a> {
    pub fn new(expansion: &'a Expansion, shapes: &'a mut StageShapes, reader: &'a mut Reader) -> Self {
        let count = expansion.objects.len();
        let targets = (0..count).map(|object| target_of(expansion, object, reader)).collect::<Vec<_>>();
        let contents = contents(expansion, &targets);
        let poses = expansion.entries.iter().map(|entry| motion::starting_pose(&entry.keys)).collect();
        let frames = vec![Frame::IDENTITY; count];
        let extents = vec![Extent::EMPTY; count];
        Self { expansion, shapes, reader, targets, contents, poses, offsets: frames.clone(), frames, extents }
    }

    pub fn needs(&mut self, task: Task) -> Vec<Task> {
        let mut needs = Vec::new();
        match task {
            Task::Offset(object) => {
                let parent = self.expansion.objects[object].parent;
                needs.extend(parent.filter(|_| is_along_track(self.expansion.keys(object))).map(Task::Shape));
                let Some(target) = self.targets[object] else { return needs };
                needs.push(Task::Extent(target));
                if !shapes::is_track(self.expansion.keys(object)) {
                    needs.push(Task::Extent(object));
                }
                if self.expansion.objects[target].parent == parent {
                    needs.push(Task::Offset(target));
                } else if Some(target) != parent {
                    needs.push(Task::Frame(target));
                    needs.extend(self.parent_in_scope(object).map(Task::Frame));
                }
            }
            Task::Frame(object) => {
                needs.push(Task::Offset(object));
                needs.extend(self.parent_in_scope(object).map(Task::Frame));
            }
            Task::Shape(object) => {
                for (_, destination) in self.destinations(object) {
                    needs.push(Task::Frame(object));
                    needs.extend(destination.into_iter().flat_map(|other| [Task::Frame(other), Task::Extent(other)]));
                }
            }
            Task::Extent(object) if self.expansion.keys(object).has("shape") => needs.push(Task::Shape(object)),
            Task::Extent(object) => {
                needs
                    .extend(self.contents[object].iter().flat_map(|&child| [Task::Offset(child), Task::Extent(child)]));
            }
        }
        needs
    }

    pub fn perform(&mut self, task: Task) -> Result<(), Problems> {
        match task {
            Task::Offset(object) => self.offsets[object] = self.offset(object),
            Task::Frame(object) => self.frames[object] = self.parent_frame(object) * self.local(object),
            Task::Shape(object) => self.build_track(object)?,
            Task::Extent(object) => self.extents[object] = self.extent(object),
        }
        Ok(())
    }

    /// Reports objects whose places depend on each other.
    pub fn cycle(&mut self, mut members: Vec<usize>) -> Problems {
        members.dedup();
        if members.len() > 1 && members.first() == members.last() {
            members.pop();
        }
        let expansion = self.expansion;
        let names_another = |&member: &usize| super::written_targets(expansion.keys(member)).next();
        let span = members.iter().find_map(names_another).unwrap_or(expansion.keys(members[0])).span;
        let ids = members.iter().filter_map(|&member| expansion.objects[member].id.as_deref());
        report_cycle(self.reader, span, "these objects are placed by each other", ids);
        self.reader.problems()
    }

    /// In the object's own frame. Its extent has been found.
    pub fn floor_height(&self, object: usize) -> f64 {
        if shapes::is_track(self.expansion.keys(object)) { 0.0 } else { self.extents[object].floor() }
    }

    fn shape(&self, object: usize) -> &EntryShape {
        &self.shapes.of_entries[self.expansion.objects[object].entry]
    }

    fn pose(&self, object: usize) -> Pose {
        self.poses[self.expansion.objects[object].entry]
    }

    fn parent_in_scope(&self, object: usize) -> Option<usize> {
        let objects = &self.expansion.objects;
        objects[object].parent.filter(|&parent| objects[parent].scope == objects[object].scope)
    }

    fn parent_frame(&self, object: usize) -> Frame {
        self.parent_in_scope(object).map_or(Frame::IDENTITY, |parent| self.frames[parent])
    }

    /// Its frame in its parent's, as a run starts.
    fn local(&mut self, object: usize) -> Frame {
        let followed = self.start_of_follower(object).unwrap_or(Frame::IDENTITY);
        self.offsets[object] * followed * self.pose(object).frame()
    }

    fn start_of_follower(&mut self, object: usize) -> Option<Frame> {
        let expansion = self.expansion;
        let expanded = &expansion.objects[object];
        let keys = Some(expansion.keys(object)).filter(|keys| keys.has("follow"))?;
        let track = self.shapes.of_entries[expansion.objects[expanded.parent?].entry].track.as_ref()?;
        let first =
            along::distance_on_track(keys, "at", track, &expansion.entries[expanded.entry].numbers, self.reader);
        let distance = first + step_along(keys) * expanded.copy as f64;
        Some(along::frame(&track.track.at(distance.clamp(0.0, track.track.length())), keys))
    }

    fn extent(&mut self, object: usize) -> Extent {
        if self.expansion.keys(object).has("shape") {
            return self.shape(object).shape.as_ref().map_or(Extent::EMPTY, Extent::of_shape);
        }
        let mut extent = Extent::EMPTY;
        for child in std::mem::take(&mut self.contents[object]) {
            let local = self.local(child);
            extent = extent.join(self.extents[child].transformed(&local.place));
        }
        extent
    }

    fn offset(&mut self, object: usize) -> Frame {
        let expanded = &self.expansion.objects[object];
        let keys = self.expansion.keys(object);
        if let Some((tile, map)) = expanded.tile.zip(expanded.parent) {
            return Frame::shifted(tiles::centre(self.expansion.keys(map), tile));
        }
        let copy = expanded.copy as f64;
        let step = keys.get("repeat").map_or(Frame::IDENTITY, |repeat| {
            Frame::rigid(euler(repeat.vector("turn") * copy), repeat.vector("move") * copy)
        });
        let joined = match self.targets[object] {
            Some(target) => self.against(object, target),
            // What follows a track is put on it by its motion.
            None if is_along_track(keys) && !keys.has("follow") => self.on_parent_track(object),
            None => None,
        };
        joined.map_or(step, |joined| step * joined)
    }

    fn on_parent_track(&mut self, object: usize) -> Option<Frame> {
        let expansion = self.expansion;
        let expanded = &expansion.objects[object];
        let keys = expansion.keys(object);
        let span = keys.span_of(if keys.has("at") { "at" } else { "repeat" });
        let parent_shape = expanded.parent.map(|parent| &self.shapes.of_entries[expansion.objects[parent].entry]);
        let Some(track) = parent_shape.and_then(|shape| shape.track.as_ref()) else {
            // A shape that failed has been reported, and what stands on it need not be.
            let has_failed = |parent| expansion.keys(parent).has("shape") && self.shape(parent).shape.is_none();
            if !expanded.parent.is_some_and(has_failed) {
                let help = "set `parent` to a track's id";
                self.reader.error_with(span, "`at` and `along` need a parent that is a track", help);
            }
            return None;
        };
        let first =
            along::distance_on_track(keys, "at", track, &expansion.entries[expanded.entry].numbers, self.reader);
        let station = along::station(first + step_along(keys) * expanded.copy as f64, track, span, self.reader);
        Some(along::frame(&station, keys))
    }

    fn against(&mut self, object: usize, target: usize) -> Option<Frame> {
        let keys = self.expansion.keys(object);
        let against = keys.get("against")?;
        let parent = self.expansion.objects[object].parent;
        let frame = if Some(target) == parent {
            Frame::IDENTITY
        } else if self.expansion.objects[target].parent == parent {
            self.local(target)
        } else {
            self.parent_frame(object).inverse() * self.frames[target]
        };
        let joint = self.joint(object, against, target, frame, keys.flag("level"))?;
        let gap = against.number("gap");
        if shapes::is_track(keys) || self.extents[object].is_empty() {
            return Some(joint.leaving(gap));
        }
        let turned = Pose { position: DVec3::ZERO, ..self.pose(object) };
        Some(joint.holding(self.extents[object].transformed(&turned.frame().place), gap))
    }

    /// Where an object meets a target that has this frame. `written` is the object's table with `face` and `at`.
    fn joint(&mut self, object: usize, written: &Value, target: usize, frame: Frame, is_level: bool) -> Option<Joint> {
        let expansion = self.expansion;
        let face = written.chosen("face", &Face::NAMES)?;
        let Some(track) = &self.shapes.of_entries[expansion.objects[target].entry].track else {
            if written.has("at") && !shapes::is_track(expansion.keys(target)) {
                self.reader.error(written.span_of("at"), "`at` needs a track, which that object is not");
            }
            return Some(Joint::on_box(frame, self.extents[target], face));
        };
        let numbers = &expansion.entries[expansion.objects[object].entry].numbers;
        let distance = match face {
            _ if written.has("at") => along::distance_on_track(written, "at", track, numbers, self.reader),
            Face::Front => track.track.length(),
            Face::Back => 0.0,
            _ => track.track.length() / 2.0,
        };
        let station = along::station(distance, track, written.span_of("at"), self.reader);
        Some(Joint::on_track(frame, &station, track.track.thickness(), face, is_level))
    }

    /// Each piece of an object's track that leads to another object, with that object if there is one.
    fn destinations(&mut self, object: usize) -> Vec<(&'a Value, Option<usize>)> {
        let expansion = self.expansion;
        let expanded = &expansion.objects[object];
        if !self.shapes.is_deferred(expanded.entry) {
            return Vec::new();
        }
        let found = |piece: &'a Value| {
            (piece, expansion.find(expanded.scope, &expanded.suffix, piece.table("to"), self.reader))
        };
        shapes::pieces_to_objects(expansion.keys(object)).map(found).collect()
    }

    fn build_track(&mut self, object: usize) -> Result<(), Problems> {
        let mut arrivals = Vec::new();
        for (piece, destination) in self.destinations(object) {
            let Some(destination) = destination else { return Ok(()) };
            let frame = self.frames[object].inverse() * self.frames[destination];
            let Some(joint) = self.joint(object, piece, destination, frame, false) else { return Ok(()) };
            arrivals.push(joint.arriving());
        }
        self.shapes.build_deferred(self.expansion, self.expansion.objects[object].entry, arrivals, self.reader)
    }
}

fn step_along(keys: &Value) -> f64 {
    keys.get("repeat").map_or(0.0, |repeat| repeat.number("along"))
}

fn is_along_track(keys: &Value) -> bool {
    keys.has("at") || keys.has("follow") || step_along(keys) != 0.0
}

fn target_of(expansion: &Expansion, object: usize, reader: &mut Reader) -> Option<usize> {
    let expanded = &expansion.objects[object];
    let keys = expansion.keys(object);
    let against = keys.get("against")?;
    if is_along_track(keys) {
        let help = "for a place beside a track, write against = { face = \"left\", at = 5 }";
        reader.error_with(against.span, "`against` cannot go with `at`, `follow` or `repeat.along`", help);
        return None;
    }
    if against.has("object") {
        return expansion.find(expanded.scope, &expanded.suffix, against.get("object")?, reader);
    }
    if !keys.has("parent") && expanded.parent.is_none() {
        reader.error_with(against.span, "there is nothing to place this against", "set `against.object`, or `parent`");
    }
    expanded.parent
}
