//! What the game makes of the graphics adapter, which is known only once the renderer's plugin has finished.

use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use wgpu_types::DeviceType;

use crate::game::settings::Quality;

/// For a player who has chosen no quality. It lowers the default on a computer with no GPU.
pub struct DefaultQualityPlugin;

impl Plugin for DefaultQualityPlugin {
    fn build(&self, _: &mut App) {}

    fn finish(&self, app: &mut App) {
        if is_software(app) {
            app.insert_resource(Quality::Low);
        }
    }
}

pub(super) fn is_software(app: &App) -> bool {
    app.world().resource::<RenderAdapterInfo>().device_type == DeviceType::Cpu
}
