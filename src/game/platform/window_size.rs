//! Sizes the window in pixels. Bevy opens it in points, which a screen's scale multiplies.

use bevy::diagnostic::FrameCount;
use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bevy::winit::WINIT_WINDOWS;
use winit::dpi::{PhysicalPosition, PhysicalSize};

use crate::game::FrameSystems;

/// The most of its monitor's width or height that the usual window takes. The rest is for its frame and a task bar.
const LARGEST_FRACTION: f64 = 0.8;
/// Wayland tells a window its scale only once it has been drawn.
const SETTLING_FRAMES: u32 = 30;

#[derive(Resource, Clone, Copy)]
pub enum WantedSize {
    Pixels(UVec2),
    /// It grows with the screen's scale, as far as the monitor has room.
    Points(UVec2),
}

impl WantedSize {
    fn in_pixels(self, scale: f64, monitor: Option<UVec2>) -> UVec2 {
        match self {
            Self::Pixels(size) => size,
            Self::Points(size) => {
                let size = size.as_dvec2();
                // A virtual display may report a monitor with no size.
                let monitor = monitor.filter(|monitor| monitor.min_element() > 0);
                let room =
                    monitor.map_or(scale, |monitor| (monitor.as_dvec2() * LARGEST_FRACTION / size).min_element());
                (size * scale.min(room)).round().as_uvec2()
            }
        }
    }
}

pub fn plugin(app: &mut App) {
    let is_settling = |frames: Res<FrameCount>| frames.0 < SETTLING_FRAMES;
    app.add_systems(First, fit_window.run_if(is_settling).in_set(FrameSystems::Begin));
}

/// It goes straight to winit, since Bevy would turn full screen on before it changed the size.
fn fit_window(
    window: Single<(Entity, &mut Window), With<PrimaryWindow>>,
    wanted: Res<WantedSize>,
    mut fitted_scale: Local<Option<f64>>,
    _main_thread: NonSendMarker,
) {
    let (entity, mut window) = window.into_inner();
    WINIT_WINDOWS.with_borrow(|windows| {
        let Some(native) = windows.get_window(entity) else { return };
        let scale = native.scale_factor();
        if fitted_scale.replace(scale) == Some(scale) || native.fullscreen().is_some() {
            return;
        }
        if let Some(size) = resize(native, *wanted) {
            window.resolution.set_physical_resolution(size.width, size.height);
        }
    });
}

/// Gives the new size if the system changed it at once, in which case no event tells Bevy.
fn resize(window: &winit::window::Window, wanted: WantedSize) -> Option<PhysicalSize<u32>> {
    let monitor = window.current_monitor().or_else(|| window.available_monitors().next());
    let size = wanted.in_pixels(window.scale_factor(), monitor.as_ref().map(|monitor| vector(monitor.size())));
    if size == vector(window.inner_size()) {
        return None;
    }
    // The system chose a place for the size that the window had.
    if let Some(monitor) = monitor {
        let margin = (vector(monitor.size()).saturating_sub(size) / 2).as_ivec2();
        let corner = monitor.position();
        window.set_outer_position(PhysicalPosition::new(corner.x + margin.x, corner.y + margin.y));
    }
    window.request_inner_size(PhysicalSize::new(size.x, size.y))
}

fn vector(size: PhysicalSize<u32>) -> UVec2 {
    UVec2::new(size.width, size.height)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_window_grows_with_the_scale_as_far_as_its_monitor_has_room() {
        for (monitor, scale, size) in [
            ([1920, 1080], 1.0, [1280, 720]),
            ([1920, 1080], 1.5, [1536, 864]),
            ([3840, 2160], 2.0, [2560, 1440]),
            ([1366, 768], 1.0, [1092, 614]),
            ([1080, 1920], 1.25, [864, 486]),
            ([0, 0], 1.5, [1920, 1080]),
        ] {
            let usual = WantedSize::Points(UVec2::new(1280, 720));
            assert_eq!(usual.in_pixels(scale, Some(monitor.into())).to_array(), size, "{monitor:?} at {scale}");
        }
    }

    #[test]
    fn a_size_that_was_asked_for_is_in_pixels_at_any_scale() {
        let asked = UVec2::new(1920, 1080);
        for scale in [1.0, 1.5, 2.0] {
            assert_eq!(WantedSize::Pixels(asked).in_pixels(scale, Some(asked)), asked);
        }
    }
}
