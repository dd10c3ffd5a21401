//! New, Open, Save As and Import, for stages and courses. The present stage stays open until the next has loaded.

mod chooser;
mod listing;
mod work;

use std::collections::VecDeque;
use std::path::PathBuf;

use bevy::prelude::*;
use tiltway::stage::edit::named_files::{Import, ImportKind};

use super::command::EditorCommand;
use super::file_command::{FileCommand, Purpose};
use super::leaving::OpenNextStage;
use super::open_course::CourseSlot;
use super::open_file::AfterSave;
use super::publishing::Publishing;
use super::question::Departure;
use super::state::{Editing, Editor, Selected};
use crate::game::input::Active;
use crate::game::overlay::EguiHost;
use crate::game::platform::transfer::{ChooseFiles, HAS_FOLDERS};
use crate::game::platform::{Storage, Task, files};
use crate::game::screens::{FilesForScreen, Navigation, TakesFiles};
use chooser::{Choice, FileChooser};
use work::{FileOutcome, FileRequest, PresentStage};

pub fn plugin(app: &mut App) {
    app.init_resource::<CourseSlot>();
    app.register_required_components::<Editor, Filing>();
    app.register_required_components::<Editor, TakesFiles>();
    app.add_observer(take_arrivals);
    app.add_observer(open_next_stage);
}

#[derive(Component, Default)]
pub struct Filing {
    chooser: Option<FileChooser>,
    /// They are done one at a time.
    requests: VecDeque<FileRequest>,
    work: Option<Task<FileOutcome>>,
    /// The editor that takes this one's place, once no edit can be lost.
    next: Option<Box<Editor>>,
}

fn take_arrivals(arrived: On<FilesForScreen>, mut filing: Single<&mut Filing, With<Active>>) {
    filing.requests.push_back(FileRequest::Take(arrived.0.clone()));
}

fn open_next_stage(_: On<OpenNextStage>, mut commands: Commands, mut filing: Single<&mut Filing, With<Active>>) {
    if let Some(next) = filing.next.take() {
        commands.replace_screen(*next);
    }
}

/// Takes the commands about files out of the queue.
pub fn obey_file_commands(
    mut commands: Commands,
    mut editor: Editing<Editor>,
    mut filing: Editing<Filing>,
    mut publishing: Editing<Publishing>,
    mut course: ResMut<CourseSlot>,
    storage: Res<Storage>,
) {
    for command in std::mem::take(&mut editor.pending) {
        let EditorCommand::File(command) = command else {
            editor.pending.push(command);
            continue;
        };
        match command {
            // A browser's storage has nothing to import.
            FileCommand::Choose(Purpose::Import) if !HAS_FOLDERS => _ = commands.write_message(ChooseFiles::ForEditor),
            FileCommand::Choose(purpose) => {
                let stage = files::whole_path(editor.file.path());
                filing.chooser = Some(FileChooser::new(purpose, &stage, &storage));
            }
            FileCommand::AddToCourse => {
                save_if_unsaved(&mut editor);
                add_to_course(&mut course, files::whole_path(editor.file.path()));
            }
            FileCommand::EditFromCourse(index) => {
                let path = course.0.as_ref().and_then(|course| course.stage_paths().into_iter().nth(index));
                filing.requests.extend(path.map(FileRequest::Open));
            }
            FileCommand::Publish(publication) => publishing.ask(publication),
        }
    }
}

pub fn show_chooser(
    mut commands: Commands,
    mut editor: Editing<Editor>,
    mut filing: Editing<Filing>,
    mut course: ResMut<CourseSlot>,
    host: Res<EguiHost>,
) {
    let (Some(context), Some(chooser)) = (host.context(), &mut filing.chooser) else { return };
    let purpose = chooser.purpose;
    let Some(choice) = chooser.show(context) else { return };
    filing.chooser = None;
    let path = match choice {
        Choice::File(path) => path,
        Choice::SystemChooser => {
            commands.write_message(ChooseFiles::ForEditor);
            return;
        }
        Choice::Cancel => return,
    };
    match purpose {
        Purpose::NewStage => filing.requests.push_back(FileRequest::New(path)),
        Purpose::NewArena(mode) => filing.requests.push_back(FileRequest::NewArena(path, mode)),
        Purpose::Open => filing.requests.push_back(FileRequest::Open(path)),
        Purpose::SaveAs if path == files::whole_path(editor.file.path()) => editor.file.save(AfterSave::Nothing),
        Purpose::SaveAs => filing.requests.push_back(FileRequest::SaveAs(path)),
        Purpose::Import => filing.requests.push_back(FileRequest::Take(vec![path])),
        Purpose::NewCourse => {
            // It is the course's first stage.
            save_if_unsaved(&mut editor);
            filing.requests.push_back(FileRequest::NewCourse(path));
        }
        Purpose::AddToCourse => add_to_course(&mut course, path),
    }
}

/// Takes in the request that has been done, and begins the next.
pub fn do_requests(
    mut editor: Editing<Editor>,
    mut filing: Editing<Filing>,
    mut course: ResMut<CourseSlot>,
    storage: Res<Storage>,
) {
    match Task::take_result(&mut filing.work) {
        Some(Ok(outcome)) => take_outcome(outcome, &mut editor, &mut filing, &mut course),
        Some(Err(panicked)) => editor.status = format!("Not done: {panicked}."),
        None => {}
    }
    if filing.work.is_none()
        && let Some(request) = filing.requests.pop_front()
    {
        let present = PresentStage::of(&editor);
        let storage = storage.clone();
        editor.status = "Working…".into();
        filing.work = Some(Task::pausing(async move || work::run(request, present, storage).await));
    }
}

fn take_outcome(outcome: FileOutcome, editor: &mut Editor, filing: &mut Filing, course: &mut CourseSlot) {
    editor.status.clear();
    match outcome {
        FileOutcome::Stage(next) => {
            filing.next = Some(next);
            editor.departure = Some(Departure::OpenNextStage);
        }
        FileOutcome::SavedAs { mut next, revision } => {
            std::mem::swap(&mut next.camera, &mut editor.camera);
            filing.next = Some(next);
            editor.departure = Some(Departure::OpenNextStage);
            if revision == editor.file.document.revision() {
                editor.file.give_up_edits();
            }
        }
        FileOutcome::Course(opened) => course.0 = Some(*opened),
        FileOutcome::Imported { imports, refusals } => {
            let mut sentences: Vec<_> = imports.iter().map(|import| put_to_use(editor, import)).collect();
            sentences.extend(refusals);
            editor.file.document.settle();
            editor.preview.is_stale = true;
            editor.status = sentences.join(" ");
        }
        FileOutcome::Refused(words) => editor.status = words,
    }
}

/// Gives the words to show.
fn put_to_use(editor: &mut Editor, import: &Import) -> String {
    let name = &import.name;
    let position = editor.camera.pivot.round();
    match import.apply(&mut editor.file.document, position) {
        Ok(Some(entry)) => editor.select(Selected::Object(entry)),
        Ok(None) => {}
        Err(refusal) => return format!("{name} was copied, but is not used: {refusal}."),
    }
    let world = import.world.as_deref().unwrap_or_default();
    match import.kind {
        ImportKind::Mesh => format!("Imported {name}, and added it as an object."),
        ImportKind::Kit => format!("Imported {name}. Add has its parts."),
        ImportKind::GoalModel => format!("Imported {name}. Add has it among the goals."),
        ImportKind::World => format!("Imported {name}, which is now the stage's world."),
        ImportKind::Music => format!("Imported {name}. The stage's world is now {world}, which plays it."),
    }
}

fn save_if_unsaved(editor: &mut Editor) {
    if editor.file.is_unsaved() {
        editor.file.save(AfterSave::Nothing);
    }
}

fn add_to_course(course: &mut CourseSlot, stage: PathBuf) {
    if let Some(course) = &mut course.0 {
        course.add_stage(&stage);
    }
}
