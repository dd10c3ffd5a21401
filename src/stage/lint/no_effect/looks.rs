//! The keys of an object's `look`. What is said here of the picture must agree with `src/game/view/style.rs`.

use super::findings::{Cause, Findings};
use crate::mechanics::{Bumper, Conveyor, Goal, GravityFloor, Quicksand, Seesaw, Spring, Sticky, SurfaceOverride};
use crate::source::Value;
use crate::stage::{BodyKind, Object, Shape, Stage};

/// Those that are handed down, and paint a shape.
const PAINTS: [&str; 12] =
    ["colour", "accent", "side", "rail", "trim", "trimmed", "pattern", "size", "gloss", "metal", "glow", "glass"];

const INVISIBLE: Cause = Cause::new("this object is invisible", "take out either this or `invisible`");
const NOTHING_TO_PAINT: Cause = Cause::new(
    "this object has no shape, and no child takes it",
    "coins, wormholes, checkpoints and magnets have looks of their own. Write it beside a `shape`",
);
const TRIGGER: Cause =
    Cause::new("a trigger is not painted", "to show it, add an object with the same shape and body = \"none\"");
const NO_RAILS: Cause = Cause::new("this shape has no rails", "give a track `rails`, or take it out");
const NO_SIDES: Cause = Cause::new("a sphere has no sides and no edges", "take it out");
const NOT_TRIMMED: Cause = Cause::new("`trimmed` is false", "take out one of the two");
const PLAIN: Cause = Cause::new("the pattern is plain", "choose another `pattern`, or take it out");
const MARKED: Cause = Cause::new(
    "this object's mechanic has a look of its own there",
    "take it out. A mechanic looks the same everywhere",
);

pub(super) fn check(stage: &Stage, order: &[usize], findings: &mut Findings) {
    // For each object: which of the paints a child would take from it.
    let mut taken = vec![[false; PAINTS.len()]; stage.objects.len()];
    for &index in order.iter().rev() {
        let object = &stage.objects[index];
        let look = object.get("look");
        let causes: [_; PAINTS.len()] = match &object.shape {
            Some(shape) => {
                let painted = PaintedShape::of(stage, index, shape);
                PAINTS.map(|key| painted.ignores(key))
            }
            None => std::array::from_fn(|paint| {
                let tints_goal = PAINTS[paint] == "colour" && object.has::<Goal>();
                let is_used = taken[index][paint] || tints_goal && !object.is_invisible();
                (if object.is_invisible() { INVISIBLE } else { NOTHING_TO_PAINT }).when(!is_used)
            }),
        };
        for (paint, (key, cause)) in PAINTS.into_iter().zip(causes).enumerate() {
            match (look.filter(|look| look.has(key)), object.parent) {
                (Some(look), _) => findings.note_key(look, key, cause),
                (None, Some(parent)) => taken[parent][paint] |= cause.is_none(),
                (None, None) => {}
            }
        }
        if let Some(look) = look {
            findings.note_key(look, "stand", INVISIBLE.when(object.is_invisible()));
        }
    }
}

/// What decides which paints a shape takes.
struct PaintedShape<'a> {
    object: &'a Object,
    is_sphere: bool,
    has_rails: bool,
    /// Its stand takes its colours, whatever the shape does.
    has_stand: bool,
    is_plain: bool,
    is_untrimmed: bool,
}

impl<'a> PaintedShape<'a> {
    fn of(stage: &'a Stage, index: usize, shape: &Shape) -> Self {
        let object = &stage.objects[index];
        let nearest_with = |key| stage.looks_of(index).find(|look| look.has(key));
        Self {
            object,
            is_sphere: matches!(shape, Shape::Sphere(_)),
            has_rails: object.get("shape").and_then(|shape| shape.get("track")).is_some_and(has_rails),
            has_stand: object.get("look").is_some_and(|look| look.has("stand")),
            is_plain: nearest_with("pattern").is_some_and(|look| look.text("pattern") == "plain"),
            is_untrimmed: nearest_with("trimmed").is_some_and(|look| !look.flag("trimmed")),
        }
    }

    fn ignores(&self, key: &str) -> Option<Cause> {
        let object = self.object;
        match key {
            _ if object.is_invisible() => Some(INVISIBLE),
            "colour" | "accent" | "size" if self.has_stand => None,
            _ if object.body == BodyKind::Trigger && object.part_of.is_none() => Some(TRIGGER),
            "rail" => NO_RAILS.when(!self.has_rails),
            "side" | "trim" | "trimmed" if self.is_sphere => Some(NO_SIDES),
            "trimmed" => None,
            "trim" => NOT_TRIMMED.when(self.is_untrimmed).or(MARKED.when(self.is_floor_marked())),
            "colour" if object.has::<Bumper>() => None,
            "accent" | "pattern" | "side" if self.is_all_marked() => Some(MARKED),
            "accent" if self.is_plain => Some(PLAIN),
            _ if self.has_rails => None,
            "size" if self.is_plain => Some(PLAIN),
            _ => MARKED.when(self.is_all_marked()),
        }
    }

    /// Whether a mechanic's pattern takes the place of its floor's.
    fn is_floor_marked(&self) -> bool {
        self.marks_only_floor() || self.marks_sides()
    }

    /// Whether a mechanic's pattern takes the place of its floor's and its sides'.
    fn is_all_marked(&self) -> bool {
        self.marks_sides() && !self.marks_only_floor()
    }

    fn marks_sides(&self) -> bool {
        self.object.has::<Bumper>() || self.object.has::<Sticky>() || self.object.has::<GravityFloor>()
    }

    fn marks_only_floor(&self) -> bool {
        let object = self.object;
        let is_ice = object.mechanic::<SurfaceOverride>().is_some_and(SurfaceOverride::is_ice);
        is_ice
            || object.has::<Conveyor>()
            || object.has::<Spring>()
            || object.has::<Quicksand>()
            || object.has::<Seesaw>()
    }
}

fn has_rails(track: &Value) -> bool {
    track.has("rails") || track.list("path").iter().any(|piece| piece.has("rails"))
}
