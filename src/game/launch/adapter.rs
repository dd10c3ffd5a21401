//! What the game makes of the graphics adapter, which is known only once the renderer's plugin has finished.

use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use wgpu_types::DeviceType;

use crate::game::platform::display;
use crate::game::settings::Quality;

/// For a player who has chosen no quality. It lowers the default on a computer with no GPU, and in a browser.
pub struct DefaultQualityPlugin;

impl Plugin for DefaultQualityPlugin {
    fn build(&self, _: &mut App) {}

    fn finish(&self, app: &mut App) {
        let quality = if is_software(app) { Quality::Low } else { quality_for_gpu() };
        app.insert_resource(quality);
    }
}

pub(super) fn is_software(app: &App) -> bool {
    app.world().resource::<RenderAdapterInfo>().device_type == DeviceType::Cpu
}

/// A phone has many pixels for its GPU, and WebGL2 is slower than a desktop's own interface.
fn quality_for_gpu() -> Quality {
    if display::is_handheld() {
        Quality::Low
    } else if display::USES_WEBGL {
        Quality::Medium
    } else {
        Quality::default()
    }
}
