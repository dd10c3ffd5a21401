use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::GamepadButton::{South, Start};
use bevy::prelude::*;
use tiltway::pack::Pack;
use tiltway::replay::{Recorder, Replay};
use tiltway::sim::State;
use tiltway::source::Disk;
use tiltway::stage::Stage;
use tiltway::stage::edit::starter;

use super::rig::Rig;
use crate::game::input::Active;
use crate::game::library::{Library, StageSource};
use crate::game::platform::transfer::FilesArrived;
use crate::game::platform::{Shared, Storage};
use crate::game::screens::{DownloadReplay, FilesForScreen, TakesFiles};

pub fn drop_on(rig: &mut Rig, path_buf: PathBuf) {
    rig.app.world_mut().write_message(FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf });
}

#[test]
fn a_dropped_stage_is_played_and_any_other_file_is_answered() {
    let mut rig = Rig::new();
    let maker = tempfile::tempdir().unwrap();
    let [stage, broken, picture] = ["gift.toml", "broken.toml", "cat.png"].map(|name| maker.path().join(name));
    std::fs::write(&stage, starter("Gift")).unwrap();
    std::fs::write(&broken, "format = ").unwrap();
    drop_on(&mut rig, picture);
    rig.wait_for(
        "\"cat.png\" cannot be opened: its name must end in .toml, .tiltpack, .replay, .match, .report or .tiltsaves.",
    );
    drop_on(&mut rig, broken);
    rig.wait_for("broken.toml cannot be opened");
    drop_on(&mut rig, stage);
    rig.wait_for("Gift");
}

#[test]
fn a_screen_that_takes_files_is_given_a_mesh_but_not_a_pack() {
    let mut rig = Rig::new();
    let given = Shared::new(Vec::new());
    let seen = given.clone();
    rig.app.add_observer(move |files: On<FilesForScreen>| seen.lock().extend(files.0.clone()));
    let world = rig.app.world_mut();
    let screen = world.query_filtered::<Entity, With<Active>>().single(world).unwrap();
    world.entity_mut(screen).insert(TakesFiles);
    let [mesh, pack] = ["toast.glb", "cut.tiltpack"].map(|name| rig.home.path().join(name));
    std::fs::write(&pack, "PK").unwrap();
    drop_on(&mut rig, mesh.clone());
    rig.frames(2);
    drop_on(&mut rig, pack);
    rig.wait_for("That pack was refused: it is cut short, or is not a pack. A pack is a zip file.");
    assert_eq!(*given.lock(), [mesh]);
}

#[test]
fn a_dropped_pack_joins_the_library_and_a_cut_one_does_not() {
    let mut rig = Rig::new();
    let maker = tempfile::tempdir().unwrap();
    let stages = rig.home.path().join("stages");
    rig.app.world_mut().resource_mut::<Library>().add(StageSource::on_disk("Mine", stages.clone()));
    let [stage, whole, cut] = ["gift.toml", "gift.TILTPACK", "cut.tiltpack"].map(|name| maker.path().join(name));
    std::fs::write(&stage, starter("Gift")).unwrap();
    Pack::gather(&[stage]).unwrap().0.write(&whole).unwrap();
    std::fs::write(&cut, &std::fs::read(&whole).unwrap()[..300]).unwrap();
    drop_on(&mut rig, cut);
    drop_on(&mut rig, whole);
    rig.wait_for("That pack was refused: it is cut short, or is not a pack. A pack is a zip file.");
    rig.wait_until("the pack was listed", |rig| rig.app.world().resource::<Library>().stages().count() == 3);
    let last = rig.app.world().resource::<Library>().stages().last().unwrap().load().unwrap();
    assert_eq!((last.name.as_str(), std::fs::read_dir(stages).unwrap().count()), ("Gift", 1));
    rig.wait_for("1. Gift");
}

/// A run that has not moved, and that does not say where its stage was.
fn replay_of(stage: &Path) -> Replay {
    let stage = Stage::load(&Disk, stage).unwrap();
    let mut replay = Recorder::new(&stage).replay(&State::new(&stage));
    replay.header.stage_path.clear();
    replay
}

fn follow_link(rig: &mut Rig, paths: Vec<PathBuf>, stage_id: &str) {
    rig.app.world_mut().trigger(FilesArrived { paths, stage_id: Some(stage_id.into()) });
    rig.app.world_mut().flush();
}

#[test]
fn a_stage_is_picked_out_from_the_files_that_come_with_it() {
    let mut rig = Rig::new();
    let maker = tempfile::tempdir().unwrap();
    let files = ["mesh.glb", "kit.toml", "gift.toml"].map(|name| maker.path().join(name));
    std::fs::write(&files[1], include_bytes!("../../../tests/formats/kit-1.toml")).unwrap();
    std::fs::write(&files[2], starter("Gift")).unwrap();
    for file in files {
        drop_on(&mut rig, file);
    }
    rig.wait_for("Any key skips");
    assert!(rig.shows("Gift"));
    assert!(!rig.shows(
        "\"mesh.glb\" cannot be opened: its name must end in .toml, .tiltpack, .replay, .match, .report or .tiltsaves."
    ));
}

#[test]
fn a_replay_finds_its_stage_in_the_file_or_the_pack_that_comes_with_it() {
    let maker = tempfile::tempdir().unwrap();
    let [stage, pack, run] = ["gift.toml", "gift.tiltpack", "run.replay"].map(|name| maker.path().join(name));
    std::fs::write(&stage, starter("Gift")).unwrap();
    Pack::gather(std::slice::from_ref(&stage)).unwrap().0.write(&pack).unwrap();
    replay_of(&stage).write(&run).unwrap();
    for companion in [stage, pack] {
        let mut rig = Rig::new();
        drop_on(&mut rig, companion);
        drop_on(&mut rig, run.clone());
        rig.wait_for("Replay · Gift");
    }
}

#[test]
fn a_link_plays_a_locked_stage_and_leaves_it_locked() {
    let mut rig = Rig::new();
    let stages = rig.home.path().join("stages");
    std::fs::create_dir(&stages).unwrap();
    let names = ["a", "b", "c", "d", "e"];
    for name in names {
        let text = format!("format = 1\nname = '{name}'\nid = 'far/{name}'\nstart.position = [0, 0.5, 0]\n");
        let road = "[[object]]\nposition = [0, -0.5, 0]\nshape.box = [4, 1, 4]";
        std::fs::write(stages.join(format!("{name}.toml")), text + road).unwrap();
    }
    let listed = names.map(|name| format!("{name}.toml"));
    let course = format!("format = 1\ncourse = {{ name = 'Far', locked = true, stages = {listed:?} }}");
    std::fs::write(stages.join("course.toml"), course).unwrap();
    rig.app.world_mut().resource_mut::<Library>().add(StageSource::on_disk("Mine", stages));

    follow_link(&mut rig, Vec::new(), "far/z");
    rig.wait_for("The link's stage, \"far/z\", was not found.");
    follow_link(&mut rig, Vec::new(), "far/e");
    rig.wait_for("Any key skips");
    assert!(rig.shows("e"));
    rig.press(&[South, Start]);
    rig.choose("Stage select");
    rig.wait_for("1. a");
    rig.press(&[GamepadButton::DPadRight; 4]);
    rig.wait_for("Locked. Clear 2 more here.");
}

#[test]
fn a_link_may_name_a_stage_by_its_file() {
    let mut rig = Rig::new();
    let stages = rig.home.path().join("stages");
    std::fs::create_dir(&stages).unwrap();
    std::fs::write(stages.join("gift.toml"), starter("A Gift")).unwrap();
    rig.app.world_mut().resource_mut::<Library>().add(StageSource::on_disk("Mine", stages));
    follow_link(&mut rig, Vec::new(), "gift");
    rig.wait_for("Any key skips");
    assert!(rig.shows("A Gift"));
}

#[test]
fn a_link_to_a_pack_may_name_one_of_its_stages() {
    let mut rig = Rig::new();
    let stages = rig.home.path().join("stages");
    rig.app.world_mut().resource_mut::<Library>().add(StageSource::on_disk("Mine", stages));
    let pack = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/pack-1.tiltpack");
    follow_link(&mut rig, vec![pack], "formats/one");
    rig.wait_for("Any key skips");
    assert!(rig.shows("Format One"));
}

#[test]
fn a_downloaded_replay_is_the_run_itself() {
    let mut rig = Rig::new();
    let stage = rig.home.path().join("gift.toml");
    std::fs::write(&stage, starter("../A Gift")).unwrap();
    let replay = Arc::new(replay_of(&stage));
    rig.app.world_mut().trigger(DownloadReplay::Run(replay.clone()));
    rig.app.world().resource::<Storage>().flush();
    assert_eq!(std::fs::read(rig.home.path().join("exports/---a-gift-0ms.replay")).unwrap(), replay.to_bytes());
}
