//! Screens own their entities, and are found again as they were left.

use bevy::prelude::GamepadButton::{DPadDown, DPadUp, East, South, Start};
use bevy::prelude::*;

use super::rig::Rig;
use crate::game::platform::Storage;
use crate::game::play::{Run, Session};
use crate::game::screens::{Screen, Title};

impl Rig {
    pub(super) fn screen(&self) -> Screen {
        *self.app.world().resource::<State<Screen>>().get()
    }

    fn count<T: Component>(&mut self) -> usize {
        self.app.world_mut().query::<&T>().iter(self.app.world()).count()
    }
}

#[test]
fn leaving_a_screen_leaves_none_of_its_entities() {
    let mut rig = Rig::new();
    let nodes_of_the_title = rig.count::<Node>();
    rig.enter_first_stage();
    assert_eq!((rig.screen(), rig.count::<Session>(), rig.count::<Run>()), (Screen::TimeTrial, 1, 1));
    rig.press(&[Start, DPadUp, South]);
    assert_eq!((rig.screen(), rig.count::<Session>(), rig.count::<Run>()), (Screen::StageSelect, 0, 0));
    rig.press(&[East]);
    assert_eq!((rig.screen(), rig.count::<Node>()), (Screen::Title, nodes_of_the_title));
}

#[test]
fn a_covered_screen_keeps_its_focus() {
    let mut rig = Rig::new();
    rig.choose("Settings");
    assert_eq!(rig.screen(), Screen::Settings);
    rig.press(&[East]);
    assert_eq!(rig.screen(), Screen::Title);
    rig.press(&[South]);
    assert_eq!(rig.screen(), Screen::Settings);
}

#[test]
fn a_screen_may_cover_another_of_its_kind() {
    let mut rig = Rig::new();
    let nodes_of_the_title = rig.count::<Node>();
    rig.open(Title);
    rig.frames(2);
    assert_eq!((rig.count::<Title>(), rig.count::<Node>()), (2, nodes_of_the_title));
    rig.choose("Quit");
    assert_eq!((rig.count::<Title>(), rig.app.should_exit()), (1, None));
    assert!(rig.shows("Quit"));
}

#[test]
fn a_replay_is_listed_and_can_be_watched() {
    let mut rig = Rig::new();
    rig.enter_first_stage();
    rig.push(0, Vec2::Y);
    rig.wait_for("New record!");
    rig.push(0, Vec2::ZERO);
    rig.app.world().resource::<Storage>().flush();
    rig.press(&[East, East]);
    rig.choose("Replays");
    rig.wait_for("Goal!");
    assert_eq!(rig.screen(), Screen::Replays);
    rig.press(&[DPadDown, South]);
    rig.wait_for("Replay · First");
}
