//! The keys that move an object with no keys of animation: waves, swings, following, rolling and legs.

mod fields;
mod follow;
mod legs;
mod roll;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(super) use fields::fields;

use super::expand::Expansion;
use super::shapes::EntryShape;
use crate::math::Bounds;
use crate::scene::{Drive, DriveError, Facing, Motion, Mount, Oscillation, Path, Scene};
use crate::source::{Reader, Span, Value};

/// The keys that make a machine of an object.
pub(super) const KEYS: [&str; 6] = ["wave", "swing", "follow", "roll", "leg", "bone"];
/// A foot and a bone are placed by their leg, so each of these rules out the others. The first two go together.
const PLACING_KEYS: [&str; 4] = ["follow", "roll", "leg", "bone"];
/// A smaller amplitude, in metres or degrees, is none.
const SMALLEST_AMPLITUDE: f64 = 1e-9;

/// Gives objects their machines, parents first.
pub(super) struct Machines<'a> {
    expansion: &'a Expansion,
    shapes: &'a [EntryShape],
    /// By the track's entry. Followers share them.
    paths: BTreeMap<(usize, Facing), Arc<Path>>,
    /// By foot: the lengths of its thigh and of its shin.
    bone_lengths: BTreeMap<usize, [Option<f64>; 2]>,
}

impl<'a> Machines<'a> {
    pub fn new(expansion: &'a Expansion, shapes: &'a [EntryShape]) -> Self {
        Self { expansion, shapes, paths: BTreeMap::new(), bone_lengths: legs::bone_lengths(expansion, shapes) }
    }

    /// Adds the movements that follow the object's own clock. It is `phase` cycles ahead.
    pub fn add_timed(&mut self, object: usize, phase: f64, motion: &mut Motion, reader: &mut Reader) {
        let keys = self.expansion.keys(object);
        motion.wave = oscillation(keys, "wave", phase);
        motion.swing = oscillation(keys, "swing", phase);
        if sound_table(keys, "follow").is_some() {
            motion.mount = self.follow(object, phase, reader).map(|follow| Box::new(Mount::Track(follow)));
        }
    }

    /// Adds the movements that follow how far something has gone, to an object that has just been put in the scene.
    pub fn add_driven(&self, object: usize, phase: f64, scene: &mut Scene, reader: &mut Reader) {
        let keys = self.expansion.keys(object);
        let mut written = PLACING_KEYS.into_iter().filter(|key| keys.has(key));
        if let Some(first) = written.next()
            && let Some(last @ ("leg" | "bone")) = written.next_back()
        {
            let message = format!("`{first}` and `{last}` cannot both move one object");
            return reader.error_with(keys.span_of(last), message, "put one of them on a parent or a child");
        }
        if let Some(written) = sound_table(keys, "roll") {
            let shape = self.shapes[self.expansion.objects[object].entry].shape.as_ref();
            let roll = roll::read(written, keys, shape, &scene.nodes[object], scene, reader);
            if let Some(motion) = &mut scene.nodes[object].motion {
                motion.roll = roll.map(Box::new);
            }
        }
        if let Some(written) = sound_table(keys, "leg") {
            legs::add_foot(written, object, phase, scene, reader);
        }
        if keys.get("bone").is_some() {
            self.add_bone(object, scene, reader);
        }
    }
}

/// The top surface speed that each key of a machine gives to `bounds`, the box round the bodies that it carries.
pub(super) fn surface_speeds(motion: &Motion, bounds: Bounds) -> impl Iterator<Item = (&'static str, f64)> {
    let mount = match motion.mount.as_deref() {
        Some(Mount::Track(_)) | None => "follow",
        Some(Mount::Foot(_)) => "leg",
        Some(Mount::Bone(_)) => "bone",
    };
    ["wave", "swing", "roll", mount].into_iter().zip(motion.machine_speeds(bounds))
}

/// A table with a mistake in it has been reported.
fn sound_table<'a>(keys: &'a Value, key: &str) -> Option<&'a Value> {
    keys.get(key).filter(|table| table.is_sound())
}

fn oscillation(keys: &Value, key: &str, phase: f64) -> Option<Oscillation> {
    let written = sound_table(keys, key)?;
    let amplitude = written.vector("amplitude");
    let oscillation =
        Oscillation { amplitude, period: written.number("period"), phase: written.number("phase") + phase };
    (amplitude.length() > SMALLEST_AMPLITUDE).then_some(oscillation)
}

/// The nearest ancestor that moves, as something to roll or step by. `still` is the message if it does not travel.
fn carrier_drive(carrier: Option<usize>, scene: &Scene, span: Span, still: &str, reader: &mut Reader) -> Option<Drive> {
    let motion = carrier.and_then(|carrier| scene.nodes[carrier].motion.as_deref());
    motion.map_or(Err(DriveError::Still), Drive::of).map_err(|error| report(error, span, still, reader)).ok()
}

fn report(error: DriveError, span: Span, still: &str, reader: &mut Reader) {
    match error {
        DriveError::Still => reader.error_with(
            span,
            still,
            "use `follow`, `wave` or keys of position. Only the nearest parent that moves counts, and not one that rolls",
        ),
        DriveError::Crooked => reader.error_with(
            span,
            "the keys of position that carry this are not in a straight line",
            "to go round corners, `follow` a track. One that is all gaps has no floor",
        ),
    }
}
