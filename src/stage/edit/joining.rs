//! Adds an item of the palette so that it is attached to what is already there, with no worked-out number.

use super::grip::{angles_near, rounded};
use super::{Address, Data, Document, Edited, Item, Refusal, Spot, SurfacePoint, Survey};
use crate::geometry::Track;
use crate::math::{DMat3, DVec3, is_uniform, turn_between};

/// The faces beside which a floor can go on, each with its direction.
const SIDES: [(&str, DVec3); 4] =
    [("front", DVec3::NEG_Z), ("back", DVec3::Z), ("left", DVec3::NEG_X), ("right", DVec3::X)];
/// The search for the nearest place on a track tries this many, and then as many round the best of them.
const TRACK_SAMPLES: u32 = 2000;
/// A surface whose normal is nearer than this cosine to an object's own up counts as that object's top.
const LEVEL: f64 = 0.99999;

type Keys = Vec<(&'static str, Data)>;

impl Survey<'_> {
    /// The entry that additions to `entry` are joined to: itself if the ball can stand on it, or else the nearest such
    /// ancestor.
    pub fn ground_of(&self, document: &Document, entry: usize) -> Option<usize> {
        let parents = document.parents();
        let mut line = std::iter::successors(Some(entry), |&entry| *parents.get(entry)?).take(parents.len());
        line.find(|&entry| self.objects_of(entry).iter().any(|&object| self.is_solid(object)))
    }

    /// Adds an item at the end of a track. On any other ground a floor goes on the way that the road has been going, and
    /// anything else stands on top. It gives the item's first entry.
    pub fn add_after(&self, document: &mut Document, item: &Item, ground: usize) -> Edited<usize> {
        let came_by = document.data().at(&Address::object(ground).key("against").key("face")).and_then(Data::as_text);
        let side = SIDES.iter().map(|&(side, _)| side).find(|&side| Some(side) == came_by).unwrap_or("front");
        self.add_beside(document, item, ground, side)
    }

    /// Adds an item at a point of a surface, which it lies on and moves with. A floor goes on from the nearest edge.
    /// Its place is a multiple of `step` in the frame of what it stands on.
    pub fn add_on(&self, document: &mut Document, item: &Item, at: SurfacePoint, step: f64) -> Edited<usize> {
        let ground = self.stage.objects.get(at.object).ok_or(Refusal::Missing)?.entry;
        let first = self.first_object(ground)?;
        if item.is_floor() && self.is_solid(at.object) {
            return self.add_beside(document, item, ground, self.nearest_side(document, ground, at.point)?);
        }
        let frame = self.frames[first];
        // Each copy of a repeated parent would get a copy, and a stretched parent would stretch it.
        let is_plain = is_uniform(frame.place.matrix3) && (frame.place.matrix3.determinant() - 1.0).abs() < 1e-9;
        let is_one = self.objects_of(ground).iter().filter(|&&object| self.is_own_copy(object)).count() == 1;
        document.attempt(|document| {
            let mut keys = Keys::new();
            let mut point = at.point;
            let mut normal = at.normal;
            if is_plain && is_one {
                keys.push(("parent", Data::Text(document.name(ground)?)));
                point = frame.place.inverse().transform_point3(point);
                normal = frame.turn.transpose() * normal;
            }
            if let Some(track) = self.stage.objects[first].track.as_ref().filter(|_| is_plain && is_one) {
                let distance = to_step(nearest_distance(track, point), step).clamp(0.0, track.length());
                let station = track.at(distance);
                keys.push(("at", if distance < track.length() { distance.into() } else { "end".into() }));
                point = (station.frame().transpose() * (point - station.position)).with_z(0.0);
                normal = station.frame().transpose() * normal;
                // The facets of a bend or a changing slope are a little off the true road.
                if point.y.abs() < 0.05 && normal.y > 0.99 {
                    point.y = 0.0;
                    normal = DVec3::Y;
                }
            }
            if normal.y > LEVEL {
                point = point.map(|metres| to_step(metres, step)).with_y(point.y);
                normal = DVec3::Y;
            }
            document.add_placed(item, |object| laid(object, &keys, point, normal))
        })
    }

    fn add_beside(&self, document: &mut Document, item: &Item, ground: usize, side: &str) -> Edited<usize> {
        let first = self.first_object(ground)?;
        let is_track = self.is_track(first);
        let is_road = item.is_floor() && !item.is_track();
        if is_track && !is_road && !self.is_repeated(first) {
            return document.add(item, Spot::TrackEnd(ground));
        }
        let face = match (is_track, item.is_floor()) {
            (true, _) => "end",
            (false, true) => side,
            (false, false) => "top",
        };
        document.attempt(|document| {
            let keys = self.keys_against(document, ground, face, item.is_floor())?;
            document.add_placed(item, |object| joined(object, &keys, item.offset))
        })
    }

    /// A child would share its ground's motion, hiding, scale and copies. A road that goes on must not, so it is then
    /// a sibling, and is placed against the last copy.
    fn keys_against(&self, document: &mut Document, ground: usize, face: &str, is_floor: bool) -> Edited<Keys> {
        let first = self.first_object(ground)?;
        let object = &self.stage.objects[first];
        let id = document.name(ground)?;
        let has_own_life = self.stage.scene.nodes[first].motion.is_some() || object.can_hide;
        let is_scaled = object.keys.vector("scale").abs() != DVec3::ONE;
        if !(is_scaled || is_floor && (has_own_life || self.is_repeated(first))) {
            return Ok(vec![("parent", Data::Text(id)), ("against", Data::table([("face", face.into())]))]);
        }
        let last_copy = object.get("repeat").map(|repeat| format!("{id}.{}", repeat.number("count") - 1.0));
        let against = Data::table([("object", Data::Text(last_copy.unwrap_or(id))), ("face", face.into())]);
        let parent = document.objects()[ground].get("parent").map(|parent| ("parent", parent.clone()));
        Ok(parent.into_iter().chain([("against", against)]).collect())
    }

    /// Whether it is a copy of its entry, and not something in a part, a map or a goal that the entry uses.
    fn is_own_copy(&self, object: usize) -> bool {
        let objects = &self.stage.objects;
        objects[object].parent.is_none_or(|parent| objects[parent].entry != objects[object].entry)
    }

    fn nearest_side(&self, document: &Document, ground: usize, point: DVec3) -> Edited<&'static str> {
        let turn = self.frames[self.first_object(ground)?].turn;
        let corners: Vec<_> =
            self.shapes_of(document, ground).into_iter().flat_map(|object| self.turned_box(object).corners).collect();
        let distance = |&(_, outwards): &(&str, DVec3)| {
            corners.iter().map(|&corner| (corner - point).dot(turn * outwards)).fold(0.0, f64::max)
        };
        let nearest = SIDES.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.map(|(side, _)| side).ok_or(Refusal::Missing)
    }
}

fn to_step(metres: f64, step: f64) -> f64 {
    ((metres / step).round() * step * 1000.0).round() / 1000.0
}

fn nearest_distance(track: &Track, point: DVec3) -> f64 {
    let miss = |distance: &f64| track.at(*distance).position.distance_squared(point);
    let best_of = |from: f64, span: f64| {
        let tries = (0..=TRACK_SAMPLES).map(|index| from + span * f64::from(index) / f64::from(TRACK_SAMPLES));
        tries
            .map(|distance| distance.clamp(0.0, track.length()))
            .min_by(|a, b| miss(a).total_cmp(&miss(b)))
            .unwrap_or(0.0)
    };
    let spacing = track.length() / f64::from(TRACK_SAMPLES);
    best_of(best_of(0.0, track.length()) - spacing, 2.0 * spacing)
}

/// The palette writes each object as it would stand on a floor at the origin. This gives its position there.
fn standing_position(object: &Data) -> DVec3 {
    let first_key = || object.get("animation")?.list("keys").first()?.get("position");
    object.get("position").or_else(first_key).and_then(Data::as_vector).unwrap_or_default()
}

/// An object that is placed by `against`. That makes a shape touch, so a shape's position is only the item's `offset`.
fn joined(object: &Data, keys: &Keys, offset: DVec3) -> Data {
    let shift = if object.get("shape").is_some() { offset - standing_position(object) } else { DVec3::ZERO };
    let mut entries = super::palette::placed(object, shift, keys).entries().to_vec();
    entries.retain(|(key, data)| key != "position" || data.as_vector() != Some(DVec3::ZERO));
    Data::Table(entries)
}

/// An object that stands at a point, square to a normal.
fn laid(object: &Data, keys: &Keys, point: DVec3, normal: DVec3) -> Data {
    let turn = DMat3::from_quat(turn_between(DVec3::Y, normal, DVec3::X));
    let standing = standing_position(object);
    let mut keys = keys.clone();
    if normal != DVec3::Y {
        keys.push(("rotation", rounded(DVec3::ZERO, angles_near(turn, DVec3::ZERO)).into()));
    }
    super::palette::placed(object, point + turn * standing - standing, &keys)
}
