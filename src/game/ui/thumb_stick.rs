//! Draws the stick that is under the player's thumb.

use bevy::prelude::*;

use super::canvas::Canvas;
use super::element::{Element, layer, row};
use super::layout::Layout;
use crate::game::input::{Controls, StickRole, THUMB_REACH, Touchscreen};
use crate::game::palette::{INK, SUN, WHITE};

/// In logical pixels.
const KNOB_RADIUS: f32 = 26.0;

#[derive(Component)]
#[require(Canvas, GlobalZIndex(1))]
pub(super) struct StickCanvas;

pub(super) fn show_stick(
    mut canvas: Single<&mut Canvas, With<StickCanvas>>,
    touchscreen: Res<Touchscreen>,
    controls: Res<Controls>,
    layout: Res<Layout>,
) {
    let mut shown = layer();
    if controls.context.is_rolling()
        && let Some(stick) = touchscreen.stick(StickRole::Main)
    {
        let base = disc(stick.base / layout.scale, THUMB_REACH / layout.scale);
        let knob = disc(stick.tip / layout.scale, KNOB_RADIUS / layout.scale);
        shown = shown.with(base.fill(INK.with_alpha(0.2)).edge(WHITE.with_alpha(0.7), 2.0, 0.0));
        shown = shown.with(knob.fill(SUN.with_alpha(0.85)).edge(INK, 2.0, 0.0));
    }
    canvas.show(shown);
}

fn disc(centre: Vec2, radius: f32) -> Element {
    row().size(2.0 * radius, 2.0 * radius).round(radius).at(-radius, -radius).shifted(centre.x, centre.y)
}
