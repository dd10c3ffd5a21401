//! The names that a key could be given: ids, groups, marks, goal models, parts, meshes and worlds.

use std::path::Path;

use bevy::prelude::*;
use tiltway::source::{Files, Kind, has_extension};
use tiltway::stage::edit::{Address, Data, Document, sample};
use tiltway::stage::{FileKind, goal_models, world};

use crate::game::editor::state::{Editor, IsEditing};
use crate::game::platform::Task;
use crate::game::platform::files::LocalFiles;

const MOST_NAMES: usize = 500;

/// The names that come from the files beside the stage.
#[derive(Component, Default)]
pub struct NearbyFiles {
    /// None until they have been listed once.
    names: Option<NearbyFileNames>,
    listing: Option<Task<NearbyFileNames>>,
}

#[derive(Default)]
struct NearbyFileNames {
    meshes: Vec<String>,
    goal_models: Vec<String>,
    worlds: Vec<String>,
}

impl NearbyFileNames {
    fn list(stage: &Path) -> Self {
        let mut meshes = LocalFiles.list(stage.parent().unwrap_or(stage));
        let is_world = |name: &&String| {
            has_extension(name.as_ref(), "toml")
                && FileKind::of(&LocalFiles, &stage.with_file_name(name)) == FileKind::World
        };
        let worlds = meshes.iter().filter(is_world).cloned().collect();
        meshes.retain(|name| has_extension(name.as_ref(), "glb") || has_extension(name.as_ref(), "gltf"));
        Self { meshes, goal_models: goal_models(&LocalFiles, stage), worlds }
    }
}

/// A menu of names is opened by a click, so listing the files at each press of the mouse keeps it up to date.
pub fn list_nearby_files(editor: Single<(&Editor, &mut NearbyFiles), IsEditing>, mouse: Res<ButtonInput<MouseButton>>) {
    let (editor, mut nearby) = editor.into_inner();
    if let Some(listed) = Task::take_result(&mut nearby.listing) {
        nearby.names = Some(listed.unwrap_or_default());
    }
    let is_due = nearby.names.is_none() || mouse.just_pressed(MouseButton::Left);
    if is_due && nearby.listing.is_none() {
        let stage = editor.file.path().to_owned();
        nearby.listing = Some(Task::spawn(move || NearbyFileNames::list(&stage)));
    }
}

pub struct Suggestions<'a> {
    pub document: &'a Document,
    pub nearby_files: &'a NearbyFiles,
    /// The object that is being shown.
    pub entry: Option<usize>,
}

/// The sort of name that a value is.
#[derive(Clone, Copy, PartialEq)]
enum Named {
    Object,
    GoalModel,
    Mesh,
    Group,
    Part,
    Mark,
    World,
}

impl Named {
    fn of(address: &Address, kind: &Kind) -> Option<Self> {
        let keys: Vec<_> = address.keys().collect();
        Some(match (&keys[..], kind) {
            (_, Kind::Object) => Self::Object,
            ([.., "use"] | [.., "legend", _], Kind::Text | Kind::Name) => Self::Part,
            ([.., "model"], Kind::Name) => Self::GoalModel,
            ([.., "group"] | [.., "if", _], Kind::Name) => Self::Group,
            ([.., "mesh"], Kind::Text) => Self::Mesh,
            ([.., "at"] | [.., "follow", _], Kind::Text) => Self::Mark,
            ([.., "world"], Kind::Text | Kind::Name) => Self::World,
            _ => return None,
        })
    }
}

pub fn has_suggestions(address: &Address, kind: &Kind) -> bool {
    Named::of(address, kind).is_some()
}

impl Suggestions<'_> {
    pub fn all(&self, address: &Address, kind: &Kind) -> Vec<String> {
        let files = self.nearby_files.names.as_ref();
        let mut names = match Named::of(address, kind) {
            Some(Named::Object) => self.other_ids(),
            Some(Named::GoalModel) => files.map(|files| files.goal_models.clone()).unwrap_or_default(),
            Some(Named::Mesh) => files.map(|files| files.meshes.clone()).unwrap_or_default(),
            Some(Named::Group) => self.groups(),
            Some(Named::Part) => self.parts(),
            Some(Named::Mark) => self.marks(),
            Some(Named::World) => return self.worlds(),
            None => Vec::new(),
        };
        names.sort();
        names.dedup();
        names.truncate(MOST_NAMES);
        names
    }

    /// A name to start a new key from. An id is never guessed.
    pub fn first(&self, address: &Address, kind: &Kind) -> Option<Data> {
        match kind {
            Kind::Object => None,
            Kind::Either(kinds) => self.first(address, &kinds[0]),
            _ => self.all(address, kind).into_iter().next().map(Data::Text),
        }
    }

    /// A value to start a new key from.
    pub fn start_for(&self, address: &Address, kind: &Kind) -> Data {
        self.first(address, kind).unwrap_or_else(|| sample(address, kind))
    }

    /// The names that a table can have, each with any default. It gives nothing if the designer chooses them.
    pub fn names_for(&self, table: &Address) -> Option<Vec<(String, Option<Data>)>> {
        if *table == Address::TOP.key("parameters") {
            return Some(self.parts().into_iter().map(|part| (part, None)).collect());
        }
        let object = Address::object(self.entry?);
        let part = self.document.data().at(&object.key("use")).filter(|_| *table == object.key("with"))?.as_text()?;
        let parameters = self.document.data().get("parameters")?.get(part)?.entries().iter();
        Some(parameters.map(|(name, default)| (name.clone(), default.as_number().map(Data::Number))).collect())
    }

    /// The built-in ones, and then the files.
    fn worlds(&self) -> Vec<String> {
        let files = self.nearby_files.names.iter().flat_map(|files| files.worlds.iter().cloned());
        world::BUILT_IN.into_iter().map(String::from).chain(files).take(MOST_NAMES).collect()
    }

    fn other_ids(&self) -> Vec<String> {
        let others = self.document.objects().iter().enumerate().filter(|(entry, _)| Some(*entry) != self.entry);
        texts(others.map(|(_, object)| object.get("id")))
    }

    fn groups(&self) -> Vec<String> {
        let objects = self.document.objects().iter();
        let written =
            objects.flat_map(|object| [object.get("group"), object.get("touch").and_then(|touch| touch.get("group"))]);
        texts(written.flatten().flat_map(|names| names.items().iter().chain([names])).map(Some))
    }

    fn parts(&self) -> Vec<String> {
        let parts = self.document.data().get("part").map_or(&[][..], Data::entries);
        parts.iter().map(|(name, _)| name.clone()).collect()
    }

    /// The marks of the track that is the object's parent.
    fn marks(&self) -> Vec<String> {
        let pieces = self.parent_track().map_or(&[][..], |track| track.list("path"));
        let mut marks = texts(pieces.iter().map(|piece| piece.get("mark")));
        marks.push("end".into());
        marks
    }

    fn parent_track(&self) -> Option<&Data> {
        let parent = self.document.parents().get(self.entry?).copied()??;
        self.document.objects()[parent].get("shape")?.get("track")
    }
}

fn texts<'a>(values: impl Iterator<Item = Option<&'a Data>>) -> Vec<String> {
    values.filter_map(|value| Some(value?.as_text()?.into())).collect()
}
