//! A page cannot sleep, so it asks to be woken when the next frame is due.

use std::time::Duration;

use bevy::prelude::*;
use bevy::winit::{UpdateMode, WinitSettings};

use super::cap::FrameCap;
use crate::game::FrameSystems;

pub fn plugin(app: &mut App) {
    app.init_resource::<FrameCap>();
    app.add_systems(Last, apply.run_if(resource_changed::<FrameCap>).in_set(FrameSystems::End));
}

fn apply(cap: Res<FrameCap>, mut settings: ResMut<WinitSettings>) {
    settings.focused_mode = match cap.0 {
        None => UpdateMode::Continuous,
        Some(rate) => UpdateMode::Reactive {
            wait: Duration::from_secs(1) / rate,
            react_to_device_events: false,
            react_to_user_events: false,
            react_to_window_events: false,
        },
    };
}
