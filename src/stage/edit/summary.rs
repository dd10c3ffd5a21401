//! Says in a few words what an object is and does, for a row of the editor's outline.

use super::Data;
use crate::mechanics::{DESCRIPTIONS, Definition, SurfaceOverride};

/// The keys that make an object move, each with its word.
const MOTIONS: [(&str, &str); 8] = [
    ("leg", "stepping"),
    ("roll", "rolling"),
    ("follow", "travelling"),
    ("swing", "swinging"),
    ("wave", "waving"),
    ("spin", "spinning"),
    ("touch", "touch"),
    ("animation", "moving"),
];
/// A box that is at most this many times as high as its shorter side is a floor.
const FLOOR_HEIGHT: f64 = 0.5;
/// One that is at least this many times as long as it is thick, and no floor, is a wall.
const WALL_LENGTH: f64 = 3.0;

/// Only the game needs this, and it may change in any release.
#[doc(hidden)]
#[derive(Debug, PartialEq)]
pub struct Summary {
    /// Such as `4 × moving floor`.
    pub kind: String,
    /// What tells it from others of its kind, such as its size or what it acts on. It may be empty.
    pub detail: String,
}

impl Summary {
    pub fn of(object: &Data) -> Self {
        let Self { kind, detail } = Self::of_one(object);
        let count =
            object.get("repeat").and_then(|repeat| repeat.get("count")).map(|count| format!("{} ×", plain(count)));
        let hidden = (object.get("hidden") == Some(&Data::Flag(true))).then_some("hidden");
        let motion = MOTIONS.iter().find(|(key, _)| object.get(key).is_some()).map(|&(_, word)| word);
        let words: Vec<_> = [count.as_deref(), hidden, motion, Some(&kind)].into_iter().flatten().collect();
        Self { kind: words.join(" "), detail }
    }

    fn of_one(object: &Data) -> Self {
        let shape = object.get("shape").and_then(|shape| shape.entries().first());
        let size = shape.map(|(_, data)| size_of(data)).unwrap_or_default();
        let is_mechanic =
            |key: &str| key != SurfaceOverride::KEY && DESCRIPTIONS.iter().any(|mechanic| mechanic.key == key);
        let (kind, detail) = if let Some((key, keys)) = object.entries().iter().find(|(key, _)| is_mechanic(key)) {
            let named = keys.entries().iter().find(|(key, _)| key == "model" || key == "to");
            (key.replace('_', " "), named.map_or_else(|| place_of(object), |(_, name)| plain(name)))
        } else if let Some(rule) = object.list("on").first() {
            let words = ["action", "group"].map(|key| rule.get(key).map(plain).unwrap_or_default());
            (if shape.is_some() { "switch" } else { "rule" }.into(), words.join(" "))
        } else if let Some(tiles) = object.get("tiles") {
            let rows = tiles.list("rows");
            let columns = rows.iter().filter_map(Data::as_text).map(|row| row.chars().count()).max().unwrap_or(0);
            ("tile map".into(), format!("{columns}×{}", rows.len()))
        } else if let Some(part) = object.get("use").and_then(Data::as_text) {
            (part.rsplit('#').next().unwrap_or(part).into(), place_of(object))
        } else if let Some((key, data)) = shape {
            (name_of_shape(key, data).into(), size)
        } else {
            ("empty".into(), place_of(object))
        };
        Self { kind, detail }
    }
}

fn name_of_shape<'a>(key: &'a str, shape: &Data) -> &'a str {
    let Some(size) = shape.as_vector().filter(|_| key == "box") else { return key };
    let shorter = size.x.min(size.z);
    if size.y <= shorter * FLOOR_HEIGHT {
        "floor"
    } else if size.x.max(size.z) >= shorter * WALL_LENGTH {
        "wall"
    } else {
        "block"
    }
}

fn size_of(shape: &Data) -> String {
    match (shape, shape.get("radius"), shape.get("path")) {
        (Data::List(sides), ..) => sides.iter().map(plain).collect::<Vec<_>>().join("×"),
        (Data::Number(_), ..) => format!("radius {shape}"),
        (Data::Text(text), ..) => text.clone(),
        (_, Some(radius), _) => format!("radius {}", plain(radius)),
        (_, _, Some(path)) if path.items().len() == 1 => "1 piece".into(),
        (_, _, Some(path)) => format!("{} pieces", path.items().len()),
        _ => String::new(),
    }
}

fn place_of(object: &Data) -> String {
    object.get("at").or(object.get("position")).map(|place| format!("at {}", plain(place))).unwrap_or_default()
}

/// With no quotes or brackets.
fn plain(data: &Data) -> String {
    match data {
        Data::Text(text) => text.clone(),
        Data::List(items) => items.iter().map(plain).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}
