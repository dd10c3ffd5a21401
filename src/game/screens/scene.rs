//! Hands runs to the view: one [`View`] for each seat, kept from screen to screen.

use bevy::prelude::*;

use crate::game::overlay::FrameTimes;
use crate::game::run::Shot;
use crate::game::settings::Settings;
use crate::game::ui::SKY;
use crate::game::view::{Ghost, Quality, Seat, View};

/// Above every seat's camera.
const OVERLAY_ORDER: isize = 10;

#[derive(Resource, Default)]
pub struct Scene {
    views: Vec<Entity>,
    /// The menus' own camera, for when no one view fills the window.
    overlay: Option<Entity>,
}

pub fn draw(world: &mut World, seat: Seat, shot: Shot, ghosts: Vec<Ghost>) {
    let ball = if seat.count > 1 { Some(seat.index) } else { world.resource::<Settings>().ball };
    world.get_resource_mut::<FrameTimes>().into_iter().for_each(|mut times| times.stepping += shot.stepping);
    world.resource_scope(|world, mut scene: Mut<Scene>| {
        let spare = seat.count.min(scene.views.len());
        scene.views.drain(spare..).for_each(|view| _ = world.despawn(view));
        while scene.views.len() <= seat.index {
            scene.views.push(world.spawn(View::new(shot.stage.clone(), shot.eye)).id());
        }
        let Some(mut view) = world.get_mut::<View>(scene.views[seat.index]) else { return };
        view.state.clone_from(shot.state);
        (view.stage, view.fraction, view.eye, view.events) = (shot.stage.clone(), shot.share, shot.eye, shot.events);
        (view.ghosts, view.seat, view.ball) = (ghosts, seat, ball);
        view.restarted |= shot.jumped;
    });
}

pub fn keep_overlay(
    mut commands: Commands,
    mut scene: ResMut<Scene>,
    mut cameras: Query<(&mut Camera, &mut Msaa)>,
    quality: Res<Quality>,
) {
    if scene.views.len() == 1 {
        scene.overlay.take().into_iter().for_each(|overlay| commands.entity(overlay).despawn());
        return;
    }
    let camera = Camera { order: OVERLAY_ORDER, clear_color: ClearColorConfig::None, ..default() };
    let spawn = || commands.spawn((Camera2d, camera, IsDefaultUiCamera)).id();
    if let Ok((mut camera, mut samples)) = cameras.get_mut(*scene.overlay.get_or_insert_with(spawn)) {
        camera.clear_color = if scene.views.is_empty() { SKY.into() } else { ClearColorConfig::None };
        samples.set_if_neq(if *quality == Quality::Low { Msaa::Off } else { Msaa::Sample4 });
    }
}
