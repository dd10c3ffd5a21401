//! Copies a file to a stage, and puts it to use.

use std::path::Path;

use super::copying::{NewFile, can_hold, copy_into};
use super::error::CopyError;
use super::names::{is_mesh, relative_name};
use crate::disk::first_free_name;
use crate::math::DVec3;
use crate::source::{Files, MAX_TOML_BYTES, Memory, beside, has_extension};
use crate::stage::edit::{Address, Data, Document, Edited};
use crate::stage::loader::GOAL_FOLDER;
use crate::stage::look::WORLDS;
use crate::stage::{FORMAT, FileKind, goal_models};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImportKind {
    Mesh,
    Kit,
    GoalModel,
    World,
    /// A score, or an Ogg file.
    Music,
}

/// A file that is being brought to a stage.
#[derive(Debug)]
pub struct Import {
    pub kind: ImportKind,
    /// The copy's path from the stage.
    pub name: String,
    /// What must be written. None of them is there yet.
    pub new_files: Vec<NewFile>,
    /// The world file that the stage is to name.
    pub world: Option<String>,
}

impl ImportKind {
    pub fn of(files: &dyn Files, path: &Path) -> Option<Self> {
        if is_mesh(path) {
            return Some(Self::Mesh);
        }
        if has_extension(path, "ogg") {
            return Some(Self::Music);
        }
        match has_extension(path, "toml").then(|| FileKind::of(files, path))? {
            FileKind::Kit => Some(Self::Kit),
            FileKind::GoalModel => Some(Self::GoalModel),
            FileKind::World => Some(Self::World),
            FileKind::Score => Some(Self::Music),
            FileKind::Stage | FileKind::Course => None,
        }
    }
}

impl Import {
    /// Finds places for `source` and all that it names, beside the stage at `stage` whose text is `document`.
    pub fn plan(files: &dyn Files, stage: &Path, document: &Document, source: &Path) -> Result<Self, CopyError> {
        let kind = ImportKind::of(files, source).ok_or(CopyError::UnknownKind)?;
        let copy = if kind == ImportKind::GoalModel {
            // With a built-in model's name, it would change the goals that use that one.
            let built_in = goal_models(&Memory::default(), stage);
            let is_own = |name: &str| !built_in.iter().any(|model| Path::new(name).file_stem() == Some(model.as_ref()));
            copy_into(files, source, &beside(stage, GOAL_FOLDER), is_own)?
        } else {
            copy_into(files, source, stage.parent().unwrap_or(stage), |_| true)?
        };
        let name = relative_name(stage, &copy.path);
        let mut import =
            Self { kind, world: (kind == ImportKind::World).then(|| name.clone()), name, new_files: copy.new_files };
        if kind == ImportKind::Music {
            import.add_world_with(files, stage, document, &copy.path)?;
        }
        Ok(import)
    }

    /// Has the stage use it, if that takes no more choices. A mesh becomes an object at `position`, whose entry it gives.
    pub fn apply(&self, document: &mut Document, position: DVec3) -> Edited<Option<usize>> {
        if let Some(world) = &self.world {
            document.set(&world_key(), &world.as_str().into())?;
        }
        if self.kind != ImportKind::Mesh {
            return Ok(None);
        }
        let entry = document.objects().len();
        // An id's dots and slashes would be taken for those of a copy or a part.
        let stem = Path::new(&self.name).file_stem().unwrap_or_default().to_string_lossy();
        let stem = stem.replace(|letter: char| !letter.is_alphanumeric(), "-");
        let id = first_free_name(&stem, "", |id| (0..entry).all(|other| document.id(other) != Some(id)));
        let shape = Data::table([("mesh", self.name.as_str().into())]);
        let object = Data::table([("id", Data::Text(id)), ("position", position.into()), ("shape", shape)]);
        document.push(&Address::TOP.key("object"), &object)?;
        Ok(Some(entry))
    }

    /// Music belongs to a world. Other stages may share this one's, so a copy of it is made to play the music.
    fn add_world_with(
        &mut self,
        files: &dyn Files,
        stage: &Path,
        document: &Document,
        music: &Path,
    ) -> Result<(), CopyError> {
        let present = document.data().at(&world_key()).and_then(Data::as_text).unwrap_or(WORLDS[0]);
        let old_path = beside(stage, present);
        let mut world = if has_extension(&old_path, "toml") {
            let read = files.read(&old_path, MAX_TOML_BYTES);
            Document::from_bytes(&read.map_err(|cause| CopyError::Unreadable { path: old_path.clone(), cause })?)?
        } else {
            Document::from_bytes(format!("format = {FORMAT}\nbase = {}\n", Data::from(present)).as_bytes())?
        };
        world.set(&Address::TOP.key("music"), &Data::Text(relative_name(&old_path, music)))?;
        let bytes = world.to_bytes();
        let stem = format!("{}-world", music.file_stem().unwrap_or_default().display());
        let name = first_free_name(&stem, ".toml", |name| can_hold(files, &beside(&old_path, name), &bytes));
        let path = beside(&old_path, &name);
        self.world = Some(relative_name(stage, &path));
        if files.read(&path, MAX_TOML_BYTES).is_err() {
            self.new_files.push((path, bytes));
        }
        Ok(())
    }
}

fn world_key() -> Address {
    Address::TOP.key("look").key("world")
}
