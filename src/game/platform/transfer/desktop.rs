//! Files stay where they are, and the player is told their paths.

use std::io;
use std::path::{Path, PathBuf};
use std::pin::Pin;

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::window::PrimaryWindow;
use bevy::winit::WINIT_WINDOWS;
use rfd::{AsyncFileDialog, FileHandle};
use tiltway::playtest::anonymise;
use tiltway::save::SaveArchive;

use super::messages::{ChooseFiles, FilesArrived};
use crate::game::FrameSystems;
use crate::game::toast::Toast;

/// Here a cancelled chooser gives an empty list, and None means that neither the portal nor zenity answered.
const USES_PORTAL: bool = cfg!(not(any(windows, target_os = "macos")));
const NO_CHOOSER: &str = "This desktop has no file chooser. Install xdg-desktop-portal or zenity. Or put stages and \
                          packs in the game's stages folder, and use \"tiltway watch\" or \"tiltway saves import\".";

type OpenChooser = Pin<Box<dyn Future<Output = Option<Vec<FileHandle>>> + Send>>;

pub fn plugin(app: &mut App) {
    app.add_message::<ChooseFiles>();
    app.add_systems(Update, (take_drops, run_chooser).chain().in_set(FrameSystems::Interrupt));
}

/// Gives the player a file that was written for them. The result says where it is, without the user's name.
pub fn hand_over(path: &Path) -> io::Result<String> {
    Ok(anonymise(&path.to_string_lossy()))
}

/// Where to write a file that is made only to be handed over.
pub fn output_path(usual: PathBuf) -> PathBuf {
    usual
}

/// Whether a file that came in is the game's own copy, which is gone when the game closes.
pub fn is_temporary(_path: &Path) -> bool {
    false
}

/// A message with its paths as the player knows them.
pub fn with_known_paths(message: &str) -> String {
    message.to_owned()
}

/// Has a browser ask before it closes the page. A window's own request to close reaches the editor instead.
pub fn set_has_unsaved_work(_has_any: bool) {}

fn take_drops(mut commands: Commands, mut drops: MessageReader<FileDragAndDrop>) {
    let mut paths = Vec::new();
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            paths.push(path_buf.clone());
        }
    }
    if !paths.is_empty() {
        commands.trigger(FilesArrived { paths, ..default() });
    }
}

/// macOS allows a chooser to be made only on the main thread, which the marker keeps this system to.
fn run_chooser(
    _: NonSendMarker,
    mut commands: Commands,
    mut requests: MessageReader<ChooseFiles>,
    mut open: Local<Option<OpenChooser>>,
    windows: Query<Entity, With<PrimaryWindow>>,
) {
    if let Some(&request) = requests.read().last() {
        open.get_or_insert_with(|| open_chooser(request, windows.single().ok()));
    }
    let Some(chosen) = open.as_mut().and_then(check_ready) else { return };
    *open = None;
    match chosen {
        Some(files) => {
            let paths = files.iter().map(|file| file.path().to_owned()).collect();
            commands.trigger(FilesArrived { paths, ..default() });
        }
        None if USES_PORTAL => commands.trigger(Toast::new(NO_CHOOSER)),
        None => {}
    }
}

/// Without a parent it may open behind a game that fills the screen.
fn dialog_over(window: Option<Entity>) -> AsyncFileDialog {
    WINIT_WINDOWS.with_borrow(|windows| match window.and_then(|window| windows.get_window(window)) {
        Some(parent) => AsyncFileDialog::new().set_parent(&**parent),
        None => AsyncFileDialog::new(),
    })
}

fn open_chooser(request: ChooseFiles, window: Option<Entity>) -> OpenChooser {
    let dialog = dialog_over(window);
    let dialog = match request {
        ChooseFiles::Any => dialog.set_title("Open a stage, a pack, a replay, a match or a report"),
        ChooseFiles::ForEditor => dialog.set_title("Open a stage or a course, or import files"),
        ChooseFiles::Saves => dialog.set_title("Import saves").add_filter("Tiltway saves", &[SaveArchive::EXTENSION]),
    };
    Box::pin(dialog.pick_files())
}
