//! The page for opening a file, and for carrying saves to another computer or browser.

use bevy::prelude::*;

use super::navigation::{Navigation, ScreenParams};
use super::screen::{AddScreen, Current, Screen};
use crate::game::platform::transfer::{ChooseFiles, HAS_FOLDERS};
use crate::game::platform::{Replies, Storage, files};
use crate::game::save_archive::ExportSaves;
use crate::game::ui::*;

const OPENING: &str = "A stage, a pack, a replay, a match or a report. Choose a stage together with its meshes.";
const SAVES: &str = "Your records, settings, replays and stages in one file, for another computer or browser. \
                     Importing adds to what is here.";

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::Files, show);
}

#[derive(Component)]
pub struct FilesPage;

impl ScreenParams for FilesPage {
    const SCREEN: Screen = Screen::Files;
}

fn show(mut commands: Commands, mut menu: Current<Menu>, storage: Res<Storage>) -> Element {
    commands.close_screen_on_cancel(&mut menu);
    let mut body = panel().width(320.0).with_all([
        menu.button("Open a file", || _ = commands.write_message(ChooseFiles::Any)),
        paragraph(OPENING, SMALL, SLATE, Justify::Left),
        menu.button("Export saves", || commands.trigger(ExportSaves)),
        menu.button("Import saves", || _ = commands.write_message(ChooseFiles::Saves)),
        paragraph(SAVES, SMALL, SLATE, Justify::Left),
    ]);
    if HAS_FOLDERS {
        body = body.with(menu.button("Show the game's folder", || storage.queue(show_folder)));
    }
    menu.page("Files", SKY, body, "")
}

fn show_folder(storage: &Storage, replies: &mut Replies) {
    if let Err(error) = files::reveal(storage.home()) {
        replies.notify(format!("{} cannot be opened: {error}.", storage.home().display()));
    }
}
