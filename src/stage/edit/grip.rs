//! Moves, turns, scales and re-parents an object by amounts in the world, and writes them in its parent's frame.

mod carry;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::EulerRot;

use super::{Address, Data, Document, Edited};
use crate::math::{DMat3, DQuat, DVec3, euler};
use crate::scene::Frame;
use crate::source::Value;
use crate::stage::motion::rest_pose;
use crate::stage::{Shape, Stage};

/// Figures are written to a thousandth.
const GRAIN: f64 = 1000.0;
const SMALLEST_SIZE: f64 = 0.01;

#[derive(Clone, Copy, PartialEq)]
enum Channel {
    Position,
    Rotation,
    Scale,
}

impl Channel {
    fn key(self) -> &'static str {
        match self {
            Self::Position => "position",
            Self::Rotation => "rotation",
            Self::Scale => "scale",
        }
    }

    /// The value that changes nothing.
    fn neutral(self) -> DVec3 {
        if self == Self::Scale { DVec3::ONE } else { DVec3::ZERO }
    }
}

/// Edits the transform of one `[[object]]` of the file, given one of the loaded objects that came from it.
///
/// A number that is written as arithmetic is added to, and not replaced.
#[derive(Clone, Debug)]
pub struct Grip {
    entry: usize,
    /// The frame that its `position` and `rotation` are in.
    pub(super) parent_frame: Frame,
    /// Its parent's own frame, which `repeat.move` is in. `at` and `against` lie between the two.
    above: Frame,
    /// Its pivot, in the world.
    centre: DVec3,
    /// Its keys, with their arithmetic worked out.
    keys: Arc<Value>,
    /// The same for each of its copies, if it is repeated.
    copies: Vec<Arc<Value>>,
    is_sphere: bool,
    /// The one key of its animation to change. With none, the object and all its keys change together.
    pub key: Option<usize>,
}

impl Grip {
    /// `frame_of` says where any object now is. The object must be one of an entry's own copies.
    pub fn new(stage: &Stage, object: usize, mut frame_of: impl FnMut(usize) -> Frame) -> Self {
        let own = &stage.objects[object];
        let node = &stage.scene.nodes[object];
        let frame = frame_of(object);
        let parent_frame = match &node.motion {
            Some(motion) => {
                // What follows a track or steps is gripped as it is turned at the start.
                let offset = node.offset * motion.mount_frame(&stage.timeline);
                node.carrier.map_or(offset, |carrier| frame_of(carrier) * offset)
            }
            None => frame * inverse(rest_pose(&own.keys).frame()),
        };
        let among = if own.keys.has("repeat") { &stage.objects[..] } else { &[] };
        let copies = among.iter().filter(|other| other.entry == own.entry && other.parent == own.parent);
        Self {
            copies: copies.map(|copy| copy.keys.clone()).collect(),
            entry: own.entry,
            parent_frame,
            above: own.parent.map_or(Frame::IDENTITY, frame_of),
            centre: frame.place.transform_point3(own.pivot()),
            keys: own.keys.clone(),
            is_sphere: matches!(own.shape, Some(Shape::Sphere(_))),
            key: None,
        }
    }

    /// Where its pivot is in the world. With no `pivot`, that is its origin.
    ///
    /// Only the game needs this, and it may change in any release.
    #[doc(hidden)]
    pub fn centre_of_turning(&self) -> DVec3 {
        self.centre
    }

    pub fn move_by(&self, document: &mut Document, shift: DVec3) -> Edited {
        let shift = self.parent_frame.place.matrix3.inverse() * shift;
        self.rewrite(document, Channel::Position, |position| position + shift)
    }

    /// Turns it about its pivot.
    pub fn turn_by(&self, document: &mut Document, turn: DQuat) -> Edited {
        let turn = self.parent_frame.turn.transpose() * DMat3::from_quat(turn) * self.parent_frame.turn;
        self.rewrite(document, Channel::Rotation, |angles| angles_near(turn * euler(angles), angles))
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
        let worked_out = self.keys.get("shape").and_then(|shape| shape.given_vector("box"));
        match vector_at(document, &address, worked_out).filter(|_| self.key.is_none()) {
            Some(size) => write(document, &address, size, scaled(size, step)),
            None => self.rewrite(document, Channel::Scale, |scale| scaled(scale, step / 5.0)),
        }
    }

    /// Changes a channel wherever it is written. Relative keys follow the object's own value, and so are left alone.
    fn rewrite(&self, document: &mut Document, channel: Channel, change: impl Fn(DVec3) -> DVec3) -> Edited {
        let own = self.own(document, channel);
        let own_address = Address::object(self.entry).key(channel.key());
        if let Some(key) = self.key {
            let address = self.address_of_key(key, channel);
            let written = self.keyed(document, key, channel);
            if !self.has_relative_keys() {
                let old = written.unwrap_or(own);
                return write(document, &address, old, change(old));
            }
            let old = written.unwrap_or(channel.neutral());
            let new = if channel == Channel::Scale { change(own * old) / own } else { change(own + old) - own };
            return write(document, &address, old, new);
        }
        let mut places = if self.has_relative_keys() { Vec::new() } else { self.all_keyed(document, channel) };
        if places.is_empty() || document.data().at(&own_address).is_some() {
            places.push((own_address, own));
        }
        places.extend(self.of_changed_copies(document, channel));
        document.attempt(|document| {
            places.iter().try_for_each(|(address, old)| write(document, address, *old, change(*old)))
        })
    }

    /// Each value that `repeat.change` gives a channel.
    fn of_changed_copies(&self, document: &Document, channel: Channel) -> Vec<(Address, DVec3)> {
        let worked_out = self.worked_out_in_copies(document, channel);
        let with_value = |address: Address| {
            let value = vector_at(document, &address, value_at(&worked_out, &address))?;
            Some((address, value))
        };
        self.addresses_of_changes(document, channel).into_iter().filter_map(with_value).collect()
    }

    fn addresses_of_changes(&self, document: &Document, channel: Channel) -> Vec<Address> {
        let changes = document.items_of(&Address::object(self.entry).key("repeat").key("change"));
        changes.into_iter().map(|change| change.key(channel.key())).collect()
    }

    /// What the object's own value of a channel comes to, and what each change's does. A copy's value knows where it was
    /// written, and edits keep the order of those places. It gives none if a written value is used by no copy.
    fn worked_out_in_copies(&self, document: &Document, channel: Channel) -> Vec<(Address, DVec3)> {
        let values = self.copies.iter().rev().filter_map(|copy| copy.get(channel.key()));
        let loaded: BTreeMap<_, _> = values.filter_map(|value| Some((value.span, value.as_vector()?))).collect();
        let mut places = self.addresses_of_changes(document, channel);
        places.push(Address::object(self.entry).key(channel.key()));
        let with_start = |place: Address| Some((document.node(&place).ok()?.span.start, place));
        let written: BTreeMap<_, _> = places.into_iter().filter_map(with_start).collect();
        if written.len() != loaded.len() {
            return Vec::new();
        }
        written.into_values().zip(loaded.into_values()).collect()
    }

    fn has_relative_keys(&self) -> bool {
        self.keys.get("animation").is_some_and(|animation| animation.flag("relative"))
    }

    /// The object's own value of a channel.
    fn own(&self, document: &Document, channel: Channel) -> DVec3 {
        let address = Address::object(self.entry).key(channel.key());
        // The gripped copy may be one that is changed.
        let in_copies = value_at(&self.worked_out_in_copies(document, channel), &address);
        vector_at(document, &address, in_copies.or(self.keys.given_vector(channel.key()))).unwrap_or(channel.neutral())
    }

    fn address_of_key(&self, key: usize, channel: Channel) -> Address {
        Address::object(self.entry).key("animation").key("keys").item(key).key(channel.key())
    }

    fn keyed(&self, document: &Document, key: usize, channel: Channel) -> Option<DVec3> {
        let worked_out = self.keys.get("animation").and_then(|animation| animation.list("keys").get(key));
        vector_at(
            document,
            &self.address_of_key(key, channel),
            worked_out.and_then(|key| key.given_vector(channel.key())),
        )
    }

    /// Each value that a key of its animation gives a channel.
    fn all_keyed(&self, document: &Document, channel: Channel) -> Vec<(Address, DVec3)> {
        let keys = document
            .data()
            .at(&Address::object(self.entry).key("animation"))
            .map_or(&[][..], |table| table.list("keys"));
        (0..keys.len())
            .filter_map(|key| Some((self.address_of_key(key, channel), self.keyed(document, key, channel)?)))
            .collect()
    }
}

fn value_at(values: &[(Address, DVec3)], address: &Address) -> Option<DVec3> {
    values.iter().find(|(place, _)| place == address).map(|&(_, value)| value)
}

/// The vector that is written at an address, if any. Its arithmetic comes to what it does in `worked_out`.
fn vector_at(document: &Document, address: &Address, worked_out: Option<DVec3>) -> Option<DVec3> {
    let written = document.data().at(address)?.items();
    let component =
        |axis: usize| written.get(axis).and_then(Data::as_number).unwrap_or(worked_out.unwrap_or_default()[axis]);
    Some(DVec3::from([0, 1, 2].map(component)))
}

fn write(document: &mut Document, address: &Address, old: DVec3, new: DVec3) -> Edited {
    let written = document.data().at(address).map_or(&[][..], Data::items);
    let mut rounded = rounded(old, new);
    // What is added to arithmetic is rounded, and not what the two come to.
    for axis in (0..3).filter(|&axis| matches!(written.get(axis), Some(Data::Text(_)))) {
        rounded[axis] = old[axis] + ((new[axis] - old[axis]) * GRAIN).round() / GRAIN;
    }
    if rounded == old { Ok(()) } else { document.set_vector(address, old, rounded) }
}

fn inverse(frame: Frame) -> Frame {
    Frame { place: frame.place.inverse(), turn: frame.turn.transpose() }
}

/// Rounds `new` to a thousandth. A component within half a thousandth of `old` keeps all the digits of `old`.
pub(super) fn rounded(old: DVec3, new: DVec3) -> DVec3 {
    DVec3::select((new - old).abs().cmplt(DVec3::splat(0.5 / GRAIN)), old, (new * GRAIN).round() / GRAIN)
}

/// Of all the angles that make a rotation, those nearest to `near`, so that a key of 360° does not become 0°.
pub(super) fn angles_near(rotation: DMat3, near: DVec3) -> DVec3 {
    let (y, x, z) = rotation.to_euler(EulerRot::YXZ);
    let plain = DVec3::new(x, y, z).map(f64::to_degrees);
    let flipped = DVec3::new(180.0 - plain.x, plain.y + 180.0, plain.z + 180.0);
    let [plain, flipped] = [plain, flipped].map(|angles| angles + ((near - angles) / 360.0).round() * 360.0);
    if (flipped - near).abs().element_sum() < (plain - near).abs().element_sum() - 1e-6 { flipped } else { plain }
}
