//! Fits the menus to the window, and hides the pointer in a run.

use bevy::prelude::*;
use bevy::window::{CursorOptions, PrimaryWindow};

use crate::game::input::{Controls, Device, InputContext};
use crate::game::settings::{Settings, TextSize};

const SMALLEST_CANVAS: Vec2 = Vec2::new(640.0, 360.0);
/// Each scale has glyph atlases of its own, so dragging the window's edge must not make a scale for every pixel.
const SCALE_STEPS: f32 = 8.0;

pub(super) fn fit_to_window(
    window: Single<&Window, With<PrimaryWindow>>,
    settings: Res<Settings>,
    mut scale: ResMut<UiScale>,
) {
    let fraction = match settings.text_size {
        TextSize::Small => 0.75,
        TextSize::Normal => 0.875,
        TextSize::Large => 1.0,
    };
    let largest = (window.size() / SMALLEST_CANVAS).min_element();
    let fitted = (largest * SCALE_STEPS).floor().max(1.0) / SCALE_STEPS * fraction;
    if scale.0 != fitted {
        scale.0 = fitted;
    }
}

pub(super) fn hide_idle_pointer(mut cursor: Single<&mut CursorOptions, With<PrimaryWindow>>, controls: Res<Controls>) {
    let is_wanted = controls.latest == Device::Mouse || controls.context != InputContext::Rolling;
    if cursor.visible != is_wanted {
        cursor.visible = is_wanted;
    }
}
