//! Files that are dropped on the window, whatever screen is up.

use std::path::PathBuf;

use bevy::prelude::*;
use tiltway::pack;
use tiltway::playtest::Report;
use tiltway::source::has_extension;

use super::loading::Loading;
use super::navigation::Navigation;
use crate::game::FrameSystems;
use crate::game::library::{Library, RescanLibrary};
use crate::game::platform::Storage;
use crate::game::settings::Settings;
use crate::game::toast::Toast;
use crate::game::ui::short;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, open_dropped_files.in_set(FrameSystems::Interrupt));
}

fn open_dropped_files(
    mut commands: Commands,
    mut drops: MessageReader<FileDragAndDrop>,
    library: Res<Library>,
    settings: Res<Settings>,
    storage: Res<Storage>,
) {
    for drop in drops.read() {
        let FileDragAndDrop::DroppedFile { path_buf: file, .. } = drop else { continue };
        if has_extension(file, "replay") || has_extension(file, Report::EXTENSION) {
            commands.open_screen(Loading::replay_file(file, &library));
        } else if has_extension(file, "toml") {
            commands.open_screen(Loading::stage_file(file, &settings));
        } else if has_extension(file, pack::EXTENSION) {
            install_pack(&storage, file.clone());
        } else {
            let name = short(&file.file_name().unwrap_or_default().to_string_lossy(), 40);
            commands.trigger(Toast::new(format!("\"{name}\" is not a stage, a pack, a replay or a report.")));
        }
    }
}

fn install_pack(storage: &Storage, file: PathBuf) {
    storage.queue(move |storage, replies| match storage.install_pack(&file) {
        Ok(pack) => {
            replies.trigger(Toast::new(format!("Added \"{}\" to the end of Time trial.", short(&pack.name, 40))));
            replies.trigger(RescanLibrary);
        }
        Err(problems) => {
            let reasons = problems.0.iter().map(|problem| format!("That pack was refused: {}.", problem.message));
            replies.trigger(Toast::new(reasons.collect::<String>()));
        }
    });
}
