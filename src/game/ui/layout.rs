//! The room that a screen has, and whether it is for fingers.

use bevy::prelude::*;

use crate::game::platform::phone::Insets;

/// The least width and height of anything that a finger presses.
pub const FINGER: f32 = 44.0;

const SMALLEST_CANVAS: Vec2 = Vec2::new(640.0, 360.0);
const SMALLEST_NARROW_CANVAS: Vec2 = Vec2::new(360.0, 640.0);
/// Each scale has glyph atlases of its own, so dragging the window's edge must not make a scale for every pixel.
const SCALE_STEPS: f32 = 8.0;

/// Its lengths are in the menus' units.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    /// Logical pixels to a unit.
    pub scale: f32,
    pub window: Vec2,
    /// The part of the window that no notch covers.
    pub safe_area: Rect,
    /// Whether widgets are large. What is then too tall scrolls.
    pub is_for_fingers: bool,
    /// Whether the window is upright, and may be only 360 wide. A narrow layout is always for fingers.
    pub is_narrow: bool,
    pub is_handheld: bool,
}

impl Default for Layout {
    fn default() -> Self {
        Self::new(SMALLEST_CANVAS, Insets::default(), 1.0, false)
    }
}

impl Layout {
    /// `window` and `insets` are in logical pixels. `text_size` is the fraction of the largest scale that fits.
    pub(super) fn new(window: Vec2, insets: Insets, text_size: f32, is_touched: bool) -> Self {
        let is_narrow = window.x < window.y;
        let is_for_fingers = is_touched || is_narrow;
        let room = (window - insets.top_left - insets.bottom_right).max(Vec2::ONE);
        let fits = room / if is_narrow { SMALLEST_NARROW_CANVAS } else { SMALLEST_CANVAS };
        let stepped = |scale: f32| (scale * SCALE_STEPS).floor().max(1.0) / SCALE_STEPS;
        let mut scale = stepped(fits.min_element()) * text_size;
        if is_for_fingers {
            // A finger is no smaller on a small screen, so only the width may shrink a widget.
            scale = scale.max(stepped(fits.x.min(1.0)));
        }
        let safe_area = Rect::from_corners(insets.top_left / scale, (insets.top_left + room) / scale);
        Self { scale, window: window / scale, safe_area, is_for_fingers, is_narrow, is_handheld: false }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_layout_for_fingers_keeps_its_size_in_a_low_window() {
        let scale = |width, height, is_touched| {
            Layout::new(Vec2::new(width, height), Insets::default(), 0.875, is_touched).scale
        };
        assert_eq!([scale(1280.0, 720.0, false), scale(1280.0, 720.0, true)], [1.75; 2]);
        assert_eq!([scale(844.0, 280.0, false), scale(844.0, 280.0, true)], [0.75 * 0.875, 1.0]);
        assert_eq!([scale(390.0, 560.0, false), scale(320.0, 560.0, false)], [1.0, 0.875]);
    }
}
