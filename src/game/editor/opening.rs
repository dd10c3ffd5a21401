//! The ways into the editor from the game: the list of stages, and F2 while one is being played.

use std::io;
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use tiltway::source::Problems;
use tiltway::stage::edit::{Address, Document, Edited, Refusal};

use super::open_course::CourseSlot;
use super::open_file::{OpenFile, OpenFileError};
use super::state::Editor;
use crate::game::FrameSystems;
use crate::game::input::Active;
use crate::game::library::StageEntry;
use crate::game::platform::{Storage, files, transfer};
use crate::game::play::{Session, TimeTrial};
use crate::game::screens::{EditStage, Loading, Navigation};
use crate::game::toast::Toast;

pub fn plugin(app: &mut App) {
    app.add_observer(open_editor);
    app.add_systems(Update, edit_played_stage.in_set(FrameSystems::Interrupt));
}

#[derive(Debug, thiserror::Error)]
pub enum EditStageError {
    #[error(transparent)]
    Open(#[from] OpenFileError),
    #[error(transparent)]
    Load(#[from] Problems),
    #[error(transparent)]
    Rename(#[from] Refusal),
    #[error("{}: {cause}", folder.display())]
    Copy { folder: PathBuf, cause: io::Error },
}

fn edit_played_stage(
    mut commands: Commands,
    trial: Single<(&TimeTrial, &mut Session), With<Active>>,
    keys: Res<ButtonInput<KeyCode>>,
) {
    if !keys.just_pressed(KeyCode::F2) {
        return;
    }
    let (trial, mut session) = trial.into_inner();
    if !session.has_results {
        session.is_paused = true;
    }
    if transfer::is_temporary(&trial.entry.path) {
        commands.trigger(EditStage::CopyOf(trial.entry.clone()));
    } else if trial.entry.source.is_on_disk {
        commands.trigger(EditStage::Own(trial.entry.clone()));
    } else {
        commands.trigger(Toast::new("To edit a copy of this stage, choose Editor on the title screen."));
    }
}

fn open_editor(request: On<EditStage>, mut commands: Commands, storage: Res<Storage>, mut course: ResMut<CourseSlot>) {
    course.0 = None;
    let name = match request.event() {
        EditStage::New => "New stage",
        EditStage::Own(entry) | EditStage::CopyOf(entry) => &entry.name,
    };
    let choice = request.event().clone();
    let storage = storage.clone();
    // A copy must not be cut short by quitting, and an earlier editor may still be writing its recovery file.
    let load = async move || {
        let file = storage.run_in_turn(move |storage| open_file(&choice, storage))?;
        Ok::<_, EditStageError>(Editor::new_pausing(file).await)
    };
    commands.open_screen(Loading::new(name, load));
}

fn open_file(choice: &EditStage, storage: &Storage) -> Result<OpenFile, EditStageError> {
    let path = match choice {
        EditStage::New => unused_path(&storage.stages_folder(), "my-stage", ".toml"),
        EditStage::Own(entry) => entry.path.clone(),
        EditStage::CopyOf(entry) => copy_stage(entry, &storage.stages_folder())?,
    };
    Ok(OpenFile::open(&path, storage)?)
}

/// The first of `stem`, `stem-2`, `stem-3` and so on that nothing in the folder is called.
fn unused_path(folder: &Path, stem: &str, suffix: &str) -> PathBuf {
    folder.join(files::first_free_name(stem, suffix, |name| !files::is_taken(&folder.join(name))))
}

/// Copies a built-in or packed stage, with the files that it names, into a new folder. The copy has its own records.
pub fn copy_stage(entry: &StageEntry, stages_folder: &Path) -> Result<PathBuf, EditStageError> {
    let stage = entry.load()?;
    let is_plain = |letter: &char| letter.is_ascii_alphanumeric() || *letter == '-';
    let stem: String = entry.path.file_stem().unwrap_or_default().to_string_lossy().chars().filter(is_plain).collect();
    let folder = unused_path(stages_folder, &format!("my-{stem}"), "");
    let holds_every_source = |above: &&Path| stage.sources.iter().all(|source| source.starts_with(above));
    let root = entry.path.ancestors().skip(1).find(holds_every_source).unwrap_or(Path::new(""));
    let destination = |source: &Path| folder.join(source.strip_prefix(root).unwrap_or(source));
    for source in &stage.sources {
        // A source that cannot be read is not in the pack or the game, so its path may lead anywhere.
        let Ok(mut bytes) = entry.source.files.read(source, u64::MAX).map(Vec::from) else { continue };
        if *source == entry.path {
            bytes = renamed(&bytes, &format!("My {}", stage.name))?;
        }
        files::write(&destination(source), &bytes)
            .map_err(|cause| EditStageError::Copy { folder: folder.clone(), cause })?;
    }
    Ok(destination(&entry.path))
}

fn renamed(bytes: &[u8], name: &str) -> Edited<Vec<u8>> {
    let mut document = Document::from_bytes(bytes)?;
    document.set(&Address::TOP.key("name"), &name.into())?;
    document.remove(&Address::TOP.key("id"))?;
    Ok(document.to_bytes())
}
