//! The camera: its place, its part of the window, and the drawn tilt.

use bevy::camera::{ScalingMode, Viewport};
use bevy::prelude::*;
use tiltway::camera::drawn_tilt;

use super::component::View;
use super::picture::Picture;
use super::rush::Rush;
use crate::game::palette::SKY;
use crate::game::play::Seat;
use crate::game::settings::{Comfort, Quality};

/// Pixels left dark between the seats of a split screen.
const GUTTER: u32 = 1;
/// Beyond the scenery of the largest stage.
const FAR: f32 = 1e7;
/// How deep a picture with no perspective is, in its own heights. Its depth is linear, so [`FAR`] would be too coarse.
const ORTHOGRAPHIC_DEPTH: f32 = 100.0;
/// The most degrees to which an upright window widens the view.
const WIDEST_UPRIGHT: f32 = 115.0;

/// In degrees. The `chosen` angle is that of the window's shorter side, so an upright phone sees as far to each side.
pub fn vertical_field_of_view(chosen: f32, window: Vec2) -> f32 {
    if window.x >= window.y {
        return chosen;
    }
    let half_height = (chosen / 2.0).to_radians().tan() * window.y / window.x;
    (2.0 * half_height.atan().to_degrees()).min(WIDEST_UPRIGHT).max(chosen)
}

/// Turns the sky about the ball, as the camera is turned.
pub fn tilt(view: &View, comfort: &Comfort) -> Transform {
    let ball = view.state.position_at(view.fraction).as_vec3();
    let rotation = drawn_tilt(&view.state, comfort.drawn_tilt.into()).as_quat();
    Transform { translation: ball - rotation * ball, rotation, scale: Vec3::ONE }
}

pub fn aim_cameras(mut pictures: Query<(&Picture, &mut Transform)>, comfort: Res<Comfort>) {
    for (Picture { view, .. }, mut transform) in &mut pictures {
        let eye = view.eye.tilted(&view.state, view.fraction, comfort.drawn_tilt.into());
        *transform = Transform::from_translation(eye.position.as_vec3()).with_rotation(eye.rotation.as_quat());
    }
}

/// Sets what a camera needs even before it has a picture.
pub fn configure_cameras(
    mut views: Query<(&View, &mut Camera, &mut Projection, &mut Msaa, Option<&Rush>)>,
    comfort: Res<Comfort>,
    quality: Res<Quality>,
) {
    for (view, mut camera, mut projection, mut msaa, rush) in &mut views {
        msaa.set_if_neq(if *quality == Quality::Low { Msaa::Off } else { Msaa::Sample4 });
        camera.order = view.seat.index as isize;
        camera.clear_color = clear_colour(view.seat);
        camera.viewport = camera.physical_target_size().and_then(|size| viewport(view.seat, size));
        if view.seat.index > 0 {
            // A new camera learns the window's size only after its first frame, in which it would cover every seat.
            camera.is_active = camera.physical_target_size().is_some();
        }
        let window = camera.physical_target_size().unwrap_or_default().as_vec2();
        let at_rest = vertical_field_of_view(comfort.field_of_view, window);
        let fov = (at_rest + rush.map_or(0.0, Rush::widening)).clamp(20.0, 140.0).to_radians();
        if let Some(height) = view.orthographic_height {
            let scaling_mode = ScalingMode::FixedVertical { viewport_height: height };
            let far = height * ORTHOGRAPHIC_DEPTH;
            if !matches!(&*projection, Projection::Orthographic(lens) if lens.far == far) {
                *projection =
                    OrthographicProjection { scaling_mode, far, ..OrthographicProjection::default_3d() }.into();
            }
        } else if !matches!(&*projection, Projection::Perspective(lens) if lens.fov == fov && lens.far == FAR) {
            *projection = PerspectiveProjection { fov, far: FAR, ..default() }.into();
        }
    }
}

fn clear_colour(seat: Seat) -> ClearColorConfig {
    match seat {
        // It shows until the sky's shader has been compiled.
        Seat { count: 1, .. } => SKY.into(),
        // The first seat clears the whole window, and so colours the gutters.
        Seat { index: 0, .. } => Color::BLACK.into(),
        _ => ClearColorConfig::None,
    }
}

fn viewport(seat: Seat, window: UVec2) -> Option<Viewport> {
    let area = seat.area();
    let size = window.as_vec2();
    let gutter =
        |edge: Vec2, outer: f32| UVec2::select(edge.cmpeq(Vec2::splat(outer)), UVec2::ZERO, UVec2::splat(GUTTER));
    let start = (area.min * size).as_uvec2() + gutter(area.min, 0.0);
    let end = (area.max * size).as_uvec2().saturating_sub(gutter(area.max, 1.0));
    (seat.count > 1 && start.cmplt(end).all()).then(|| Viewport {
        physical_position: start,
        physical_size: end - start,
        ..default()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_upright_window_sees_the_chosen_angle_from_side_to_side() {
        assert_eq!(vertical_field_of_view(60.0, Vec2::new(844.0, 390.0)), 60.0);
        assert!((vertical_field_of_view(60.0, Vec2::new(390.0, 844.0)) - 102.66).abs() < 0.01);
        assert_eq!(vertical_field_of_view(100.0, Vec2::new(390.0, 844.0)), WIDEST_UPRIGHT);
    }

    #[test]
    fn a_lone_view_is_the_colour_of_the_sky_before_anything_is_drawn() {
        let colour = |index, count| match clear_colour(Seat { index, count }) {
            ClearColorConfig::Custom(colour) => Some(colour),
            _ => None,
        };
        assert_eq!(colour(0, 1), Some(SKY));
        assert_eq!(colour(0, 2), Some(Color::BLACK));
        assert_eq!(colour(1, 2), None);
    }

    #[test]
    fn seats_stay_in_the_window_and_apart() {
        let window = UVec2::new(641, 361);
        for count in 2..=4 {
            let area = |index| {
                let viewport = viewport(Seat { index, count }, window).unwrap();
                URect::from_corners(viewport.physical_position, viewport.physical_position + viewport.physical_size)
            };
            for index in 0..count {
                assert!(area(index).max.cmple(window).all());
                assert!((0..index).all(|other| area(other).intersect(area(index)).is_empty()));
            }
        }
    }
}
