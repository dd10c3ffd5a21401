//! Turns off the filters between a pad and the game, so that the player's dead zone is the only one.
//!
//! Bevy already starts gilrs with no filters, and leafwing's sticks have none unless they are given some.

use bevy::input::gamepad::{AxisSettings, ButtonAxisSettings, ButtonSettings, GamepadSettings};
use bevy::prelude::*;

/// The fraction of its travel at which a trigger acts. A finger that only rests on it must not make a run practice.
const TRIGGER_PRESS: f32 = 0.15;
/// It lets go further back, so that a trembling finger is one press.
const TRIGGER_RELEASE: f32 = 0.1;

/// By default Bevy drops a stick's changes of under 1%, and all within 5% of each axis. A trigger needs 75%.
pub(super) fn remove_bevy_filters(plugged: On<Add, Gamepad>, mut pads: Query<&mut GamepadSettings>) -> Result {
    let mut settings = pads.get_mut(plugged.entity)?;
    settings.default_axis_settings = AxisSettings::new(-1.0, 0.0, 0.0, 1.0, 0.0)?;
    settings.default_button_axis_settings = ButtonAxisSettings { low: 0.0, high: 1.0, threshold: 0.0 };
    settings.default_button_settings = ButtonSettings::new(TRIGGER_PRESS, TRIGGER_RELEASE)?;
    Ok(())
}
