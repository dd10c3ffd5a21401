//! The keys that an object's movements replace, or do not use.

use super::findings::{Cause, Findings};
use crate::mechanics::{Definition, Seesaw};
use crate::scene::Motion;
use crate::source::Value;
use crate::stage::Stage;

/// Values that differ by less than this are the same, as arithmetic may give them.
const SAME: f64 = 1e-9;

const REPLACED: Cause = Cause::new("the animation's keys replace it", "to use both, set animation.relative = true");
const NEVER_TURNS: Cause =
    Cause::new("this object never turns", "add a `rotation`, `spin`, `swing` or `seesaw`. To move it, use `position`");
const NO_AMPLITUDE: Cause = Cause::new("its `amplitude` is zero", "say how far it goes each way");
const ROUND: Cause = Cause::new("this object is round", "give its shape `sides`, or ease what moves it");
const NO_BONES: Cause = Cause::new("this foot has no bones", "give it children with bone = \"thigh\" and \"shin\"");

pub(super) fn check(stage: &Stage, findings: &mut Findings) {
    let mut has_bones = vec![false; stage.objects.len()];
    for foot in stage.objects.iter().filter(|object| object.keys.has("bone")).filter_map(|bone| bone.parent) {
        has_bones[foot] = true;
    }
    for (index, object) in stage.objects.iter().enumerate() {
        let keys = &*object.keys;
        let motion = stage.scene.nodes[index].motion.as_deref();
        findings.note_key(keys, "pivot", NEVER_TURNS.when(!turns(keys, motion)));
        let Some(motion) = motion else { continue };
        check_replaced(keys, motion, findings);
        findings.note_key(keys, "wave", NO_AMPLITUDE.when(motion.wave.is_none()));
        findings.note_key(keys, "swing", NO_AMPLITUDE.when(motion.swing.is_none()));
        if let Some(roll) = &motion.roll {
            findings.note_key(keys.table("roll"), "ease", ROUND.when(roll.tumble.is_none()));
        }
        if let Some(leg) = keys.get("leg") {
            for key in ["hip", "knee"] {
                findings.note_key(leg, key, NO_BONES.when(!has_bones[index]));
            }
        }
    }
}

fn turns(keys: &Value, motion: Option<&Motion>) -> bool {
    let animation = motion.and_then(|motion| motion.animation.as_ref());
    animation.is_some_and(|animation| animation.rotation.is_some())
        || ["rotation", "spin", "swing", "roll", Seesaw::KEY].iter().any(|key| keys.has(key))
}

/// A value that is the same as the first key's says where the object starts, which is true.
fn check_replaced(keys: &Value, motion: &Motion, findings: &mut Findings) {
    if keys.get("animation").is_none_or(|animation| animation.flag("relative")) {
        return;
    }
    let first = motion.first_pose();
    for (key, keyed) in [("position", first.position), ("rotation", first.rotation), ("scale", first.scale)] {
        findings.note_key(keys, key, REPLACED.when(!keys.vector(key).abs_diff_eq(keyed, SAME)));
    }
}
