use std::path::PathBuf;

use bevy::prelude::*;
use tiltway::pack::Pack;
use tiltway::stage::edit::starter;

use super::rig::Rig;
use crate::game::library::{Library, StageSource};

fn drop_on(rig: &mut Rig, path_buf: PathBuf) {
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
    rig.wait_for("\"cat.png\" is not a stage, a pack, a replay or a report.");
    drop_on(&mut rig, broken);
    rig.wait_for("broken.toml cannot be opened");
    drop_on(&mut rig, stage);
    rig.wait_for("Gift");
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
}
