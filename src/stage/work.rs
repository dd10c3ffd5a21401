//! The limits on the work of a load. It is counted and never timed, so a stage loads on every machine or on none.

use super::expand::{Expansion, ObjectEntry};
use super::joining;
use crate::math::DVec3;
use crate::mechanics;
use crate::physics::Body;
use crate::scene::{Motion, Scene};
use crate::source::{Kind, Problems, Reader, Span, Value};

pub(super) struct Limit {
    pub most: u64,
    what: &'static str,
    help: &'static str,
}

pub(super) const TRIANGLES: Limit =
    Limit { most: 5_000_000, what: "triangles", help: "every copy counts, and scenery too" };
pub(super) const RULES: Limit =
    Limit { most: 1_000_000, what: "rules", help: "every copy's rules count, and each group in an `if`" };
pub(super) const MEMBERSHIPS: Limit =
    Limit { most: 1_000_000, what: "members of groups", help: "every copy counts, once for each of its groups" };
/// All of these can fall due in one tick.
pub(super) const ACTIONS: Limit = Limit {
    most: 10_000_000,
    what: "rules times members",
    help: "every copy's rules count, each once for every member of its group and of those in its `if`",
};
pub(super) const NAME_BYTES: Limit =
    Limit { most: 32_000_000, what: "bytes of names", help: "every copy's id counts, and the names that it uses" };
pub(super) const WORKED_VALUES: Limit = Limit {
    most: 5_000_000,
    what: "values that are worked out again",
    help: "each tile counts, each copy that uses `copy` or is changed, and each use of a part with new parameters",
};
const KEYS: Limit = Limit {
    most: 5_000_000,
    what: "animation keys",
    help: "every copy's keys count, so animate one parent and repeat its children",
};
const MARKS: Limit =
    Limit { most: 200_000, what: "track marks", help: "every copy's marks count, and the end of each track" };
const CARRIED_MOTIONS: Limit = Limit {
    most: 3_000_000,
    what: "bodies times the motions that carry them",
    help: "put fewer bodies under long chains of moving parents",
};
/// Finding where a turn can take a body costs this many times what a slide does.
const WEIGHT_OF_A_TURN: u64 = 4;
const HIDING_PARENTS: Limit = Limit {
    most: 20_000_000,
    what: "bodies times the parents that can hide them",
    help: "put fewer bodies under long chains of parents that can be hidden",
};
pub(super) const PRIMITIVES: Limit =
    Limit { most: 1_000_000, what: "glTF primitives", help: "every instance counts, so join small meshes" };
pub(super) const DEFORMATIONS: Limit = Limit {
    most: 10_000_000,
    what: "vertices times the morph targets and joints that move them",
    help: "apply the shape keys and the armature before exporting",
};
pub(super) const OUTLINE_POINTS: Limit =
    Limit { most: 5_000_000, what: "points of prisms and lathes", help: "those that `round` adds count too" };
pub(super) const TRACK_PIECES: Limit =
    Limit { most: 100_000, what: "pieces of track", help: "share one track with `repeat` or `use`" };
/// Triangulating a prism can take time in proportion to the square of its points.
pub(super) const PRISM_PAIRS: Limit = Limit {
    most: 400_000_000,
    what: "pairs of points within prisms",
    help: "cut large prisms into smaller ones, or share one with `repeat` or `use`",
};

/// A running count of one kind of work.
#[derive(Clone)]
pub(super) struct Count {
    limit: &'static Limit,
    count: u64,
}

impl Count {
    pub fn of(limit: &'static Limit) -> Self {
        Self { limit, count: 0 }
    }

    /// Adds the work of what is written at `span`, and stops the load if that passes the limit.
    pub fn add(&mut self, work: u64, span: Span, reader: &mut Reader) -> Result<(), Problems> {
        self.raise(work);
        self.check(span, reader)
    }

    pub fn raise(&mut self, work: u64) {
        self.count = self.count.saturating_add(work);
    }

    pub fn total(&self) -> u64 {
        self.count
    }

    pub fn check(&self, span: Span, reader: &mut Reader) -> Result<(), Problems> {
        let Limit { most, what, help } = *self.limit;
        if self.count <= most {
            return Ok(());
        }
        reader.error_with(span, format!("with this the stage goes past the limit of {most} {what}"), help);
        Err(reader.problems())
    }
}

/// The bytes of names that one object stores and looks up. `suffix` is what the repeats add to its id.
pub(super) fn name_bytes(entry: &ObjectEntry, id: Option<&str>, suffix: &str) -> u64 {
    let keys = &*entry.keys;
    let id = id.map_or(0, str::len);
    let mut bytes = id + joining::written_places(keys).map(str::len).sum::<usize>();
    // Another object is looked for under each beginning of the suffix.
    let tries = suffix.matches('.').count() + 1;
    for length in &entry.target_names {
        // An empty name is work too.
        bytes += tries * (length + suffix.len()).max(1);
    }
    if mechanics::names_an_object(keys) {
        let entries = mechanics::written_in(keys).flat_map(|(_, table)| table.entries());
        let names = entries.filter(|(field, _)| matches!(field.kind, Kind::Object));
        let names: usize = names.filter_map(|(_, name)| name.as_text()).map(str::len).sum();
        bytes += tries * (names + suffix.len());
    }
    bytes as u64
}

/// Counts what each copy of an object has for itself, or is hashed with.
pub(super) fn check_copies(expansion: &Expansion, reader: &mut Reader) -> Result<(), Problems> {
    let mut keys = Count::of(&KEYS);
    let mut marks = Count::of(&MARKS);
    let mut mark_bytes = Count::of(&NAME_BYTES);
    let mut marks_of_entries = Vec::with_capacity(expansion.entries.len());
    for (entry, uses) in expansion.entries.iter().zip(&expansion.uses) {
        if let Some(animation) = entry.keys.get("animation") {
            keys.add(channel_keys(animation) * uses, animation.span, reader)?;
        }
        let names = mark_names(&entry.keys);
        let span = entry.keys.span_of("shape");
        marks.add(names.len() as u64 * uses, span, reader)?;
        mark_bytes.add(names.iter().map(|name| name.len() as u64).sum::<u64>() * uses, span, reader)?;
        marks_of_entries.push(names.len() as u64);
    }
    // A mark is known by its track's id and its own name.
    for (object, expanded) in expansion.objects.iter().enumerate() {
        let id = expanded.id.as_deref().map_or(0, str::len) as u64;
        mark_bytes.add(id * marks_of_entries[expanded.entry], expansion.keys(object).span, reader)?;
    }
    Ok(())
}

/// A key counts once for each of position, rotation and scale that it sets.
fn channel_keys(animation: &Value) -> u64 {
    let channels = |key: &Value| ["position", "rotation", "scale"].iter().filter(|name| key.has(name)).count() as u64;
    animation.list("keys").iter().map(channels).sum()
}

/// Those of an object's track, with its end.
fn mark_names(keys: &Value) -> Vec<&str> {
    let Some(track) = keys.get("shape").and_then(|shape| shape.get("track")) else { return Vec::new() };
    track.list("path").iter().filter_map(|piece| piece.given_text("mark")).chain(["end"]).collect()
}

/// Counts the walks up the scene graph that find where each body can be, and whether it is there.
pub(super) fn check_chains(
    expansion: &Expansion,
    scene: &Scene,
    bodies: &[Body],
    reader: &mut Reader,
) -> Result<(), Problems> {
    let mut motions_above = vec![0; scene.nodes.len()];
    let mut flags_above = vec![0; scene.nodes.len()];
    for &object in &expansion.order {
        let node = &scene.nodes[object];
        let parent = expansion.objects[object].parent;
        motions_above[object] = node.motion.as_deref().map_or(0, weight) + parent.map_or(0, |up| motions_above[up]);
        flags_above[object] = u64::from(node.hidden_flag.is_some()) + parent.map_or(0, |up| flags_above[up]);
    }
    let mut motions = Count::of(&CARRIED_MOTIONS);
    let mut flags = Count::of(&HIDING_PARENTS);
    for body in bodies {
        let span = expansion.keys(body.owner).span;
        motions.add(motions_above[body.owner], span, reader)?;
        flags.add(flags_above[body.owner], span, reader)?;
    }
    Ok(())
}

fn weight(motion: &Motion) -> u64 {
    let [_, rotation, _] = motion.ranges();
    let keyed_axes = u64::from(rotation.size().cmpgt(DVec3::ZERO).bitmask().count_ones());
    let turns = keyed_axes + u64::from(motion.spin != DVec3::ZERO) + u64::from(motion.hinge.is_some());
    let of_machine =
        u64::from(motion.swing.is_some()) + u64::from(motion.roll.is_some()) + u64::from(motion.mount.is_some());
    1 + WEIGHT_OF_A_TURN * (turns + of_machine)
}
