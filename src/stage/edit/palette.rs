//! What can be added to a stage, and a first value for any key.

use std::path::Path;
use std::sync::LazyLock;

use super::grip::rounded;
use super::{Address, Data, Document, Edited};
use crate::math::DVec3;
use crate::mechanics::{self, DESCRIPTIONS, Definition, Description, Goal, Needs};
use crate::source::{Field, Files, Kind, MAX_TOML_BYTES, Presence, has_extension};
use crate::stage::{FileKind, goal_models};

/// Stands in ids and groups for the first number that makes them new.
const NUMBER: &str = "{n}";

static PRESETS: LazyLock<Vec<Item>> = LazyLock::new(|| {
    let presets = Document::from_bytes(include_bytes!("palette.toml")).expect("the palette is UTF-8");
    let item = |preset: &Data| {
        let text = |key| preset.get(key).and_then(Data::as_text).unwrap_or_default().into();
        let back = preset.get("back").and_then(Data::as_number);
        Item {
            section: text("section"),
            name: text("name"),
            help: text("help"),
            back,
            offset: preset.get("offset").and_then(Data::as_vector).unwrap_or_default(),
            objects: preset.list("objects").into(),
            supplies: preset.get("supplies").cloned(),
        }
    };
    presets.data().list("item").iter().map(item).collect()
});

/// One or more objects that are added together.
#[derive(Clone, Debug)]
pub struct Item {
    pub section: String,
    pub name: String,
    pub help: String,
    /// For a floor: how far it reaches behind its origin.
    back: Option<f64>,
    /// Its `position` when it is placed against something.
    pub(super) offset: DVec3,
    objects: Vec<Data>,
    /// The named numbers and the parts that its objects use.
    supplies: Option<Data>,
}

/// Where to add something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spot {
    /// A floor butts on to `edge`, heading −Z, and anything else stands on `top`.
    Beside {
        top: DVec3,
        edge: DVec3,
    },
    At(DVec3),
    /// The end of this entry's track.
    TrackEnd(usize),
}

/// All that can be added to the stage at `path`: shapes, mechanics, goal models, and the parts and meshes beside it.
pub fn palette(files: &dyn Files, path: &Path, document: &Document) -> Vec<Item> {
    let is_preset =
        |key| key == Goal::KEY || PRESETS.iter().flat_map(|item| &item.objects).any(|it| it.get(key).is_some());
    let mechanics = DESCRIPTIONS.iter().filter(|mechanic| !is_preset(mechanic.key)).map(Item::of_mechanic);
    let mut items: Vec<_> = PRESETS.iter().cloned().chain(mechanics).collect();
    items.extend(goal_models(files, path).iter().map(|model| {
        Item::single("Goals", model, Goal::KEY, [(Goal::KEY, Data::table([(Goal::MODEL_KEY, model.as_str().into())]))])
    }));
    items.extend(parts("", document));
    let folder = path.parent().unwrap_or(Path::new(""));
    for name in files.list(folder) {
        let file = folder.join(&name);
        if has_extension(&file, "glb") || has_extension(&file, "gltf") {
            items.push(Item::single(
                "Meshes",
                &name,
                "mesh",
                [("shape", Data::table([("mesh", name.as_str().into())]))],
            ));
        } else if has_extension(&file, "toml") && FileKind::of(files, &file) == FileKind::Kit {
            let kit = files.read(&file, MAX_TOML_BYTES).ok().and_then(|bytes| Document::from_bytes(&bytes).ok());
            items.extend(kit.iter().flat_map(|kit| parts(&format!("{name}#"), kit)));
        }
    }
    items
}

fn parts(prefix: &str, document: &Document) -> Vec<Item> {
    let names = document.data().get("part").map_or(&[][..], Data::entries).iter().map(|part| &part.0);
    names.map(|name| Item::single("Parts", name, name, [("use", Data::Text(format!("{prefix}{name}")))])).collect()
}

impl Item {
    fn single<'a>(section: &str, name: &str, id: &str, keys: impl IntoIterator<Item = (&'a str, Data)>) -> Self {
        let object = Data::table([("id", Data::Text(format!("{id}-{NUMBER}")))].into_iter().chain(keys));
        Self {
            section: section.into(),
            name: name.into(),
            help: String::new(),
            back: None,
            offset: DVec3::ZERO,
            objects: vec![object],
            supplies: None,
        }
    }

    pub(super) fn is_floor(&self) -> bool {
        self.back.is_some()
    }

    pub(super) fn is_track(&self) -> bool {
        self.objects.iter().any(|object| object.get("shape").is_some_and(|shape| shape.get("track").is_some()))
    }

    /// Its object with no id, if it is only one and uses nothing else. `tag` makes the names of its groups new.
    pub(super) fn alone(&self, tag: &str) -> Option<Data> {
        let ([object], None) = (&self.objects[..], &self.supplies) else { return None };
        let keys = object.entries().iter().filter(|(key, _)| key != "id");
        Some(numbered(&Data::Table(keys.cloned().collect()), tag))
    }

    /// A mechanic that has no preset gets whatever its description asks for.
    fn of_mechanic(mechanic: &Description) -> Self {
        let (size, height) = match mechanic.needs {
            Needs::Surface => (Some(DVec3::new(6.0, 1.0, 6.0)), -0.5),
            Needs::Volume => (Some(DVec3::splat(6.0)), 3.0),
            Needs::Scenery => (Some(DVec3::splat(0.6)), 0.3),
            Needs::Place => (None, 0.0),
        };
        let shape = size.map(|size| ("shape", Data::table([("box", size.into())])));
        let own = (mechanic.key, sample(&Address::TOP.key(mechanic.key), &Kind::Table((mechanic.fields)())));
        let keys = [("position", (DVec3::Y * height).into())].into_iter().chain(shape).chain([own]);
        let name = mechanic.key[..1].to_uppercase() + &mechanic.key[1..].replace('_', " ");
        let back = (mechanic.needs == Needs::Surface).then_some(3.0);
        Self { help: mechanic.help.into(), back, ..Self::single("Mechanics", &name, mechanic.key, keys) }
    }
}

impl Document {
    /// Adds an item at the end of the file, and gives its first entry.
    pub fn add(&mut self, item: &Item, spot: Spot) -> Edited<usize> {
        let ahead = DVec3::NEG_Z * item.back.unwrap_or(0.0);
        self.attempt(|document| {
            let (shift, parent_keys) = match spot {
                Spot::Beside { top, edge } => (if item.back.is_some() { edge + ahead } else { top }, Vec::new()),
                Spot::At(point) => (point, Vec::new()),
                Spot::TrackEnd(track) => {
                    (ahead, vec![("parent", Data::Text(document.name(track)?)), ("at", "end".into())])
                }
            };
            document.add_placed(item, |object| placed(object, shift, &parent_keys))
        })
    }

    /// Adds an item's objects with ids that are new, and gives the first one's entry. `place` puts each that has no
    /// parent within the item where it should be.
    pub(super) fn add_placed(&mut self, item: &Item, place: impl Fn(&Data) -> Data) -> Edited<usize> {
        let first = self.objects().len();
        let is_free = |number: &String| {
            let mut ids =
                item.objects.iter().filter_map(|object| Some(object.get("id")?.as_text()?.replace(NUMBER, number)));
            ids.all(|id| (0..first).all(|entry| self.id(entry) != Some(&id)))
        };
        let number = (1..).map(|number: u32| number.to_string()).find(is_free).unwrap_or_default();
        if let Some(supplies) = &item.supplies {
            self.supply(supplies)?;
        }
        for object in item.objects.iter().map(|object| numbered(object, &number)) {
            let object = if object.get("parent").is_some() { object } else { place(&object) };
            self.push(&Address::TOP.key("object"), &object)?;
        }
        Ok(first)
    }

    /// Lengthens a list by a copy of its last item that does not clash with it, or else by a sample.
    pub fn extend(&mut self, list: &Address, of: &Kind) -> Edited {
        let count = self.data().at(list).map_or(0, |list| list.items().len());
        let Some(last) = count.checked_sub(1) else { return self.push(list, &sample(&list.item(0), of)) };
        self.attempt(|document| {
            document.copy(list, last, last)?;
            let copy = list.item(count);
            // Arithmetic is only added to, so what it comes to does not matter.
            if let Some(time) = document.data().at(&copy.key("time")).map(|time| time.as_number().unwrap_or(0.0)) {
                document.set_number(&copy.key("time"), time, time + 1.0)?;
            }
            document.remove(&copy.key("mark"))?;
            document.remove(&copy.key("id"))
        })
    }
}

fn numbered(data: &Data, number: &str) -> Data {
    match data {
        Data::Text(text) => Data::Text(text.replace(NUMBER, number)),
        Data::List(items) => Data::List(items.iter().map(|item| numbered(item, number)).collect()),
        Data::Table(entries) => Data::table(entries.iter().map(|(key, data)| (key.as_str(), numbered(data, number)))),
        other => other.clone(),
    }
}

/// The object with `parent_keys` and `position` written after its id, and its animation moved with it.
pub(super) fn placed(object: &Data, shift: DVec3, parent_keys: &[(&str, Data)]) -> Data {
    let mut entries = shifted(object, shift).entries().to_vec();
    // Keys of position replace the object's own.
    let is_keyed = object.get("animation").is_some_and(|animation| animation.list("keys").iter().any(has_position));
    let position = (!has_position(object) && !is_keyed && shift != DVec3::ZERO)
        .then(|| ("position", rounded(DVec3::ZERO, shift).into()));
    entries.splice(1..1, parent_keys.iter().cloned().chain(position).map(|(key, data)| (key.into(), data)));
    Data::Table(entries)
}

fn has_position(table: &Data) -> bool {
    table.get("position").is_some()
}

fn shifted(data: &Data, shift: DVec3) -> Data {
    let entry = |(key, data): &(String, Data)| match data.as_vector().filter(|_| key == "position") {
        Some(position) => (key.clone(), rounded(position, position + shift).into()),
        // The positions in a legend are each from its own tile.
        None if key == "tiles" => (key.clone(), data.clone()),
        None => (key.clone(), shifted(data, shift)),
    };
    match data {
        Data::List(items) => Data::List(items.iter().map(|item| shifted(item, shift)).collect()),
        Data::Table(entries) => Data::Table(entries.iter().map(entry).collect()),
        other => other.clone(),
    }
}

/// A value to start a key from: a preset's if it is a shape or a mechanic, or else the plainest of its kind.
pub fn sample(address: &Address, kind: &Kind) -> Data {
    preset(address).map_or_else(|| plainest(address, kind), |preset| numbered(preset, "1"))
}

fn preset(address: &Address) -> Option<&'static Data> {
    let is_particular = |key: &str| key == "shape" || mechanics::keys().any(|mechanic| mechanic == key);
    let start = address.0.iter().position(|step| step.as_key().is_some_and(is_particular))?;
    let within = Address(address.0[start..].to_vec());
    PRESETS.iter().flat_map(|item| &item.objects).find_map(|object| object.at(&within))
}

fn plainest(address: &Address, kind: &Kind) -> Data {
    let required = |field: &&Field| field.presence == Presence::Required;
    match kind {
        Kind::Number { min, max, .. } => 1f64.clamp(*min, *max).into(),
        Kind::Whole { min, max } => 2f64.clamp(*min, *max).into(),
        Kind::Flag => Data::Flag(true),
        Kind::Text | Kind::Object | Kind::Name => "".into(),
        Kind::Colour => "#ff8800".into(),
        Kind::Choice(words) => words[0].into(),
        Kind::Vector { .. } if address.last_key() == Some("scale") => DVec3::ONE.into(),
        Kind::Vector { .. } => DVec3::ZERO.into(),
        Kind::Direction => DVec3::X.into(),
        Kind::Pair { min, max } => Data::List(vec![1f64.clamp(*min, *max).into(); 2]),
        Kind::List(of) if matches!(**of, Kind::Table(_)) => Data::List(vec![sample(&address.item(0), of)]),
        Kind::List(_) => Data::List(Vec::new()),
        Kind::Table(fields) => Data::table(
            fields.iter().filter(required).map(|field| (field.key, sample(&address.key(field.key), &field.kind))),
        ),
        Kind::Either(kinds) => plainest(address, &kinds[0]),
        Kind::Names(_) | Kind::Free => Data::table([]),
    }
}
