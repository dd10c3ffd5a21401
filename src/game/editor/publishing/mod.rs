//! Makes a stage or a course ready for its players: proofs, medals, pictures and the pack. It works on saved files.

mod photographer;
mod picture_file;
mod proofs;

use bevy::prelude::*;

use super::file_command::{Framing, Publication};
use super::findings::Finding;
use super::jobs::{Jobs, Topic};
use super::open_course::CourseSlot;
use super::open_file::AfterSave;
use super::packing::write_course_pack;
use super::state::{Editing, Editor};
use crate::game::overlay::Overlays;
use crate::game::palette::{CORAL, MINT};
use crate::game::platform::{Shared, Storage, Task, files};
use crate::game::screens::Navigation;
use photographer::Photographer;
use picture_file::{Existing, PictureCamera};
use proofs::{MedalsToSet, NewMedals, ProofRun, set_medals};

pub fn plugin(app: &mut App) {
    app.add_plugins(photographer::plugin);
    app.register_required_components::<Editor, Publishing>();
}

#[derive(Component, Default)]
pub struct Publishing {
    /// What is to begin once the stage is saved.
    pub waiting: Option<Publication>,
    /// Those that have been found for the open stage.
    new_medals: Shared<Option<NewMedals>>,
}

pub fn begin_when_saved(
    mut commands: Commands,
    mut editor: Editing<Editor>,
    tools: (Editing<Publishing>, Editing<Jobs>),
    course: Res<CourseSlot>,
    storage: Res<Storage>,
    mut overlays: ResMut<Overlays>,
) {
    let (mut publishing, mut jobs) = tools;
    if editor.file.is_saving() || !editor.preview.is_current(&editor.file.document) {
        return;
    }
    // If the save failed, the status line or a question says so.
    let Some(publication) = publishing.waiting.take().filter(|_| !editor.file.is_unsaved()) else { return };
    let own = files::whole_path(editor.file.path());
    let is_of_own = matches!(publication, Publication::Prove | Publication::SetMedals | Publication::Picture(_));
    let stages = match &course.0 {
        _ if is_of_own && editor.preview.has_errors() => {
            editor.status = "Mend the errors first.".into();
            return;
        }
        _ if is_of_own => vec![own.clone()],
        Some(course) => course.stage_paths(),
        None => return,
    };
    let mut prove = |stages, medals| {
        let run = ProofRun {
            stages,
            medals,
            open_path: own.clone(),
            open_stage: editor.preview.stage.clone(),
            open_medals: publishing.new_medals.clone(),
            storage: storage.clone(),
        };
        jobs.begin_with_progress(Topic::Proved, "Proving", |spent| {
            Task::pausing(async move || run.prove_all(spent).await)
        });
    };
    let mut photograph = |stages, camera, existing| {
        overlays.is_open = false;
        commands.open_screen(Photographer::new(stages, camera, existing));
    };
    match publication {
        Publication::Prove => prove(stages, MedalsToSet::None),
        Publication::SetMedals => prove(stages, MedalsToSet::All),
        Publication::ProveCourse => prove(stages, MedalsToSet::Missing),
        Publication::Picture(framing) => photograph(stages, camera_for(framing, &editor), Existing::Replace),
        Publication::MissingPictures => photograph(stages, PictureCamera::Close, Existing::Keep),
        Publication::AllPictures => photograph(stages, PictureCamera::Close, Existing::Replace),
        Publication::PackCourse => pack_course(&mut jobs, &editor, &course, storage.clone()),
    }
}

fn camera_for(framing: Framing, editor: &Editor) -> PictureCamera {
    match framing {
        Framing::Close => PictureCamera::Close,
        Framing::Overview => PictureCamera::Overview,
        Framing::PresentView => PictureCamera::At {
            eye: editor.camera.eye(),
            orthographic_height: editor.camera.orthographic_height(),
            time: editor.preview.state.stage_time(),
        },
    }
}

fn pack_course(jobs: &mut Jobs, editor: &Editor, course: &CourseSlot, storage: Storage) {
    let Some(course) = &course.0 else { return };
    let path = course.path().to_owned();
    let stage = editor.preview.stage.clone();
    jobs.begin_with_progress(Topic::Packed, "Packing", |spent| {
        Task::spawn(move || {
            Some(match write_course_pack(&path, &storage, |fraction| spent.report(fraction))? {
                Ok(words) => Finding::new(&stage, MINT, words),
                Err(failure) => Finding::new(&stage, CORAL, format!("Not packed: {failure}.")),
            })
        })
    });
}

/// They are an edit like any other, which is saved unless there are other unsaved edits.
pub fn take_medals(mut editor: Editing<Editor>, publishing: Editing<Publishing>, mouse: Res<ButtonInput<MouseButton>>) {
    // A drag is one step of undo, and the latest edit may have changed how the stage plays.
    if mouse.pressed(MouseButton::Left) || !editor.preview.is_current(&editor.file.document) {
        return;
    }
    let Some(medals) = publishing.new_medals.lock().take() else { return };
    if medals.fingerprint != editor.preview.stage.fingerprint() {
        editor.status = "The stage was edited while it was being proved, so its medals were not set.".into();
        return;
    }
    let was_saved = !editor.file.is_unsaved();
    editor.file.document.settle();
    editor.edit(|document| set_medals(document, medals.times));
    editor.file.document.settle();
    if was_saved && editor.file.is_unsaved() {
        editor.file.save(AfterSave::Nothing);
    }
}
