//! A borderless window fills the screen. Exclusive full screen panics on Wayland.

use bevy::prelude::*;
use bevy::window::WindowMode;

pub fn is_handheld() -> bool {
    false
}

pub fn can_fill_screen() -> bool {
    true
}

pub fn fill_screen(window: &mut Window, is_wanted: bool) {
    let borderless = WindowMode::BorderlessFullscreen(MonitorSelection::Current);
    window.mode = if is_wanted { borderless } else { WindowMode::Windowed };
}
