//! Opens what is dropped, chosen or linked to, whatever screen is up.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;
use tiltway::pack;
use tiltway::party::MatchReplay;
use tiltway::playtest::Report;
use tiltway::save::SaveArchive;
use tiltway::source::has_extension;

use super::loading::Loading;
use super::navigation::Navigation;
use super::party::lobby::Lobby;
use super::stage_select::StageSelect;
use crate::game::FrameSystems;
use crate::game::input::Active;
use crate::game::library::{Library, RescanLibrary, StageEntry, StageList, StageSlot, record_key};
use crate::game::platform::transfer::FilesArrived;
use crate::game::platform::{Storage, files};
use crate::game::save_archive::ImportSaves;
use crate::game::settings::Settings;
use crate::game::toast::Toast;
use crate::game::ui::short;

const KNOWN_ENDINGS: &str = "its name must end in .toml, .tiltpack, .replay, .match, .report or .tiltsaves";

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<AwaitedPack>();
    app.add_observer(open_arrivals);
    app.add_observer(|added: On<PackAdded>, mut awaited: ResMut<AwaitedPack>| awaited.0 = Some(added.event().clone()));
    app.add_systems(Update, show_awaited_pack.in_set(FrameSystems::Interrupt));
}

/// On a screen that has its own use for files, such as stages and meshes. Packs, runs and saves open as usual.
#[derive(Component, Default)]
pub struct TakesFiles;

/// Files that came together, for the screen that is up and [`TakesFiles`].
#[derive(Event)]
pub struct FilesForScreen(pub Vec<PathBuf>);

/// A pack is in the stages folder, and the player is to be taken to it.
#[derive(Event, Clone)]
pub struct PackAdded {
    pub path: PathBuf,
    /// The stage to play. With none, the pack's stages are shown.
    pub stage_id: Option<String>,
}

/// It waits here until the library has listed it.
#[derive(Resource, Default)]
struct AwaitedPack(Option<PackAdded>);

/// Every pack is installed and all saves are imported, but only one screen opens.
fn open_arrivals(
    arrived: On<FilesArrived>,
    mut commands: Commands,
    library: Res<Library>,
    settings: Res<Settings>,
    storage: Res<Storage>,
    taking: Query<(), (With<TakesFiles>, With<Active>)>,
) {
    let FilesArrived { paths, stage_id } = arrived.event();
    let of_kind = |extension| Vec::from_iter(paths.iter().filter(|path| has_extension(path, extension)).cloned());
    let runs = [of_kind("replay"), of_kind(MatchReplay::EXTENSION), of_kind(Report::EXTENSION)].concat();
    let texts = of_kind("toml");
    let packs = of_kind(pack::EXTENSION);
    let saves = of_kind(SaveArchive::EXTENSION);

    // Replays that come with a stage are its proofs.
    let opens_as_usual = !packs.is_empty() || !saves.is_empty() || texts.is_empty() && !runs.is_empty();
    if !taking.is_empty() && !paths.is_empty() && !opens_as_usual {
        commands.trigger(FilesForScreen(paths.clone()));
        return;
    }

    let shows_pack = runs.is_empty() && texts.is_empty();
    for pack in &packs {
        install_pack(&storage, pack.clone(), shows_pack, stage_id.clone());
    }
    for file in &saves {
        commands.trigger(ImportSaves(file.clone()));
    }
    // With a stage or a run, any other file may be one that the stage names.
    if shows_pack {
        let unknown = paths.iter().filter(|path| !packs.contains(path) && !saves.contains(path));
        discard(&storage, unknown.cloned().collect());
    }

    // Several replays with a stage are its proofs.
    if !texts.is_empty() && runs.len() != 1 {
        commands.open_screen(Loading::stage_among(texts, &settings));
    } else if let Some(run) = runs.first() {
        commands.open_screen(Loading::replay_with(run, [texts, packs].concat(), &library));
        if runs.len() > 1 {
            commands.trigger(Toast::new(format!("One replay opens at a time. This is \"{}\".", name_of(run))));
        }
    } else if packs.is_empty() && saves.is_empty() {
        if let Some(id) = stage_id {
            play_stage(&mut commands, library.lists(), library.arenas(), id, &library, &settings);
        } else if let Some(other) = paths.first() {
            let name = name_of(other);
            commands.trigger(Toast::new(format!("\"{name}\" cannot be opened: {KNOWN_ENDINGS}.")));
        }
    }
}

fn discard(storage: &Storage, paths: Vec<PathBuf>) {
    storage.queue(move |_, _| paths.iter().for_each(|path| files::discard_if_temporary(path)));
}

fn name_of(file: &Path) -> String {
    short(&file.file_name().unwrap_or_default().to_string_lossy(), 40)
}

fn install_pack(storage: &Storage, file: PathBuf, is_to_be_shown: bool, stage_id: Option<String>) {
    storage.queue(move |storage, replies| match storage.install_pack(&file) {
        Ok((pack, path)) => {
            let name = short(&pack.name, 40);
            replies.trigger(Toast::new(format!("Added \"{name}\" to {}.", modes_with(&Library::of_pack(pack)))));
            replies.trigger(RescanLibrary);
            // Otherwise a replay may still be looking for its stage in the file.
            if is_to_be_shown {
                files::discard_if_temporary(&file);
                replies.trigger(PackAdded { path, stage_id });
            }
        }
        Err(problems) => {
            files::discard_if_temporary(&file);
            let reasons = problems.0.iter().map(|problem| format!("That pack was refused: {}.", problem.message));
            replies.trigger(Toast::new(reasons.collect::<String>()));
        }
    });
}

/// The entries of the title under which these stages are found.
fn modes_with(contents: &Library) -> &'static str {
    match (contents.lists().next(), contents.arenas().next()) {
        (_, None) => "Time trial",
        (None, Some(_)) => "Party",
        (Some(_), Some(_)) => "Time trial and Party",
    }
}

fn show_awaited_pack(
    mut commands: Commands,
    mut awaited: ResMut<AwaitedPack>,
    library: Res<Library>,
    settings: Res<Settings>,
) {
    let Some(lists) = awaited.0.as_ref().and_then(|pack| library.lists_of_pack(&pack.path)) else { return };
    let Some(pack) = awaited.0.take() else { return };
    let arenas = library.arenas_of_pack(&pack.path);
    if let Some(id) = pack.stage_id {
        play_stage(&mut commands, lists.iter(), arenas.iter(), &id, &library, &settings);
    } else if let Some(list) = lists.iter().find(|list| list.is_page) {
        commands.open_screen(StageSelect::showing(&StageSlot { list: list.clone(), index: 0 }, &library));
    } else if let Some(arena) = arenas.first() {
        commands.open_screen(Lobby::for_arena(arena.clone()));
    }
}

/// Plays the stage even if it is locked, with its page of the stage select beneath it. An arena is played against
/// bots, with the lobby beneath it.
fn play_stage<'a>(
    commands: &mut Commands,
    lists: impl Iterator<Item = &'a Arc<StageList>>,
    mut arenas: impl Iterator<Item = &'a Arc<StageEntry>>,
    id: &str,
    library: &Library,
    settings: &Settings,
) {
    let key = record_key(Some(id), "");
    let pages: Vec<_> = lists.filter(|list| list.is_page).collect();
    let find = |is_wanted: &dyn Fn(&StageEntry) -> bool| {
        pages.iter().find_map(|&list| {
            let index = list.stages.iter().position(|entry| is_wanted(entry))?;
            Some(StageSlot { list: list.clone(), index })
        })
    };
    let has_id = |entry: &StageEntry| entry.key == key;
    // A stage need have no id.
    let has_file_name = |entry: &StageEntry| entry.path.file_stem() == Some(id.as_ref());
    if let Some(slot) = find(&has_id).or_else(|| find(&has_file_name)) {
        commands.open_screen(StageSelect::showing(&slot, library));
        commands.open_screen(Loading::time_trial(slot, settings));
    } else if let Some(arena) = arenas.find(|arena| has_id(arena) || has_file_name(arena)) {
        commands.open_screen(Lobby::for_arena(arena.clone()));
        commands.open_screen(Loading::stage(arena.clone(), settings));
    } else {
        commands.trigger(Toast::new(format!("The link's stage, \"{}\", was not found.", short(id, 60))));
    }
}
