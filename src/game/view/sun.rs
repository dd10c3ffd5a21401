//! The light that casts a view's shadows, at medium and high quality. It has one cascade, as WebGL2 allows.

use bevy::camera::visibility::RenderLayers;
use bevy::light::{CascadeShadowConfig, DirectionalLightShadowMap};
use bevy::prelude::*;
use bevy::render::renderer::RenderDevice;
use tiltway::math::{Bounds, DVec3};

use super::material::Lighting;
use super::picture::Picture;
use super::spawner::{DrawTarget, Placements};
use crate::game::settings::Quality;

/// The sun is lowered by this factor, so that shadows are long enough to show how high a thing is.
const HEIGHT: f32 = 0.8;
/// Metres. Further than this, a shadow would be too coarse to be seen.
const LONGEST_RANGE: f64 = 1000.0;
/// The fraction of the sun that a cloud hides.
const CLOUD_SHADE: f32 = 0.25;

/// The light's entity, unless the quality is low.
#[derive(Component)]
pub struct Sun(Option<Entity>);

impl Sun {
    pub fn spawn(commands: &mut Commands, target: &DrawTarget) -> Self {
        if target.quality == Quality::Low {
            return Self(None);
        }
        let light = DirectionalLight { shadow_maps_enabled: true, ..default() };
        let cascade = one_cascade(usual_range(target.quality));
        let layers = RenderLayers::layer(target.caster_layer());
        Self(Some(commands.spawn((light, cascade, layers, ChildOf(target.root))).id()))
    }
}

fn one_cascade(range: f64) -> CascadeShadowConfig {
    CascadeShadowConfig { bounds: vec![range as f32], overlap_proportion: 0.0, minimum_distance: 0.1 }
}

/// Metres ahead of the eye in which there are shadows, during a run.
fn usual_range(quality: Quality) -> f64 {
    if quality == Quality::High { 52.0 } else { 32.0 }
}

/// An eye that stands back from both the stage and the ball needs shadows further off.
///
/// The range grows in steps, because the edges of shadows crawl while it changes.
fn range(usual: f64, eye: DVec3, ball: DVec3, stage: Bounds) -> f64 {
    let to_stage = eye.max(stage.min).min(stage.max).distance(eye);
    let wanted = 4.0 * to_stage.min(eye.distance(ball));
    let mut range = usual;
    while range < wanted.min(LONGEST_RANGE) {
        range *= 1.5;
    }
    range
}

pub fn aim_suns(
    mut pictures: Query<(&Picture, &Sun, &mut Lighting)>,
    mut cascades: Query<&mut CascadeShadowConfig>,
    mut placements: Placements,
) {
    for (Picture { view, .. }, sun, mut lighting) in &mut pictures {
        let Some(light) = sun.0 else { continue };
        let world = view.stage.world();
        let uniform = &mut lighting.uniform;
        // It does not turn with the drawn tilt, or every shadow would sway with the stick.
        let facing = Quat::from_rotation_y((view.stage.start.yaw as f32).to_radians());
        let level = facing * world.light.from.with_y(0.0);
        uniform.sunward = (level + uniform.up * world.light.from.y * HEIGHT).normalize_or(Vec3::Y);
        uniform.cloud_shade = if world.sky.pattern == "clouds" { CLOUD_SHADE } else { 0.0 };
        uniform.grade = (&world.grade).into();
        placements.put(light, Some(Transform::from_rotation(Quat::from_rotation_arc(Vec3::Z, uniform.sunward))));

        let range = range(usual_range(view.quality), view.eye.position, view.state.position(), view.stage.extent());
        if let Ok(mut cascade) = cascades.get_mut(light)
            && cascade.bounds != [range as f32]
        {
            *cascade = one_cascade(range);
        }
    }
}

pub fn size_shadow_map(mut map: ResMut<DirectionalLightShadowMap>, quality: Res<Quality>, device: Res<RenderDevice>) {
    let wanted = match *quality {
        Quality::Low => 1,
        Quality::Medium => 2048,
        Quality::High => 4096,
    };
    let size = wanted.min(device.limits().max_texture_dimension_2d) as usize;
    if map.size != size {
        map.size = size;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shadows_are_tight_in_a_run_and_cover_a_stage_that_is_seen_whole() {
        let stage = Bounds::around(DVec3::ZERO, 50.0);
        let high_ball = DVec3::Y * 300.0;
        assert_eq!(range(32.0, high_ball + DVec3::Z * 4.0, high_ball, stage), 32.0);
        assert_eq!(range(32.0, DVec3::X * 45.0, DVec3::X * -45.0, stage), 32.0);
        assert!(range(32.0, DVec3::X * 120.0, DVec3::ZERO, stage) > 170.0);
        assert!(range(32.0, DVec3::X * 1e9, DVec3::ZERO, stage) < 2.0 * LONGEST_RANGE);
    }
}
