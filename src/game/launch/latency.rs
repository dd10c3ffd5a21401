//! Keeps frames from queueing between the game and the screen. `docs/performance.md` counts them.

use std::num::NonZero;

use bevy::ecs::schedule::MainThreadExecutor;
use bevy::prelude::*;
use bevy::render::pipelined_rendering::RenderExtractApp;
use bevy::render::renderer::RenderAdapterInfo;
use wgpu_types::DeviceType;

/// The adapter is known only once the plugins are built, so it works in `finish`.
pub(super) struct LowLatencyPlugin;

impl Plugin for LowLatencyPlugin {
    fn build(&self, _: &mut App) {}

    fn finish(&self, app: &mut App) {
        // A software renderer is short of processor time, and queued frames keep every core at work.
        let is_software = app.world().resource::<RenderAdapterInfo>().device_type == DeviceType::Cpu;
        if !is_software {
            shorten_queues(app);
        }
    }
}

fn shorten_queues(app: &mut App) {
    // Without these Bevy starts no render thread, and draws each frame as soon as the game has made it.
    app.remove_sub_app(RenderExtractApp);
    app.world_mut().remove_resource::<MainThreadExecutor>();

    let world = app.world_mut();
    for mut window in world.query::<&mut Window>().iter_mut(world) {
        window.desired_maximum_frame_latency = NonZero::new(1);
    }
}
