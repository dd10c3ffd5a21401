//! When the screen is kept on: while a run or a replay goes forward or a pad is in use, and for a while after.

use bevy::prelude::*;

use super::modes::replay_viewer::ReplayViewer;
use crate::game::input::{Active, Controls, Device, InputContext};
use crate::game::platform::{FrameClock, KeepAwake};

/// A system that has seen no key for an hour may turn the screen off the moment that it is let.
const LINGERING_SECONDS: f64 = 180.0;

pub(super) fn keep_screen_awake(
    controls: Res<Controls>,
    viewers: Query<&ReplayViewer, With<Active>>,
    clock: FrameClock,
    mut keep_awake: ResMut<KeepAwake>,
    mut seconds_left: Local<f64>,
) {
    let is_rolling = controls.context == InputContext::Rolling;
    let is_watching = viewers.iter().any(|viewer| viewer.is_playing && !viewer.playhead.is_over());
    let has_used_pad = controls.touched && matches!(controls.latest, Device::Pad(_));
    if controls.is_in_background {
        *seconds_left = 0.0;
    } else if is_rolling || is_watching || has_used_pad {
        *seconds_left = LINGERING_SECONDS;
    } else {
        *seconds_left -= clock.seconds();
    }
    keep_awake.set_if_neq(KeepAwake(*seconds_left > 0.0));
}
