//! All that a key or a button can ask the editor to do.

use bevy::prelude::*;
use serde_json::json;
use tiltway::math::Bounds;
use tiltway::pack::{EXTENSION, Pack};

use super::handles::Tool;
use super::questions::Question;
use super::{Editor, Selection, camera};
use crate::game::saves::Saves;
use crate::game::screens;

#[derive(Clone, Copy, PartialEq)]
pub enum Command {
    Save,
    Pack,
    Leave,
    Undo,
    Redo,
    Add,
    Duplicate,
    Delete,
    Deselect,
    Use(Tool),
    Frame,
    FrameAll,
    Play,
    PlayHere,
    Solve,
    Rate,
    Testers,
}

impl Editor {
    pub(super) fn obey(&mut self, command: Command, world: &mut World) {
        let entry = self.entry();
        match command {
            Command::Deselect if self.handles.is_dragging() => self.cancel_drag(world),
            _ if self.handles.is_dragging() => {}
            // These need the stage that the latest edit makes.
            Command::Play | Command::PlayHere | Command::Solve | Command::Rate | Command::Frame | Command::Add
                if !self.preview.is_current(&self.desk.document) =>
            {
                self.commands.push(command);
            }
            Command::Play | Command::PlayHere | Command::Solve | Command::Rate
                if self.preview.errors().next().is_some() =>
            {
                self.status = "Mend the errors first.".into();
            }
            Command::Save => _ = self.save(world),
            Command::Pack => self.pack(world),
            Command::Leave if self.desk.is_unsaved() => self.ask_to_leave(),
            Command::Leave => screens::back(world),
            Command::Undo | Command::Redo => self.travel(command == Command::Undo),
            Command::Add => self.begin_adding(),
            Command::Duplicate => {
                if let Some(copy) = entry.and_then(|entry| self.edit(|document| document.duplicate(entry))) {
                    self.select(Selection::Object(copy));
                    self.status = "The copy is selected, in the same place as the original.".into();
                }
            }
            Command::Delete => {
                if entry.and_then(|entry| self.edit(|document| document.delete(entry))).is_some() {
                    self.select(Selection::Stage);
                }
            }
            // A stray Escape must not quit, so it asks.
            Command::Deselect if self.selection == Selection::Stage => self.ask_to_leave(),
            Command::Deselect => self.select(Selection::Stage),
            Command::Use(tool) => self.handles.tool = tool,
            Command::Frame => self.frame_selection(),
            Command::FrameAll => self.camera.frame(camera::whole(&self.preview.stage)),
            Command::Play | Command::PlayHere => self.begin_trial(world, command == Command::PlayHere),
            Command::Solve => self.jobs.solve(&self.preview.stage),
            Command::Rate => self.jobs.rate(&self.preview.stage),
            Command::Testers => self.jobs.read_playtests(&self.desk.path, &self.preview.stage),
        }
        self.desk.document.settle();
    }

    /// Says whether the file now has the edits.
    pub(super) fn save(&mut self, world: &World) -> bool {
        match self.desk.save() {
            Ok(true) => {
                let saves = world.resource::<Saves>();
                saves.print(json!({"event": "saved"}));
                self.status = format!("Saved {}.", self.desk.path.display());
                self.jobs.check_runs(&self.desk.path, &self.preview.stage, saves);
                return true;
            }
            Ok(false) => self.question = Some(Question::Clash),
            Err(error) => self.status = format!("Not saved: {}: {error}.", self.desk.path.display()),
        }
        false
    }

    pub(super) fn frame_selection(&mut self) {
        self.camera.frame(match self.selection {
            Selection::Object(entry) if self.object().is_some() => self.preview.bounds(entry),
            Selection::Start => Bounds::around(self.preview.stage.start.position, 1.0),
            _ => camera::whole(&self.preview.stage),
        });
    }

    fn travel(&mut self, is_back: bool) {
        let (count, id) = (
            self.desk.document.objects().len(),
            self.entry().and_then(|entry| self.desk.document.id(entry)).map(String::from),
        );
        let document = &mut self.desk.document;
        let has_moved = if is_back { document.undo() } else { document.redo() };
        self.status = if has_moved {
            ""
        } else if is_back {
            "There is nothing to undo."
        } else {
            "There is nothing to redo."
        }
        .into();
        // Entries shift when one comes or goes.
        if document.objects().len() != count {
            let same = (0..document.objects().len()).find(|&entry| id.is_some() && document.id(entry) == id.as_deref());
            self.select(same.map_or(Selection::Stage, Selection::Object));
        }
    }

    fn pack(&mut self, world: &World) {
        if !self.save(world) {
            return;
        }
        let path = self.desk.path.with_extension(EXTENSION);
        let gathered =
            Pack::gather(std::slice::from_ref(&self.desk.path)).map_err(|_| "the stage has errors".to_owned());
        let written = gathered
            .and_then(|(pack, warnings)| pack.write(&path).map(|()| warnings).map_err(|error| error.to_string()));
        self.status = match written {
            Ok(warnings) if warnings.0.is_empty() => format!("Packed into {}.", path.display()),
            Ok(_) => format!("Packed into {}, with no proof. Solve it and keep the run to add one.", path.display()),
            Err(cause) => format!("Not packed: {cause}."),
        };
    }
}
