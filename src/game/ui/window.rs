//! Fits the menus to the window, and hides the pointer in a run.

use bevy::prelude::*;
use bevy::window::{CursorOptions, PrimaryWindow};

use super::layout::Layout;
use crate::game::input::{Controls, Device};
use crate::game::platform::phone::Handset;
use crate::game::settings::{Settings, TextSize};

pub(super) fn fit_to_window(
    window: Single<&Window, With<PrimaryWindow>>,
    settings: Res<Settings>,
    handset: Res<Handset>,
    controls: Res<Controls>,
    mut layout: ResMut<Layout>,
    mut scale: ResMut<UiScale>,
) {
    let fraction = match settings.text_size {
        TextSize::Small => 0.75,
        TextSize::Normal => 0.875,
        TextSize::Large => 1.0,
    };
    let is_touched = handset.is_handheld || controls.latest == Device::Touch;
    *layout = Layout::new(window.size(), handset.insets, fraction, is_touched);
    layout.is_handheld = handset.is_handheld;
    if scale.0 != layout.scale {
        scale.0 = layout.scale;
    }
}

pub(super) fn hide_idle_pointer(mut cursor: Single<&mut CursorOptions, With<PrimaryWindow>>, controls: Res<Controls>) {
    let is_wanted = controls.latest == Device::Mouse || !controls.context.is_rolling();
    if cursor.visible != is_wanted {
        cursor.visible = is_wanted;
    }
}
