//! Gives the window the program's icon on Windows, which does not do that by itself.

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use bevy::window::RawHandleWrapper;
use bevy::winit::WINIT_WINDOWS;
use winit::platform::windows::{IconExtWindows, WindowExtWindows};
use winit::window::Icon;

use crate::game::FrameSystems;

/// The number under which `build.rs` embeds the icon.
const RESOURCE: u16 = 1;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, set_icon.in_set(FrameSystems::Receive));
}

fn set_icon(opened: Query<Entity, Added<RawHandleWrapper>>, _main_thread: NonSendMarker) {
    for entity in &opened {
        let icon = Icon::from_resource(RESOURCE, None).ok();
        WINIT_WINDOWS.with_borrow(|windows| {
            if let Some(window) = windows.get_window(entity) {
                window.set_window_icon(icon.clone());
                window.set_taskbar_icon(icon);
            }
        });
    }
}
