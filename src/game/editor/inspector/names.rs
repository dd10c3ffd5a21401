//! The names that a key could be given: ids, groups, marks, goal models, parts and meshes.

use tiltway::source::{Files, Kind, has_extension};
use tiltway::stage::edit::Data;
use tiltway::stage::goal_models;

use crate::game::editor::Desk;

const MOST: usize = 500;

pub struct Names<'a> {
    pub desk: &'a Desk,
    /// The object that is being shown.
    pub entry: Option<usize>,
}

pub fn has_names(key: &str, kind: &Kind) -> bool {
    matches!((key, kind), (_, Kind::Object | Kind::Name) | ("at" | "mesh" | "use", Kind::Text))
}

impl Names<'_> {
    pub fn all(&self, key: &str, kind: &Kind) -> Vec<String> {
        let (document, path) = (&self.desk.document, &self.desk.path);
        let objects = document.objects();
        let mut names = match (key, kind) {
            (_, Kind::Object) => {
                let others = objects.iter().enumerate().filter(|(entry, _)| Some(*entry) != self.entry);
                texts(others.map(|(_, object)| object.get("id")))
            }
            ("model", _) => goal_models(&tiltway::source::Disk, path),
            ("group", _) => {
                texts(objects.iter().map(|object| object.get("group").or_else(|| object.get("touch")?.get("group"))))
            }
            ("use", _) => {
                document.data().get("part").map_or(&[][..], Data::entries).iter().map(|part| part.0.clone()).collect()
            }
            ("mesh", _) => {
                let files = tiltway::source::Disk.list(path.parent().unwrap_or(path)).into_iter();
                files.filter(|name| ["glb", "gltf"].iter().any(|end| has_extension(name.as_ref(), end))).collect()
            }
            ("at", _) => {
                let track =
                    self.entry.and_then(|entry| objects[(*document.parents().get(entry)?)?].get("shape")?.get("track"));
                let marks =
                    texts(track.map_or(&[][..], |track| track.list("path")).iter().map(|piece| piece.get("mark")));
                [marks, vec!["end".into()]].concat()
            }
            _ => Vec::new(),
        };
        names.sort();
        names.dedup();
        names.truncate(MOST);
        names
    }

    /// A name to start a new key from. An id is never guessed.
    pub fn first(&self, key: &str, kind: &Kind) -> Option<Data> {
        let is_guessed = has_names(key, kind) && !matches!(kind, Kind::Object);
        self.all(key, kind).into_iter().next().filter(|_| is_guessed).map(Data::Text)
    }
}

fn texts<'a>(values: impl Iterator<Item = Option<&'a Data>>) -> Vec<String> {
    values.filter_map(|value| Some(value?.as_text()?.into())).collect()
}
