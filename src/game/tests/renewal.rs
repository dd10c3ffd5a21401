use tiltway::math::DVec2;
use tiltway::replay::{Marks, Replay};
use tiltway::save::{Edition, Record, Records, Store};
use tiltway::sim::Input;

use super::rig::Rig;
use crate::game::library::Library;
use crate::game::saves::Saves;

#[test]
fn a_record_of_older_physics_stays_current_if_its_replay_holds() {
    let entries: Vec<_> = Rig::new().app.world().resource::<Library>().stages().cloned().collect();
    let home = tempfile::tempdir().unwrap();
    let mut records = Records::default();
    // The second stage's replay claims a time that its inputs do not give.
    for (entry, error) in entries.iter().zip([0.0, 0.01]) {
        let stage = entry.load().unwrap();
        let mut replay = Replay::of_inputs(&stage, std::iter::repeat(Input::new(DVec2::Y, 0.0)), Marks::default());
        replay.header.physics = 1;
        replay.header.time -= error;
        let name = format!("{}.replay", entry.name);
        replay.write(&home.path().join("replays").join(&name)).unwrap();
        let edition = Edition { fingerprint: stage.fingerprint(), physics: 1 };
        let mut record = Record::new(edition, false, replay.header.time, 0);
        record.replay = Some(name);
        records.offer(&entry.key, record);
    }
    Store::<Records>::new(home.path()).save(&records).unwrap();

    let mut rig = Rig::unstarted(home);
    let count = |rig: &Rig, index: usize| rig.app.world().resource::<Saves>().records().all(&entries[index].key).len();
    rig.wait_until("the first record was renewed", |rig| count(rig, 0) == 2);
    assert_eq!(count(&rig, 1), 1);
    let edition = entries[0].facts().unwrap().edition;
    assert!(rig.saved_records().best(&entries[0].key, edition, false).is_some());
}
