//! The list of stages to open in the editor.

use std::sync::Arc;

use bevy::prelude::*;

use super::navigation::{Navigation, ScreenParams};
use super::screen::{AddScreen, Current, Screen};
use crate::game::library::{Library, RescanLibrary, StageEntry};
use crate::game::ui::*;

const TABS: [&str; 2] = ["My stages", "Copy another"];
const OWN_STAGES_TAB: usize = 0;

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::EditorChooser, show);
    // The editor may have saved a new stage since this screen was last up.
    app.add_systems(OnEnter(Screen::EditorChooser), |mut commands: Commands| commands.trigger(RescanLibrary));
}

#[derive(Component, Default)]
pub struct EditorChooser {
    tab: usize,
    lists: [PagedList; TABS.len()],
}

impl ScreenParams for EditorChooser {
    const SCREEN: Screen = Screen::EditorChooser;
}

/// Asks for the editor to be opened.
#[derive(Event, Clone)]
pub enum EditStage {
    New,
    /// A stage that is a file of the player's.
    Own(Arc<StageEntry>),
    /// A built-in or packed stage, which is first copied into the player's folder.
    CopyOf(Arc<StageEntry>),
}

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    mut chooser: Current<EditorChooser>,
    library: Res<Library>,
) -> Element {
    commands.close_screen_on_cancel(&mut menu);
    let tabs = menu.tabs(&mut chooser.tab, &TABS);
    let tab = chooser.tab;
    let mut choices = Vec::new();
    if tab == OWN_STAGES_TAB {
        choices.push(EditStage::New);
        choices.extend(library.stages().filter(|entry| entry.source.is_on_disk).cloned().map(EditStage::Own));
    } else {
        choices.extend(library.stages().filter(|entry| !entry.source.is_on_disk).cloned().map(EditStage::CopyOf));
    }
    let list = chooser.lists[tab].show(&mut menu, choices.len(), "There are none.", |menu, index| {
        let choice = &choices[index];
        menu.line(|| commands.trigger(choice.clone())).grow().with_all(describe(choice))
    });
    let body = column().gap(4.0).align(AlignItems::Center).with(tabs).with(list);
    menu.page("Editor", TANGERINE, body, "The editor needs a mouse and a keyboard.")
}

fn describe(choice: &EditStage) -> Vec<Element> {
    match choice {
        EditStage::New => vec![text("+ New stage", BODY, INK)],
        EditStage::Own(entry) | EditStage::CopyOf(entry) => {
            let file = entry.path.file_name().unwrap_or_default().to_string_lossy();
            vec![text(short(&entry.name, 30), BODY, INK), space(), text(short(&file, 30), SMALL, SLATE)]
        }
    }
}
