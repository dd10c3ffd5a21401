//! The `leg` and `bone` keys.

use std::collections::BTreeMap;

use super::fields::BONES;
use super::{Machines, carrier_drive};
use crate::math::{Bounds, DVec3};
use crate::scene::{Bone, BoneKind, Frame, Leg, Mount, Scene};
use crate::source::{Reader, Value};
use crate::stage::Shape;
use crate::stage::expand::Expansion;
use crate::stage::motion::rest_pose;
use crate::stage::shapes::EntryShape;

/// The shortest bone, and the least that the hip and the knee's direction may be apart, in metres.
const SHORTEST: f64 = 0.001;

/// For each foot that has a bone: the lengths of its first thigh and its first shin.
pub(super) fn bone_lengths(expansion: &Expansion, shapes: &[EntryShape]) -> BTreeMap<usize, [Option<f64>; 2]> {
    let mut lengths = BTreeMap::<usize, [Option<f64>; 2]>::new();
    for (object, expanded) in expansion.objects.iter().enumerate() {
        let keys = expansion.keys(object);
        if let Some(kind) = keys.chosen("bone", &BONES)
            && let Some(foot) = expanded.parent
            && let Some(bounds) = bone_bounds(keys, &shapes[expanded.entry])
        {
            lengths.entry(foot).or_default()[kind as usize].get_or_insert(bounds.size().y);
        }
    }
    lengths
}

/// The box round a bone's shape, as it is turned and scaled, if that has a height.
fn bone_bounds(keys: &Value, built: &EntryShape) -> Option<Bounds> {
    let bounds = match built.shape.as_ref()? {
        Shape::Sphere(radius) => Bounds::around(DVec3::ZERO, *radius),
        shape => shape.mesh()?.bounds(),
    };
    let mut pose = rest_pose(keys);
    pose.position = DVec3::ZERO;
    Some(bounds.transformed(&pose.frame().place)).filter(|bounds| bounds.size().y >= SHORTEST)
}

/// Makes a foot of an object that has just been put in the scene.
pub(super) fn add_foot(written: &Value, object: usize, phase: f64, scene: &mut Scene, reader: &mut Reader) {
    let node = &scene.nodes[object];
    let still = "`leg` needs a parent that travels";
    let Some(body) = carrier_drive(node.carrier, scene, written.span, still, reader) else { return };
    let stride = written.number("stride");
    let leg = Leg {
        body,
        socket: node.offset,
        stride,
        lift: written.given_number("lift").unwrap_or(stride / 4.0),
        stance: written.number("stance"),
        phase: written.number("phase") + phase,
    };
    scene.mount_beside_carrier(object, Mount::Foot(Box::new(leg)));
}

impl Machines<'_> {
    /// Makes a bone of an object that has just been put in the scene.
    pub(super) fn add_bone(&self, object: usize, scene: &mut Scene, reader: &mut Reader) {
        let span = self.expansion.keys(object).span_of("bone");
        let parent = self.expansion.objects[object].parent;
        let Some(foot) = parent.filter(|&parent| self.expansion.keys(parent).has("leg")) else {
            let help = "set `parent` to the id of an object that has a `leg`";
            return reader.error_with(span, "a bone needs a parent that is a foot", help);
        };
        let Some(bone) = self.bone(object, foot, scene, reader) else { return };
        let [least, most] = bone.spans();
        let written = self.expansion.keys(foot).table("leg");
        if bone.within_reach(most) < most {
            let message = "these bones are too short, and come away from the hip";
            let help = format!("make them over {most:.2} m together, or shorten `stride` or `hip`");
            reader.warn(written.span_of("hip"), message, help);
        } else if bone.within_reach(least) > least {
            let message = "these bones cannot fold far enough, and go past the hip";
            reader.warn(written.span_of("hip"), message, "make their lengths more alike, or lengthen `hip`");
        }
        scene.mount_beside_carrier(object, Mount::Bone(Box::new(bone)));
    }

    fn bone(&self, object: usize, foot: usize, scene: &Scene, reader: &mut Reader) -> Option<Bone> {
        let keys = self.expansion.keys(object);
        let Some(bounds) = bone_bounds(keys, &self.shapes[self.expansion.objects[object].entry]) else {
            let help = "add one, such as shape.cylinder = { radius = 0.2, height = 2 }";
            reader.error_with(keys.span_of("bone"), "a bone needs a shape, whose height is its length", help);
            return None;
        };
        // A foot that failed has been reported.
        let motion = scene.nodes[foot].motion.as_deref()?;
        let leg = motion.mount.as_deref()?.leg()?.clone();
        let written = self.expansion.keys(foot).table("leg");
        let hip = written.vector("hip");
        let knee_axis = hip.cross(written.vector("knee").normalize());
        if hip.length() < SHORTEST {
            reader.error_with(written.span_of("hip"), "a leg with bones needs a `hip`", "add hip = [0, 3, 0]");
            return None;
        }
        if knee_axis.length() < SHORTEST {
            let message = "the knee points along the leg, so it cannot bend";
            reader.error_with(written.span_of("knee"), message, "set `knee` to a direction across `hip`");
            return None;
        }
        // A bone that is left out is as long as the other.
        let lengths = self.bone_lengths.get(&foot)?;
        let [thigh, shin] = [BoneKind::Thigh, BoneKind::Shin].map(|kind| lengths[kind as usize]);
        let bone = Bone {
            leg,
            kind: keys.chosen("bone", &BONES)?,
            ankle: motion.rest.position,
            hip,
            knee_axis: knee_axis.normalize(),
            thigh: thigh.or(shin)?,
            shin: shin.or(thigh)?,
            offset: scene.nodes[object].offset * Frame::shifted(DVec3::NEG_Y * bounds.centre().y),
            turn_rate: 0.0,
        };
        Some(bone.measured())
    }
}
