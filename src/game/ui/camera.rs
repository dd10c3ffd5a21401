//! The menus' own camera, for when no one view fills the window.

use bevy::camera::Hdr;
use bevy::prelude::*;

use crate::game::palette::SKY;
use crate::game::settings::Quality;
use crate::game::view::View;

/// After every seat's camera.
const ORDER: isize = 10;

#[derive(Component)]
pub(super) struct MenuCamera;

/// A lone view draws the menus itself, which saves a pass.
pub(super) fn keep_menu_camera(
    mut commands: Commands,
    views: Query<(), With<View>>,
    mut existing: Query<(Entity, &mut Camera, &mut Msaa, Has<Hdr>), With<MenuCamera>>,
    quality: Res<Quality>,
) {
    let is_needed = views.iter().count() != 1;
    let clear_color = if views.is_empty() { SKY.into() } else { ClearColorConfig::None };
    let samples = if *quality == Quality::Low { Msaa::Off } else { Msaa::Sample4 };
    // It draws over the views only if it shares their texture, and so their samples and their format.
    let needs_hdr = *quality != Quality::Low;
    match existing.single_mut().ok() {
        Some((entity, ..)) if !is_needed => commands.entity(entity).despawn(),
        Some((entity, mut camera, mut msaa, is_hdr)) => {
            if is_hdr && !needs_hdr {
                commands.entity(entity).remove::<Hdr>();
            }
            commands.entity(entity).insert_if(Hdr, || needs_hdr && !is_hdr);
            camera.clear_color = clear_color;
            msaa.set_if_neq(samples);
        }
        None if is_needed => {
            let camera = Camera { order: ORDER, clear_color, ..default() };
            commands.spawn((MenuCamera, Camera2d, camera, samples, IsDefaultUiCamera)).insert_if(Hdr, || needs_hdr);
        }
        None => {}
    }
}
