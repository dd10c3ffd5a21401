//! Draws what hangs in the air round the ball: its dust, the signs of its speed, and those of a match.

use bevy::prelude::*;

use super::breeze::paint_breeze;
use super::cache::StageAssets;
use super::dashes::{Dashes, paint_gauge};
use super::dust::{Dust, DustBudget};
use super::flashes::Flashes;
use super::picture::Picture;
use super::rush::Rush;
use super::spawner::{DrawTarget, MeshSpawner, Placements};
use super::wisps::{WispMesh, Wisps};
use crate::game::settings::{Comfort, Quality};

#[derive(Component)]
#[require(Rush)]
pub struct Air {
    mesh: WispMesh,
    dust: Dust,
    dashes: Dashes,
    flashes: Flashes,
}

impl Air {
    pub fn spawn(spawner: &mut MeshSpawner, target: &mut DrawTarget, assets: &StageAssets) -> Self {
        Self {
            mesh: WispMesh::spawn(spawner, target),
            dust: Dust::new(assets.floor_colours.clone()),
            dashes: default(),
            flashes: default(),
        }
    }

    /// Reduced motion keeps what a player must know: the wind, each ball's charge, and where coins appear.
    fn paint_match(&mut self, wisps: &mut Wisps, picture: &Picture, eye: &Transform, comfort: &Comfort, streaks: u32) {
        let Picture { view, elapsed } = picture;
        let Some(party) = &view.party else { return };
        let own = party.own_ball();
        let time = view.run_time() as f32;
        paint_breeze(wisps, own.position.as_vec3(), party.wind.as_vec3(), time, 2 * streaks);
        if !comfort.reduced_motion {
            self.dashes.follow(view, party, *elapsed);
            self.dashes.paint_streaks(wisps, party);
        }
        for ball in party.balls.iter().filter(|ball| ball.is_in_play) {
            paint_gauge(wisps, ball, eye, if comfort.reduced_motion { 0.0 } else { time });
        }
        if view.restarted {
            self.flashes.clear();
        }
        self.flashes.fade(*elapsed);
        self.flashes.light(&party.events, comfort.reduced_motion);
        self.flashes.paint(wisps, eye, -own.down.as_vec3());
    }
}

pub fn draw_air(
    mut pictures: Query<(&Picture, &Transform, &Rush, &mut Air)>,
    mut spawner: MeshSpawner,
    mut placements: Placements,
    comfort: Res<Comfort>,
    quality: Res<Quality>,
) {
    // A software renderer pays for every pixel that is blended.
    let (budget, streaks) = match *quality {
        Quality::Low => (DustBudget { puffs_a_landing: 6, skid_rate: 0.0 }, 28),
        Quality::Medium => (DustBudget { puffs_a_landing: 10, skid_rate: 16.0 }, 44),
        Quality::High => (DustBudget { puffs_a_landing: 14, skid_rate: 26.0 }, 60),
    };
    for (picture, eye, rush, mut air) in &mut pictures {
        let Picture { view, elapsed } = picture;
        if view.restarted {
            air.dust.clear();
        }
        air.dust.drift(*elapsed);
        if view.shows_ball && !comfort.reduced_motion {
            air.dust.raise(view, *elapsed, budget);
        }
        let mut wisps = Wisps::new(eye.translation, view.state.position_at(view.fraction).as_vec3());
        air.dust.paint(&mut wisps);
        rush.paint(&mut wisps, view, view.ball_colour(), streaks);
        air.paint_match(&mut wisps, picture, eye, &comfort, streaks);
        air.mesh.show(wisps, &mut spawner, &mut placements);
    }
}
