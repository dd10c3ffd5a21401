use bevy::prelude::GamepadButton::{DPadRight, DPadUp, LeftTrigger, RightTrigger};

use super::rig::Rig;

fn with_replay_files(names: impl IntoIterator<Item = String>) -> Rig {
    let mut rig = Rig::new();
    let folder = rig.home.path().join("replays");
    std::fs::create_dir(&folder).unwrap();
    for name in names {
        std::fs::write(folder.join(name), "").unwrap();
    }
    rig.choose("Replays");
    rig
}

#[test]
fn a_replay_is_dated_by_its_name_or_else_by_its_file() {
    let mut rig = with_replay_files(["1700000000000000-first.replay".into(), "2-from-a-friend.replay".into()]);
    rig.wait_for("14 Nov 2023");
    assert!(rig.shows("Just now"));
}

#[test]
fn the_page_keys_turn_only_the_tabs_and_the_page_has_its_own_arrows() {
    let mut rig = with_replay_files((0..13).map(|number| format!("{number}.replay")));
    rig.wait_for("Page 1 of 3");
    rig.press(&[RightTrigger]);
    assert!(!rig.shows("Page 1 of 3") && !rig.shows("Page 2 of 3"));
    rig.press(&[LeftTrigger]);
    assert!(rig.shows("Page 1 of 3"));
    rig.press(&[DPadUp, DPadRight]);
    assert!(rig.shows("Page 2 of 3"));
}
