//! Moves, turns, scales and re-parents an object by amounts in the world, and writes them in its parent's frame.

use glam::EulerRot;

use super::{Address, Data, Document, Edited, Refusal};
use crate::math::{DMat3, DQuat, DVec3, euler};
use crate::scene::Frame;
use crate::stage::motion::rest_pose;
use crate::stage::{Shape, Stage};

/// Figures are written to a thousandth.
const GRAIN: f64 = 1000.0;
const SMALLEST_SIZE: f64 = 0.01;

/// Edits the transform of one `[[object]]` of the file, given one of the loaded objects that came from it.
#[derive(Clone, Debug)]
pub struct Grip {
    entry: usize,
    /// The frame that its `position` and `rotation` are in.
    parent_frame: Frame,
    is_sphere: bool,
    /// The one key of its animation to change. With none, the object and all its keys change together.
    pub key: Option<usize>,
}

impl Grip {
    /// `frame_of` says where any object now is. The object must be one of an entry's own copies.
    pub fn new(stage: &Stage, object: usize, mut frame_of: impl FnMut(usize) -> Frame) -> Self {
        let own = &stage.objects[object];
        let node = &stage.scene.nodes[object];
        let parent_frame = match &node.motion {
            Some(motion) => {
                // What follows a track or steps is gripped as it is turned at the start.
                let offset = node.offset * motion.mount_frame(&stage.timeline);
                node.carrier.map_or(offset, |carrier| frame_of(carrier) * offset)
            }
            None => frame_of(object) * inverse(rest_pose(&own.keys).frame()),
        };
        Self { entry: own.entry, parent_frame, is_sphere: matches!(own.shape, Some(Shape::Sphere(_))), key: None }
    }

    pub fn move_by(&self, document: &mut Document, shift: DVec3) -> Edited {
        let shift = self.parent_frame.place.matrix3.inverse() * shift;
        self.rewrite(document, "position", DVec3::ZERO, |position| position + shift)
    }

    /// Turns it about its own origin.
    pub fn turn_by(&self, document: &mut Document, turn: DQuat) -> Edited {
        let turn = self.parent_frame.turn.transpose() * DMat3::from_quat(turn) * self.parent_frame.turn;
        self.rewrite(document, "rotation", DVec3::ZERO, |angles| angles_near(turn * euler(angles), angles))
    }

    /// Scales it along its own axes, to multiples of `step` if that is not 0. A box is resized instead, so that its
    /// children keep their shape.
    pub fn scale_by(&self, document: &mut Document, factors: DVec3, step: f64) -> Edited {
        let factors = if self.is_sphere { DVec3::splat(factors.element_product()) } else { factors };
        let scaled = |size: DVec3, step: f64| {
            let new = size.abs() * factors;
            let new = if step > 0.0 { (new / step).round().max(DVec3::ONE) * step } else { new };
            DVec3::select(factors.cmpeq(DVec3::ONE), size, new.max(DVec3::splat(SMALLEST_SIZE)) * size.signum())
        };
        let address = Address::object(self.entry).key("shape").key("box");
        match document.data().at(&address).and_then(Data::as_vector).filter(|_| self.key.is_none()) {
            Some(size) => document.set(&address, &rounded(size, scaled(size, step)).into()),
            None => self.rewrite(document, "scale", DVec3::ONE, |scale| scaled(scale, step / 5.0)),
        }
    }

    /// Puts it under another entry, which is at the given frame, or under none. It stays where it is in the world.
    pub fn reparent(&self, document: &mut Document, parent: Option<(usize, Frame)>) -> Edited {
        if parent.is_some_and(|(parent, _)| document.family(self.entry).contains(&parent)) {
            return Err(Refusal::OwnAncestor);
        }
        if document.data().at(&Address::object(self.entry).key("repeat").key("along")).is_some() {
            return Err(Refusal::AlongTrack);
        }
        let change = inverse(parent.map_or(Frame::IDENTITY, |(_, frame)| frame)) * self.parent_frame;
        let mirror = DVec3::ONE.with_x(change.turn.determinant().signum());
        let object = Address::object(self.entry);
        let whole = Self { key: None, ..self.clone() };
        document.attempt(|document| {
            match parent {
                Some((parent, _)) => {
                    let id = document.name(parent)?;
                    document.set(&object.key("parent"), &Data::Text(id))?;
                }
                None => document.remove(&object.key("parent"))?,
            }
            for on_track in [object.key("at"), object.key("level")] {
                document.remove(&on_track)?;
            }
            let own = document.data().at(&object.key("rotation")).and_then(Data::as_vector).unwrap_or_default();
            let stretch = DVec3::from(DVec3::AXES.map(|axis| (change.place.matrix3 * euler(own) * axis).length()));
            whole.rewrite(document, "position", DVec3::ZERO, |position| change.place.transform_point3(position))?;
            whole.rewrite(document, "rotation", DVec3::ZERO, |angles| {
                angles_near(change.turn * euler(angles) * DMat3::from_diagonal(mirror), angles)
            })?;
            whole.rewrite(document, "scale", DVec3::ONE, |scale| scale * stretch * mirror)
        })
    }

    /// Changes a channel wherever it is written.
    fn rewrite(
        &self,
        document: &mut Document,
        channel: &str,
        default: DVec3,
        change: impl Fn(DVec3) -> DVec3,
    ) -> Edited {
        let object = Address::object(self.entry);
        let data = document.data();
        let own = object.key(channel);
        let keys = object.key("animation").key("keys");
        let of_key = |key| keys.item(key).key(channel);
        let keyed = (0..data.at(&keys).map_or(0, |keys| keys.items().len())).map(of_key);
        let mut places = match self.key {
            Some(key) => vec![of_key(key)],
            None => keyed.chain([own.clone()]).filter(|place| data.at(place).is_some()).collect(),
        };
        if places.is_empty() {
            places.push(own.clone());
        }
        let read = |place: &Address| data.at(place).and_then(Data::as_vector);
        let olds: Vec<_> = places.iter().map(|place| read(place).or(read(&own)).unwrap_or(default)).collect();
        document.attempt(|document| {
            for (place, old) in places.iter().zip(olds) {
                let new = rounded(old, change(old));
                if new != old {
                    document.set(place, &new.into())?;
                }
            }
            Ok(())
        })
    }
}

fn inverse(frame: Frame) -> Frame {
    Frame { place: frame.place.inverse(), turn: frame.turn.transpose() }
}

/// Rounds `new` to a thousandth. A component within half a thousandth of `old` keeps all the digits of `old`.
pub(super) fn rounded(old: DVec3, new: DVec3) -> DVec3 {
    DVec3::select((new - old).abs().cmplt(DVec3::splat(0.5 / GRAIN)), old, (new * GRAIN).round() / GRAIN)
}

/// Of all the angles that make a rotation, those nearest to `near`, so that a key of 360° does not become 0°.
fn angles_near(rotation: DMat3, near: DVec3) -> DVec3 {
    let (y, x, z) = rotation.to_euler(EulerRot::YXZ);
    let plain = DVec3::new(x, y, z).map(f64::to_degrees);
    let flipped = DVec3::new(180.0 - plain.x, plain.y + 180.0, plain.z + 180.0);
    let [plain, flipped] = [plain, flipped].map(|angles| angles + ((near - angles) / 360.0).round() * 360.0);
    if (flipped - near).abs().element_sum() < (plain - near).abs().element_sum() - 1e-6 { flipped } else { plain }
}
