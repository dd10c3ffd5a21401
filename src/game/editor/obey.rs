//! Carries out the commands that keys and buttons have queued.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use tiltway::stage::edit::Document;

use super::adding::AddMenu;
use super::aim::Aim;
use super::camera::whole_stage;
use super::command::EditorCommand;
use super::copying::Copying;
use super::handles::{HandleGizmo, Handles};
use super::jobs::Jobs;
use super::open_file::AfterSave;
use super::question::Departure;
use super::search::Search;
use super::state::{Editing, Editor, IsEditing, Selected};
use super::test_run::{TestRunStarter, start_at_aim};
use super::{arranging, testers};
use crate::game::overlay::EguiHost;
use crate::game::platform::Clipboard;

/// What commands act on, besides the [`Editor`] itself.
#[derive(QueryData)]
#[query_data(mutable)]
pub struct CommandTargets {
    entity: Entity,
    aim: &'static Aim,
    handles: &'static mut Handles,
    add_menu: &'static mut AddMenu,
    copying: &'static mut Copying,
    jobs: &'static mut Jobs,
}

pub fn obey_commands(
    mut editor: Editing<Editor>,
    targets: Single<CommandTargets, IsEditing>,
    mut gizmo: HandleGizmo,
    mut starter: TestRunStarter,
    mut clipboard: ResMut<Clipboard>,
) {
    let editor = &mut **editor;
    let CommandTargetsItem { entity, aim, mut handles, mut add_menu, mut copying, mut jobs } = targets.into_inner();
    // Once a command has to wait, so do those after it.
    let mut is_waiting = false;
    for command in std::mem::take(&mut editor.pending) {
        if handles.is_dragging() {
            if command == EditorCommand::Deselect {
                editor.file.document.abandon();
                handles.put_away(&mut gizmo);
            }
            continue;
        }
        is_waiting |= command.needs_current_stage() && !editor.preview.is_current(&editor.file.document);
        match command {
            _ if is_waiting => editor.pending.push(command),
            _ if command.plays_stage() && editor.preview.has_errors() => {
                editor.status = "Mend the errors first.".into()
            }
            EditorCommand::Save => editor.file.save(AfterSave::Nothing),
            EditorCommand::Pack => editor.file.save(AfterSave::Pack),
            EditorCommand::Download => editor.file.save(AfterSave::Download),
            // These are left for `filing`.
            EditorCommand::File(_) => editor.pending.push(command),
            EditorCommand::Leave => editor.departure = Some(Departure::CloseEditor),
            EditorCommand::Undo => move_in_history(editor, Document::undo, "There is nothing to undo."),
            EditorCommand::Redo => move_in_history(editor, Document::redo, "There is nothing to redo."),
            EditorCommand::Add => add_menu.open_at_selection(editor, aim),
            EditorCommand::Copy => copying.copy(editor, &mut clipboard),
            EditorCommand::Cut => copying.cut(editor, &mut clipboard),
            EditorCommand::Paste => copying.ask_to_paste(&mut clipboard),
            EditorCommand::SelectAll => arranging::select_all(editor),
            EditorCommand::Arrange(arrangement) => arranging::arrange(editor, arrangement, handles.is_local),
            EditorCommand::Duplicate => arranging::duplicate(editor),
            EditorCommand::Delete => arranging::delete(editor),
            EditorCommand::Deselect if editor.chooses_many => editor.chooses_many = false,
            // A stray Escape must not quit, so it asks.
            EditorCommand::Deselect if editor.selection() == Selected::Stage => editor.ask_to_close(),
            EditorCommand::Deselect => editor.select(Selected::Stage),
            EditorCommand::Use(tool) => handles.tool = tool,
            EditorCommand::Look(viewpoint) => editor.camera.viewpoint = viewpoint,
            EditorCommand::FrameSelection => editor.frame_selection(),
            EditorCommand::FrameStage => editor.camera.frame(whole_stage(&editor.preview.stage)),
            EditorCommand::Play | EditorCommand::PlayHere => {
                let start = (command == EditorCommand::PlayHere).then(|| start_at_aim(editor, aim));
                handles.put_away(&mut gizmo);
                add_menu.close();
                match editor.tested_mode().filter(|_| start.is_none()) {
                    Some(mode) => starter.start_round(editor, mode),
                    None => starter.start(entity, &editor.preview.stage, start),
                }
            }
            EditorCommand::Solve => jobs.solve(Search::Solve, &editor.preview),
            EditorCommand::SolveLonger => jobs.solve(Search::SolveLonger, &editor.preview),
            EditorCommand::Rate => jobs.rate(&editor.preview),
            EditorCommand::ReadPlaytests => {
                testers::read_playtests(&mut jobs, editor.file.path(), &editor.preview.stage)
            }
        }
        editor.file.document.settle();
    }
}

/// Ends a step of undo once the mouse is let go, and drops a selection whose entry or start has gone.
pub fn end_edits(mut editor: Editing<Editor>, handles: Editing<Handles>, host: Res<EguiHost>) {
    let is_mouse_down = host.context().is_some_and(|context| context.input(|input| input.pointer.any_down()));
    if !is_mouse_down && !handles.is_dragging() {
        editor.file.document.settle();
    }
    let document = &editor.file.document;
    let has_lost_entry = editor.selected_entries().into_iter().any(|entry| entry >= document.objects().len());
    let has_lost_start =
        matches!(editor.selection(), Selected::PartyStart(index) if index >= document.party_start_count());
    if has_lost_entry || has_lost_start {
        editor.select(Selected::Stage);
    }
}

/// `step` is undo or redo, and says whether there was a step to take.
fn move_in_history(editor: &mut Editor, step: fn(&mut Document) -> bool, if_none: &str) {
    let noted = editor.note_selection();
    editor.status = if step(&mut editor.file.document) { String::new() } else { if_none.into() };
    editor.select_again(noted);
}
