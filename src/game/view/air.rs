//! Draws what hangs in the air round the ball: its dust, and the signs of its speed.

use bevy::prelude::*;

use super::cache::StageAssets;
use super::dust::{Dust, DustBudget};
use super::picture::Picture;
use super::rush::Rush;
use super::spawner::{DrawTarget, MeshSpawner, Placements};
use super::wisps::{WispMesh, Wisps};
use super::worlds::ball_colour;
use crate::game::settings::{Comfort, Quality};

#[derive(Component)]
#[require(Rush)]
pub struct Air {
    mesh: WispMesh,
    dust: Dust,
}

impl Air {
    pub fn spawn(spawner: &mut MeshSpawner, target: &mut DrawTarget, assets: &StageAssets) -> Self {
        Self { mesh: WispMesh::spawn(spawner, target), dust: Dust::new(assets.floor_colours.clone()) }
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
    for (Picture { view, elapsed }, eye, rush, mut air) in &mut pictures {
        if view.restarted {
            air.dust.clear();
        }
        air.dust.drift(*elapsed);
        if view.shows_ball && !comfort.reduced_motion {
            air.dust.raise(view, *elapsed, budget);
        }
        let mut wisps = Wisps::new(eye.translation, view.state.position_at(view.fraction).as_vec3());
        air.dust.paint(&mut wisps);
        rush.paint(&mut wisps, view, ball_colour(&view.stage, view.ball), streaks);
        air.mesh.show(wisps, &mut spawner, &mut placements);
    }
}
