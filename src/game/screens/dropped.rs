//! Files that are dropped on the window.

use std::path::Path;

use bevy::prelude::*;
use tiltway::pack::{self, Pack};
use tiltway::playtest::Report;
use tiltway::source::has_extension;

use super::{Trial, Viewer, interrupt};
use crate::game::library::Library;
use crate::game::saves::Saves;
use crate::game::ui::{Notices, short};

pub fn open_dropped_files(mut drops: MessageReader<FileDragAndDrop>, mut commands: Commands) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf: file, .. } = drop.clone() {
            commands.queue(move |world: &mut World| open(world, &file));
        }
    }
}

fn open(world: &mut World, file: &Path) {
    if has_extension(file, "replay") || has_extension(file, Report::EXTENSION) {
        interrupt(world, Viewer::load(world, file));
    } else if has_extension(file, "toml") {
        interrupt(world, Trial::load_file(world, file));
    } else if has_extension(file, pack::EXTENSION) {
        add_pack(world, file);
    } else {
        let name = short(&file.file_name().unwrap_or_default().to_string_lossy(), 40);
        world.resource_mut::<Notices>().tell(format!("\"{name}\" is not a stage, a pack, a replay or a report."));
    }
}

fn add_pack(world: &mut World, file: &Path) {
    let notice: String = match Pack::install(file, &world.resource::<Saves>().home.join("stages")) {
        Ok((pack, _)) => format!("Added \"{}\" to the end of Time trial.", short(&pack.name, 40)),
        Err(problems) => {
            problems.0.iter().map(|problem| format!("That pack was refused: {}.", problem.message)).collect()
        }
    };
    world.resource_mut::<Notices>().tell(notice);
    world.resource_mut::<Library>().rescan();
}
