//! When the screen is kept on: while a run or a replay goes forward or a pad is in use, and for a while after.

use bevy::prelude::*;

use super::transport::Transport;
use crate::game::input::{Active, Controls};
use crate::game::platform::{FrameClock, KeepAwake};

/// A system that has seen no key for an hour may turn the screen off the moment that it is let.
const LINGERING_SECONDS: f64 = 180.0;

pub(super) fn keep_screen_awake(
    controls: Res<Controls>,
    transports: Query<&Transport, With<Active>>,
    clock: FrameClock,
    mut keep_awake: ResMut<KeepAwake>,
    mut seconds_left: Local<f64>,
) {
    let is_rolling = controls.context.is_rolling();
    let is_watching = transports.iter().any(|transport| transport.is_playing);
    let has_used_pad = controls.touched && controls.latest.is_pad();
    if controls.is_in_background {
        *seconds_left = 0.0;
    } else if is_rolling || is_watching || has_used_pad {
        *seconds_left = LINGERING_SECONDS;
    } else {
        *seconds_left -= clock.seconds();
    }
    keep_awake.set_if_neq(KeepAwake(*seconds_left > 0.0));
}
