//! The File menu.

use bevy_egui::egui::{Button, Ui};
use tiltway::party::Mode;

use super::command::EditorCommand;
use super::file_command::{FileCommand, Framing, Publication, Purpose};
use super::keys::shortcut_of;
use super::state::Editor;
use crate::game::platform::transfer::HAS_FOLDERS;

const FRAMINGS: [(&str, Framing); 3] = [
    ("From this view", Framing::PresentView),
    ("Close to the ball", Framing::Close),
    ("Of the whole stage", Framing::Overview),
];

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    let choose = |purpose| EditorCommand::File(FileCommand::Choose(purpose));
    let publish = |publication| EditorCommand::File(FileCommand::Publish(publication));
    item(ui, editor, "New stage…", choose(Purpose::NewStage));
    ui.menu_button("New arena", |ui| {
        for mode in Mode::ALL {
            item(ui, editor, &format!("For {}…", mode.name()), choose(Purpose::NewArena(mode)));
        }
    });
    item(ui, editor, "New course…", choose(Purpose::NewCourse));
    item(ui, editor, "Open a stage or a course…", choose(Purpose::Open));
    item(ui, editor, "Import…", choose(Purpose::Import));
    ui.separator();
    item(ui, editor, "Save", EditorCommand::Save);
    item(ui, editor, "Save as…", choose(Purpose::SaveAs));
    if !HAS_FOLDERS {
        item(ui, editor, "Save and download", EditorCommand::Download);
    }
    ui.separator();
    if editor.preview.stage.is_arena() {
        item(ui, editor, "Prove with bots", publish(Publication::Prove));
    } else {
        item(ui, editor, "Prove and set the medals", publish(Publication::SetMedals));
        item(ui, editor, "Prove, keeping the medals", publish(Publication::Prove));
    }
    ui.menu_button("Take its picture", |ui| {
        for (name, framing) in FRAMINGS {
            item(ui, editor, name, publish(Publication::Picture(framing)));
        }
    });
    item(ui, editor, if HAS_FOLDERS { "Save and pack" } else { "Save and download a pack" }, EditorCommand::Pack);
    item(ui, editor, "Publish online", publish(Publication::Upload));
    ui.separator();
    item(ui, editor, "Close", EditorCommand::Leave);
}

fn item(ui: &mut Ui, editor: &mut Editor, name: &str, command: EditorCommand) {
    if ui.add(Button::new(name).shortcut_text(shortcut_of(command))).clicked() {
        editor.pending.push(command);
    }
}
