//! The far end of a wire: an object of the file, or one tile of a map.

use super::action::{Action, Needs};
use super::handle::to_thousandths;
use super::rows::Cell;
use super::tiles::{find_change, open_change};
use crate::math::{Bounds, DVec3};
use crate::scene::Frame;
use crate::source::Value;
use crate::stage::edit::{Address, Data, Document, Edited};
use crate::stage::motion::rest_pose;
use crate::stage::{Object, Shape, Stage, Tile};

/// A thing is a door if it is at least this tall for its thickness, and otherwise a floor.
const DOOR_HEIGHT: f64 = 0.4;
/// A door sinks this much more than its height, so that its top is not in the floor's own plane.
const CLEARANCE: f64 = 0.1;
const DOOR_SECONDS: f64 = 1.0;
const LIFT_METRES: f64 = 4.0;
const LIFT_SECONDS: f64 = 3.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    /// The loaded object that stands for it. A stage that is loaded again may number its objects differently.
    pub object: usize,
    pub entry: usize,
    pub tile: Option<Cell>,
    /// A box round it, in its own frame.
    pub bounds: Bounds,
    pub(super) groups: Vec<String>,
    has_shape: bool,
    pub(super) motion: OwnMotion,
    is_hidden: bool,
    /// How far it would go if it were given a motion, in its parent's frame, and in how many seconds.
    travel: DVec3,
    seconds: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum OwnMotion {
    None,
    Once,
    Endless,
}

impl Target {
    /// What a wire that is dropped on a loaded object leads to. `frame_of` says where any object now is.
    pub fn new(stage: &Stage, picked: usize, mut frame_of: impl FnMut(usize) -> Frame) -> Self {
        let object = owner(stage, picked);
        let own = &stage.objects[object];
        let to_own = frame_of(object).place.inverse();
        let mut bounds = Bounds::EMPTY;
        for (index, piece) in stage.objects.iter().enumerate() {
            if piece.entry == own.entry && piece.part_of.is_none() && owner(stage, index) == object {
                let shape = piece.shape.as_ref().map_or(Bounds::EMPTY, bounds_of);
                bounds = bounds.join(shape.transformed(&(to_own * frame_of(index).place)));
            }
        }
        let has_shape = !bounds.is_empty();
        let bounds = if has_shape { bounds } else { Bounds::around(DVec3::Y, 1.0) };
        let tile = cell_of(stage, object);
        // A tile's floor is at its origin.
        let height = if tile.is_some() { bounds.max.y } else { bounds.size().y };
        let is_door = has_shape && own.marks.is_empty() && height >= DOOR_HEIGHT * bounds.size().x.min(bounds.size().z);
        let (rise, seconds) = match (is_door, tile) {
            (true, Some(_)) => (-height, DOOR_SECONDS),
            (true, None) => (-height - CLEARANCE, DOOR_SECONDS),
            (false, _) => (LIFT_METRES, LIFT_SECONDS),
        };
        let motion = match own.get("animation") {
            _ if stage.scene.nodes[object].motion.is_none() => OwnMotion::None,
            Some(animation) if animation.text("play") == "once" => OwnMotion::Once,
            _ => OwnMotion::Endless,
        };
        Self {
            object,
            entry: own.entry,
            tile,
            bounds,
            groups: groups_of(own).into_iter().map(String::from).collect(),
            has_shape,
            motion,
            is_hidden: own.keys.flag("hidden"),
            travel: rest_pose(&own.keys).frame().place.matrix3.y_axis * rise,
            seconds,
        }
    }

    /// What a new wire to it does, until another action is chosen.
    pub fn likely_action(&self) -> Action {
        if self.is_hidden || !self.has_shape && self.motion == OwnMotion::None { Action::Show } else { Action::Play }
    }

    /// Its id, or else what would serve as one.
    pub fn name(&self, document: &Document) -> String {
        let id = document.id(self.entry).unwrap_or("object");
        self.tile.map_or(id.into(), |Cell { column, row }| format!("{id}-{column}-{row}"))
    }

    /// The table of its keys. A tile may have none yet.
    pub(super) fn table(&self, document: &Document) -> Option<Address> {
        match self.tile {
            Some(cell) => find_change(document, self.entry, cell),
            None => Some(Address::object(self.entry)),
        }
    }

    pub(super) fn open_table(&self, document: &mut Document) -> Edited<Address> {
        match self.tile {
            Some(cell) => open_change(document, self.entry, cell),
            None => Ok(Address::object(self.entry)),
        }
    }

    /// Gives it what an action needs, if it lacks that.
    pub(super) fn prepare(&self, document: &mut Document, needs: Needs) -> Edited {
        match needs {
            Needs::Motion if self.motion == OwnMotion::None => self.give_motion(document, "once"),
            Needs::RunningMotion if self.motion == OwnMotion::None => self.give_motion(document, "ping-pong"),
            Needs::Hidden => {
                let table = self.open_table(document)?;
                document.set(&table.key("hidden"), &Data::Flag(true))
            }
            _ => Ok(()),
        }
    }

    /// A door sinks, and anything else rises as a lift.
    fn give_motion(&self, document: &mut Document, play: &str) -> Edited {
        let key = |time: f64, shift: DVec3| Data::table([("time", time.into()), ("position", shift.into())]);
        let keys = Data::List(vec![key(0.0, DVec3::ZERO), key(self.seconds, self.travel.map(to_thousandths))]);
        let animation = self.open_table(document)?.key("animation");
        document.set(&animation.key("play"), &play.into())?;
        document.set(&animation.key("ease"), &"smooth".into())?;
        document.set(&animation.key("relative"), &Data::Flag(true))?;
        document.set(&animation.key("keys"), &keys)
    }
}

/// The tile that an object is a piece of, or else the entry's own copy that it is a piece of.
pub(super) fn owner(stage: &Stage, object: usize) -> usize {
    let entry = stage.objects[object].entry;
    let parent = |&child: &usize| stage.objects[child].parent.filter(|&parent| stage.objects[parent].entry == entry);
    let mut top = object;
    let mut below_top = None;
    for ancestor in std::iter::successors(Some(object), parent).skip(1) {
        below_top = Some(top);
        top = ancestor;
    }
    below_top.filter(|&child| stage.objects[top].keys.has("tiles") && cell_of(stage, child).is_some()).unwrap_or(top)
}

pub(super) fn groups_of(object: &Object) -> Vec<&str> {
    let own = object.get("group").map_or(&[][..], |group| match group.as_list() {
        [] => std::slice::from_ref(group),
        list => list,
    });
    own.iter().chain(object.get("touch").and_then(|touch| touch.get("group"))).filter_map(Value::as_text).collect()
}

pub(super) fn cell_of(stage: &Stage, object: usize) -> Option<Cell> {
    let Tile { column, row } = stage.objects[object].tile()?;
    Some(Cell::new(column as i32, row as i32))
}

fn bounds_of(shape: &Shape) -> Bounds {
    match shape {
        Shape::Sphere(radius) => Bounds::around(DVec3::ZERO, *radius),
        _ => shape.mesh().map_or(Bounds::EMPTY, |mesh| mesh.bounds()),
    }
}
