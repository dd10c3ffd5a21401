use bevy::prelude::*;
use tiltway::pack::Pack;
use tiltway::stage::edit::starter;

use super::rig::Rig;
use crate::game::library::{Library, Source};

#[test]
fn a_dropped_pack_joins_the_library_and_a_cut_one_does_not() {
    let (mut rig, maker) = (Rig::new(), tempfile::tempdir().unwrap());
    let stages = rig.home.path().join("stages");
    rig.app.world_mut().resource_mut::<Library>().add(Source::on_disk("Mine", stages.clone()));
    let [stage, whole, cut] = ["gift.toml", "gift.TILTPACK", "cut.tiltpack"].map(|name| maker.path().join(name));
    std::fs::write(&stage, starter("Gift")).unwrap();
    Pack::gather(&[stage]).unwrap().0.write(&whole).unwrap();
    std::fs::write(&cut, &std::fs::read(&whole).unwrap()[..300]).unwrap();
    for path_buf in [cut, whole] {
        rig.app.world_mut().write_message(FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf });
    }
    rig.wait_for("That pack was refused: it is cut short, or is not a pack.");
    let last = rig.app.world().resource::<Library>().stages().last().unwrap().load().unwrap();
    assert_eq!((last.name.as_str(), std::fs::read_dir(stages).unwrap().count()), ("Gift", 1));
}
