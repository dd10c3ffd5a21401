//! Makes a stage or a course ready for its players: proofs, medals, pictures, the pack and its upload. It works on saved files.

mod photographer;
mod picture_file;
mod proofs;
mod upload;

use std::path::PathBuf;

use bevy::prelude::*;

use super::file_command::{Framing, Publication};
use super::findings::Finding;
use super::jobs::{Jobs, Topic};
use super::open_course::CourseSlot;
use super::open_file::AfterSave;
use super::packing::write_course_pack;
use super::state::{Editing, Editor};
use crate::game::online::Online;
use crate::game::overlay::Overlays;
use crate::game::palette::{CORAL, MINT};
use crate::game::platform::{Clipboard, Shared, Storage, Task, files};
use crate::game::screens::{Navigation, ask_to_join};
use photographer::Photographer;
use picture_file::{Existing, PictureCamera};
use proofs::{MedalsToSet, NewMedals, ProofRun, set_medals};
use upload::Upload;

pub fn plugin(app: &mut App) {
    app.add_plugins(photographer::plugin);
    app.register_required_components::<Editor, Publishing>();
}

#[derive(Component, Default)]
pub struct Publishing {
    /// What is to begin once the stage is loaded and saved.
    waiting: Option<Publication>,
    /// The revision that was saved for it.
    saved_revision: Option<u64>,
    /// Those that have been found for the open stage.
    new_medals: Shared<Option<NewMedals>>,
    /// That of a pack which has just been published.
    new_link: Shared<Option<String>>,
}

impl Publishing {
    pub fn ask(&mut self, publication: Publication) {
        self.waiting = Some(publication);
        self.saved_revision = None;
    }

    /// Gives what is waiting and the stages that it is of, once it can begin. If the open stage is one, it is saved first.
    fn take_ready(&mut self, editor: &mut Editor, course: &CourseSlot) -> Option<(Publication, Vec<PathBuf>)> {
        if editor.file.is_saving() || !editor.preview.is_current(&editor.file.document) {
            return None;
        }
        let publication = self.waiting.take()?;
        let own = files::whole_path(editor.file.path());
        let is_of_own = matches!(
            publication,
            Publication::Prove | Publication::SetMedals | Publication::Picture(_) | Publication::Upload
        );
        let stages = if is_of_own { vec![own.clone()] } else { course.0.as_ref()?.all_stage_paths() };
        let needs_save = editor.file.is_unsaved() && stages.contains(&own);
        if (is_of_own || needs_save) && editor.preview.has_errors() {
            editor.status = "Mend the errors first.".into();
            return None;
        }
        if !needs_save {
            return Some((publication, stages));
        }
        let revision = editor.file.document.revision();
        match self.saved_revision.replace(revision) {
            None => {
                editor.file.save(AfterSave::Nothing);
                self.waiting = Some(publication);
            }
            // The save failed, and the status line or a question says so.
            Some(saved) if saved == revision => {}
            Some(_) => editor.status = "Not begun: the stage was edited while it was being saved. Ask again.".into(),
        }
        None
    }
}

pub fn begin_when_saved(
    mut commands: Commands,
    mut editor: Editing<Editor>,
    tools: (Editing<Publishing>, Editing<Jobs>),
    course: Res<CourseSlot>,
    storage: Res<Storage>,
    online: Res<Online>,
    mut overlays: ResMut<Overlays>,
) {
    let (mut publishing, mut jobs) = tools;
    let Some((publication, stages)) = publishing.take_ready(&mut editor, &course) else { return };
    let own = files::whole_path(editor.file.path());
    let proof_run = |stages, medals| ProofRun {
        stages,
        medals,
        open_path: own.clone(),
        open_stage: editor.preview.stage.clone(),
        open_medals: publishing.new_medals.clone(),
        storage: storage.clone(),
    };
    let mut prove = |stages, medals| {
        let run = proof_run(stages, medals);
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
        Publication::Upload | Publication::UploadCourse => {
            let Some((client, key)) = online.signing_client() else {
                editor.status = "Publishing needs a server. Join one, and then choose it again.".into();
                return ask_to_join(&mut commands, &online);
            };
            let course = course.0.as_ref().filter(|_| publication == Publication::UploadCourse);
            let file = course.map_or_else(|| own.clone(), |course| course.path().to_owned());
            let upload = Upload { file, client, key, link: publishing.new_link.clone() };
            let proofs = proof_run(stages, MedalsToSet::None);
            jobs.begin_with_progress(Topic::Packed, "Publishing", |spent| {
                Task::over_network(async move || upload.run(proofs, spent).await)
            });
        }
    }
}

pub fn copy_link(publishing: Editing<Publishing>, mut clipboard: ResMut<Clipboard>) {
    if let Some(link) = publishing.new_link.lock().take() {
        clipboard.write(link);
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

#[cfg(test)]
mod tests {
    use std::fs;

    use tiltway::stage::edit::{Address, starter};

    use super::*;
    use crate::game::editor::OpenFile;
    use crate::game::editor::open_course::OpenCourse;
    use crate::game::editor::preview::Preview;

    fn set(editor: &mut Editor, key: &str, text: &str) {
        editor.file.document.set(&Address::TOP.key(key), &text.into()).unwrap();
        editor.preview = tiltway::pausing::run_through(Preview::load(&editor.file));
    }

    #[test]
    fn the_open_stage_is_saved_only_if_it_is_needed_and_sound_and_a_late_edit_is_reported() {
        let top = tempfile::tempdir().unwrap();
        let [stage, other, tour] = ["a.toml", "b.toml", "tour.toml"].map(|name| top.path().join(name));
        fs::write(&stage, starter("A")).unwrap();
        fs::write(&tour, OpenCourse::starter(&tour, &other)).unwrap();
        let storage = Storage::at(top.path());
        let course = CourseSlot(Some(OpenCourse::open(&tour, &storage).unwrap()));
        let mut editor = Editor::new(OpenFile::open(&stage, &storage).unwrap());
        let mut publishing = Publishing::default();
        let mut ask = |editor: &mut Editor, publication| {
            publishing.ask(publication);
            publishing.take_ready(editor, &course).map(|(_, stages)| stages)
        };
        set(&mut editor, "start", "nowhere");
        assert_eq!(ask(&mut editor, Publication::ProveCourse), Some(vec![other]));
        assert_eq!(ask(&mut editor, Publication::Prove), None);
        assert_eq!((&*editor.status, editor.file.is_saving()), ("Mend the errors first.", false));

        editor.file.document.undo();
        set(&mut editor, "name", "B");
        assert_eq!(ask(&mut editor, Publication::Prove), None);
        storage.flush();
        while editor.file.next_event().is_some() {}
        assert!(!editor.file.is_unsaved());
        set(&mut editor, "name", "C");
        assert!(publishing.take_ready(&mut editor, &course).is_none());
        assert!(editor.status.starts_with("Not begun"), "{}", editor.status);
    }
}
