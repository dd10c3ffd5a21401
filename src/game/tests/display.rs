use bevy::prelude::GamepadButton::{DPadDown, DPadRight, RightTrigger, South};
use bevy::prelude::*;
use bevy::window::{PresentMode, PrimaryWindow};
use tiltway::save::Store;

use super::rig::Rig;
use crate::game::platform::FrameCap;
use crate::game::settings::{MinimapZoom, Settings};

fn with_settings(text: &str) -> Rig {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(Store::<Settings>::new(home.path()).path(), text).unwrap();
    let mut rig = Rig::unstarted(home);
    rig.app.world_mut().spawn((Window::default(), PrimaryWindow));
    rig.plug(0, true);
    rig
}

fn open_display_tab(rig: &mut Rig) {
    rig.choose("Settings");
    rig.press(&[RightTrigger; 3]);
    rig.wait_for("Vsync");
}

fn in_effect(rig: &mut Rig) -> (PresentMode, Option<u32>) {
    let world = rig.app.world_mut();
    (world.query::<&Window>().single(world).unwrap().present_mode, world.resource::<FrameCap>().0)
}

#[test]
fn old_settings_have_vsync_and_no_cap_until_the_player_changes_them() {
    let mut rig = with_settings(include_str!("../../../tests/formats/settings-1.json"));
    assert_eq!(in_effect(&mut rig), (PresentMode::AutoVsync, None));
    open_display_tab(&mut rig);
    rig.press(&[DPadDown, DPadDown, South, DPadDown, DPadRight, DPadRight]);
    assert_eq!(in_effect(&mut rig), (PresentMode::AutoNoVsync, Some(60)));
    rig.quit();
    let saved = Store::<Settings>::new(rig.home.path()).open().document;
    assert_eq!((saved.vsync, saved.frame_cap, saved.minimap), (false, Some(60), MinimapZoom::Near));
    assert_eq!(saved.music_volume, 0.5);
}

#[test]
fn a_cap_that_was_typed_into_the_file_is_kept_or_brought_into_range() {
    for (typed, cap) in [(141, Some(141)), (1, Some(10)), (0, None)] {
        let mut rig = with_settings(&format!(r#"{{"format": 1, "frame_cap": {typed}}}"#));
        open_display_tab(&mut rig);
        assert_eq!(in_effect(&mut rig), (PresentMode::AutoVsync, cap));
    }
}
