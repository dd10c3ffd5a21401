//! Writes an object's whole transform afresh: for a new parent, a mirror, or a turn about some other point.

use super::{Channel, Grip, angles_near, inverse, vector_at, write};
use crate::math::{DAffine3, DMat3, DQuat, DVec3, euler};
use crate::mechanics::{Bumper, Definition, Goal, Pickup, SurfaceOverride};
use crate::scene::Frame;
use crate::stage::edit::{Address, Data, Document, Edited, Refusal};

/// The shapes that are their own mirror image along X and along Z.
const SYMMETRIC_SHAPES: [&str; 4] = ["box", "sphere", "cylinder", "lathe"];
/// The keys that give an object no left and right of its own, or whose values are mirrored one by one.
const SYMMETRIC_KEYS: [&str; 23] = [
    "id",
    "parent",
    "position",
    "rotation",
    "scale",
    "at",
    "level",
    "against",
    "repeat",
    "shape",
    "body",
    "look",
    "group",
    "hidden",
    "on",
    "touch",
    "spin",
    "swing",
    "wave",
    "animation",
    SurfaceOverride::KEY,
    Pickup::KEY,
    Bumper::KEY,
];

/// A move of an object in the world, and the frames that it is to be written in afterwards.
struct Carry {
    motion: Frame,
    parent_frame: Frame,
    above: Frame,
    /// If so, a mirror needs no negative scale.
    is_symmetric: bool,
}

impl Grip {
    /// Puts it under another entry, which is at the given frame, or under none. It stays where it is in the world.
    pub fn reparent(&self, document: &mut Document, parent: Option<(usize, Frame)>) -> Edited {
        if parent.is_some_and(|(parent, _)| document.family(self.entry).contains(&parent)) {
            return Err(Refusal::OwnAncestor);
        }
        if self.has(document, &["repeat", "along"]) {
            return Err(Refusal::AlongTrack);
        }
        document.attempt(|document| {
            self.write_in(document, parent.map_or(Frame::IDENTITY, |(_, frame)| frame))?;
            let Some((parent, _)) = parent else { return document.remove(&self.address(&["parent"])) };
            let id = document.name(parent)?;
            document.set(&self.address(&["parent"]), &Data::Text(id))
        })
    }

    /// Turns it about a point of the world. If it was placed `against` something, it no longer is.
    ///
    /// Only the game needs this, and it may change in any release.
    #[doc(hidden)]
    pub fn turn_about(&self, document: &mut Document, turn: DQuat, centre: DVec3) -> Edited {
        self.carry_by(document, Frame::rigid(DMat3::from_quat(turn), centre - turn * centre))
    }

    /// Makes any rigid move of the world. If it was placed `against` something, it no longer is.
    pub(in crate::stage::edit) fn carry_by(&self, document: &mut Document, motion: Frame) -> Edited {
        document.attempt(|document| {
            let parent_frame = self.loosen(document)?;
            self.carry(document, &Carry { motion, parent_frame, above: self.above, is_symmetric: false })
        })
    }

    /// Reflects it in the plane through `point`. If that moves its origin, it is no longer placed `against` anything.
    pub(in crate::stage::edit) fn mirror(&self, document: &mut Document, point: DVec3, normal: DVec3) -> Edited {
        if self.follows_parent(document) {
            return Err(Refusal::FollowsParent);
        }
        let reflect = |vector: DVec3| vector - 2.0 * vector.project_onto_normalized(normal);
        let turn = DMat3::from_cols(reflect(DVec3::X), reflect(DVec3::Y), reflect(DVec3::Z));
        let motion = Frame { place: DAffine3::from_mat3_translation(turn, point - reflect(point)), turn };
        let is_symmetric = normal.y.abs() < 0.5 && self.is_symmetric(document);
        let stays = (self.centre - point).dot(normal).abs() < 1e-6;
        let parent_frame = if stays { self.parent_frame } else { self.loosen(document)? };
        self.carry(document, &Carry { motion, parent_frame, above: self.above, is_symmetric })
    }

    /// Takes it from its parent, and writes it in `frame`. Copies along a track become a straight row.
    pub(in crate::stage::edit) fn cut_loose(&self, document: &mut Document, frame: Frame) -> Edited {
        self.write_in(document, frame)?;
        if let Some(repeat) = self.keys.get("repeat").filter(|repeat| repeat.has("along")) {
            let ahead = frame.turn.transpose() * -self.parent_frame.turn.z_axis;
            let step = self.address(&["repeat", "move"]);
            let old = vector_at(document, &step, repeat.given_vector("move")).unwrap_or_default();
            write(document, &step, old, old + ahead * repeat.number("along"))?;
            document.remove(&self.address(&["repeat", "along"]))?;
        }
        document.remove(&self.address(&["follow"]))?;
        document.remove(&self.address(&["parent"]))
    }

    /// Whether it or its copies go along its parent or round it, which no change of its own keys can move.
    pub(in crate::stage::edit) fn follows_parent(&self, document: &Document) -> bool {
        [&["repeat", "along"][..], &["repeat", "turn"], &["follow"]].iter().any(|keys| self.has(document, keys))
    }

    fn address(&self, keys: &[&str]) -> Address {
        keys.iter().fold(Address::object(self.entry), |address, key| address.key(key))
    }

    fn has(&self, document: &Document, keys: &[&str]) -> bool {
        document.data().at(&self.address(keys)).is_some()
    }

    fn is_symmetric(&self, document: &Document) -> bool {
        let Some(object) = document.objects().get(self.entry) else { return false };
        let is_one_of =
            |table: &Data, keys: &[&str]| table.entries().iter().all(|(key, _)| keys.contains(&key.as_str()));
        let carries_others = document.id(self.entry).is_some() && {
            let own = Some(self.entry);
            document.parents().contains(&own) || document.supports().contains(&own)
        };
        let is_bare_goal = object.get(Goal::KEY).is_some() && object.get("shape").is_none();
        let has_plain_keys = is_bare_goal || is_one_of(object, &SYMMETRIC_KEYS);
        has_plain_keys && object.get("shape").is_none_or(|shape| is_one_of(shape, &SYMMETRIC_SHAPES)) && !carries_others
    }

    /// Takes out `against`, and gives the frame that its position is then in.
    fn loosen(&self, document: &mut Document) -> Edited<Frame> {
        if !self.has(document, &["against"]) {
            return Ok(self.parent_frame);
        }
        document.remove(&self.address(&["against"]))?;
        document.remove(&self.address(&["level"]))?;
        Ok(self.above)
    }

    /// Writes it where it is, for a parent that is at `frame`.
    fn write_in(&self, document: &mut Document, frame: Frame) -> Edited {
        self.carry(
            document,
            &Carry { motion: Frame::IDENTITY, parent_frame: frame, above: frame, is_symmetric: false },
        )?;
        ["at", "level", "against"].iter().try_for_each(|key| document.remove(&self.address(&[key])))
    }

    fn carry(&self, document: &mut Document, carry: &Carry) -> Edited {
        let whole = Self { key: None, ..self.clone() };
        let change = inverse(carry.parent_frame) * carry.motion * self.parent_frame;
        let own_turn = euler(self.own(document, Channel::Rotation));
        let flip = flip_for(own_turn.transpose() * change.turn * own_turn);
        let stretch = DVec3::from(DVec3::AXES.map(|axis| (change.place.matrix3 * own_turn * axis).length()));
        let factors = if carry.is_symmetric && flip.y > 0.0 { stretch } else { stretch * flip };
        let to_pivot = self.keys.vector("pivot") * self.own(document, Channel::Scale);
        whole.rewrite(document, Channel::Position, |position| {
            change.place.transform_point3(position + to_pivot) - to_pivot * factors
        })?;
        whole.rewrite(document, Channel::Rotation, |angles| {
            angles_near(change.turn * euler(angles) * DMat3::from_diagonal(flip), angles)
        })?;
        whole.rewrite(document, Channel::Scale, |scale| scale * factors)?;

        // A mirror reverses each turn but those about the flipped axis.
        let turned_as = |turn: DVec3| turn * flip * flip.element_product();
        let moved_as = |shift: DVec3| change.place.matrix3 * shift;
        if self.has_relative_keys() {
            for (address, shift) in self.all_keyed(document, Channel::Position) {
                write(document, &address, shift, moved_as(shift))?;
            }
            for (address, turn) in self.all_keyed(document, Channel::Rotation) {
                write(document, &address, turn, turned_as(turn))?;
            }
        }
        self.change_vector(document, &["spin"], turned_as)?;
        self.change_vector(document, &["swing", "amplitude"], turned_as)?;
        self.change_vector(document, &["wave", "amplitude"], moved_as)?;
        let between_copies = inverse(carry.above) * carry.motion * self.above;
        self.change_vector(document, &["repeat", "move"], |step| between_copies.place.matrix3 * step)
    }

    /// It does nothing if the vector is not written.
    fn change_vector(&self, document: &mut Document, keys: &[&str], change: impl Fn(DVec3) -> DVec3) -> Edited {
        let address = self.address(keys);
        let worked_out =
            keys.iter().try_fold(&*self.keys, |table, key| table.get(key)).and_then(|value| value.as_vector());
        vector_at(document, &address, worked_out).map_or(Ok(()), |old| write(document, &address, old, change(old)))
    }
}

/// The scale that makes a change of an object's own axes a pure turn. For a mirror it flips the axis that is most nearly
/// reversed, which leaves the least to turn.
fn flip_for(change: DMat3) -> DVec3 {
    let kept = DVec3::new(change.x_axis.x, change.y_axis.y, change.z_axis.z);
    let mut flip = DVec3::ONE;
    flip[kept.min_position()] = change.determinant().signum();
    flip
}
