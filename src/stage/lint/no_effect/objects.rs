//! The keys that place an object, move it and give it mechanics.

use std::collections::BTreeSet;

use super::findings::{Cause, Findings};
use crate::mechanics::{Conveyor, Definition, GravityFloor, Magnet, Pickup, Prop, Seesaw, Sticky, SurfaceOverride};
use crate::source::Value;
use crate::stage::{BodyKind, Object, Stage};

/// The keys that move an object by its clock.
pub(super) const MOTIONS: [&str; 5] = ["spin", "animation", "wave", "swing", "follow"];

const NO_SHAPE: Cause =
    Cause::new("this object has no shape", "it is not handed down, so write it beside each `shape`");
const NOT_ON_A_TRACK: Cause = Cause::new("this object is not placed on a track", "add `at`, or take it out");
const NOTHING_MOVES: Cause =
    Cause::new("neither this object nor its children move", "give it an `animation` or a `spin`, or take it out");
const TRUE_SIZE: Cause =
    Cause::new("a pickup or a magnet with no shape is the same at any scale", "give it a shape, or take it out");
const LOOSE: Cause = Cause::new("a prop moves only when it is pushed", "take out either this or `prop`");
const LAST_KEY: Cause =
    Cause::new("an ease is for the way on from a key, and this key is the last", "move it to the key before");
const EMPTY_KEY: Cause =
    Cause::new("this key sets nothing", "move it to a key that has a `position`, a `rotation` or a `scale`");
const NOT_A_TRACK: Cause = Cause::new("this shape is not a track", "take it out");
const NO_GRIP: Cause =
    Cause::new("a belt carries the ball by drag, and this one has none", "give it `surface.drag = 3`");
const NOT_TRACED: Cause = Cause::new("`trace` is false", "take out one of the two");
const NO_OVERRIDE: Cause = Cause::new("it sets nothing", "add `drag` or `restitution`");
const STICKY_DRAG: Cause = Cause::new("`sticky.drag` takes its place", "take out one of the two");
const NO_BOUNCE: Cause = Cause::new("the ball never bounces off what is sticky", "take it out");
const NOTHING_TO_PRESS: Cause =
    Cause::new("neither this object nor its children are hard", "give it a shape for the ball to press on");

/// What an object and its descendants have among them.
#[derive(Clone, Copy, Default)]
struct Family {
    moves: bool,
    is_hard: bool,
    has_children: bool,
}

pub(super) fn check(stage: &Stage, order: &[usize], findings: &mut Findings) {
    let mut families = vec![Family::default(); stage.objects.len()];
    let mut checked_animations = BTreeSet::new();
    for &index in order.iter().rev() {
        let object = &stage.objects[index];
        let family = &mut families[index];
        family.moves |=
            stage.scene.nodes[index].motion.as_ref().is_some_and(|motion| motion.is_driven() || motion.is_machine());
        family.is_hard |= object.body == BodyKind::Hard;
        let family = *family;
        check_placing(object, family, findings);
        check_mechanics(stage, object, family, findings);
        // Copies share their keys, of which there may be many.
        if let Some(animation) = object.keys.get("animation")
            && checked_animations.insert(animation.span)
        {
            check_eases(animation.list("keys"), findings);
        }
        if let Some(parent) = object.parent {
            families[parent].moves |= family.moves;
            families[parent].is_hard |= family.is_hard;
            families[parent].has_children = true;
        }
    }
}

fn check_placing(object: &Object, family: Family, findings: &mut Findings) {
    let keys = &*object.keys;
    let repeat = keys.get("repeat");
    let is_on_track = ["at", "follow", "against"].iter().any(|key| keys.has(key))
        || repeat.is_some_and(|repeat| repeat.number("along") != 0.0);
    findings.note_key(keys, "level", NOT_ON_A_TRACK.when(!is_on_track));
    findings.note_key(keys, "body", NO_SHAPE.when(!keys.has("shape")));
    let is_point = !object.mechanics().is_empty()
        && object.mechanics().iter().all(|it| it.downcast::<Pickup>().is_some() || it.downcast::<Magnet>().is_some());
    findings.note_key(keys, "scale", TRUE_SIZE.when(is_point && object.shape.is_none() && !family.has_children));
    if let Some(repeat) = repeat {
        findings.note_key(repeat, "phase", NOTHING_MOVES.when(!family.moves));
    }
    for key in MOTIONS.into_iter().filter(|_| object.has::<Prop>()) {
        findings.note_key(keys, key, LOOSE.when(!family.has_children));
    }
}

fn check_eases(keys: &[Value], findings: &mut Findings) {
    let lap = keys.iter().map(|key| key.number("time")).fold(0.0, f64::max);
    for key in keys.iter().filter(|key| key.has("ease")) {
        let is_empty = key.entries().iter().all(|(field, _)| matches!(field.key, "time" | "ease"));
        findings.note_key(key, "ease", LAST_KEY.when(key.number("time") == lap).or(EMPTY_KEY.when(is_empty)));
    }
}

fn check_mechanics(stage: &Stage, object: &Object, family: Family, findings: &mut Findings) {
    let keys = &*object.keys;
    let sticky = object.mechanic::<Sticky>();
    let sticky_drag = sticky.and_then(|sticky| sticky.drag);
    if let Some(surface) = keys.get(SurfaceOverride::KEY) {
        findings.note_key(keys, SurfaceOverride::KEY, NO_OVERRIDE.when(surface.entries().is_empty()));
        findings.note_key(surface, "drag", STICKY_DRAG.when(sticky_drag.is_some()));
        findings.note_key(surface, "restitution", NO_BOUNCE.when(sticky.is_some()));
    }
    if let Some(conveyor) = keys.get(Conveyor::KEY) {
        let own_drag = sticky_drag.or_else(|| object.mechanic::<SurfaceOverride>()?.drag);
        findings.note_key(keys, Conveyor::KEY, NO_GRIP.when(own_drag.unwrap_or(stage.physics.rolling_drag) == 0.0));
        let is_track = keys.get("shape").is_some_and(|shape| shape.has("track"));
        findings.note_key(conveyor, "follow", NOT_A_TRACK.when(!is_track));
    }
    if let Some(floor) = keys.get(GravityFloor::KEY) {
        findings.note_key(floor, "reach", NOT_TRACED.when(!floor.flag("trace")));
    }
    findings.note_key(keys, Seesaw::KEY, NOTHING_TO_PRESS.when(!family.is_hard));
}
