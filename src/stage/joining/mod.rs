//! Puts each object where `repeat`, `tiles`, `at` and `against` say, and leads tracks to the objects that they name.
//!
//! One object's place can depend on another's place and size, and a track's shape on both. So the work is cut into
//! tasks, and each is done after those that it needs.

mod along;
mod extent;
mod face;
mod joiner;
mod task;

pub(super) use along::distance_on_track;
pub(super) use face::Face;
use joiner::Joiner;
use task::Task;

use super::expand::Expansion;
use super::shapes::{self, StageShapes};
use crate::math::DVec3;
use crate::scene::Frame;
use crate::source::{Field, Kind, MAX_DISTANCE, Problems, Reader, Value};

pub(super) fn fields() -> [Field; 3] {
    let metres = || Kind::number(-MAX_DISTANCE, MAX_DISTANCE, "m");
    let place = || Kind::Either(vec![metres(), Kind::Text]);
    let against = [
        Field::optional("object", Kind::Object, "What it is placed against. Without this, its parent."),
        Field::defaulted("face", Kind::named(&Face::NAMES), "front", "Of that object. Its front is its −Z side."),
        Field::optional("at", place(), "On a track: how far along it, as for the object's own `at`."),
        Field::defaulted("gap", metres(), 0.0, "Between the two."),
    ];
    [
        Field::optional(
            "at",
            place(),
            "A place on the parent track: metres, a mark, \"end\", or arithmetic such as \"end - 3\".",
        ),
        Field::defaulted("level", Kind::Flag, false, "With `at` or `against`: leave out the track's slope and bank."),
        Field::table("against", "Places it flush against a face or an end. `position` is then an offset.", against),
    ]
}

pub(super) struct Joined {
    /// For each object: what lies between its parent's frame and its own pose.
    pub offsets: Vec<Frame>,
    /// The object that the ball starts on, and the point of its floor, in its own frame.
    pub start: Option<(usize, DVec3)>,
}

/// It also builds the tracks that were waiting to learn where they lead. `start_on` is the stage's `start.on`.
pub(super) fn join(
    expansion: &Expansion,
    shapes: &mut StageShapes,
    start_on: Option<&Value>,
    reader: &mut Reader,
) -> Result<Joined, Problems> {
    let start_object = start_on.and_then(|name| expansion.find(0, "", name, reader));
    let mut joiner = Joiner::new(expansion, shapes, reader);
    let mut tasks = task::Tasks::of(expansion.objects.len());
    for &object in &expansion.order {
        tasks.finish(Task::Offset(object), &mut joiner)?;
        tasks.finish(Task::Shape(object), &mut joiner)?;
    }
    if let Some(object) = start_object {
        tasks.finish(Task::Extent(object), &mut joiner)?;
    }
    let start = start_object.map(|object| (object, DVec3::Y * joiner.floor_height(object)));
    Ok(Joined { offsets: joiner.offsets, start })
}

/// The names of the objects that an object is placed against or leads to.
pub(super) fn written_targets(keys: &Value) -> impl Iterator<Item = &Value> {
    let against = keys.get("against").and_then(|against| against.get("object"));
    against.into_iter().chain(shapes::pieces_to_objects(keys).filter_map(|piece| piece.get("to")))
}

/// The places on a track that an object gives as text.
pub(super) fn written_places(keys: &Value) -> impl Iterator<Item = &str> {
    let places = [(Some(keys), "at"), (keys.get("against"), "at"), (keys.get("follow"), "to")];
    places.into_iter().filter_map(|(table, key)| table?.given_text(key))
}
