//! Keeps frames from queueing between the game and the screen. `docs/performance.md` counts them.

use std::num::NonZero;

use bevy::ecs::schedule::MainThreadExecutor;
use bevy::prelude::*;
use bevy::render::pipelined_rendering::RenderExtractApp;

use super::adapter::is_software;

/// The adapter is known only once the plugins are built, so it works in `finish`.
pub(super) struct LowLatencyPlugin;

impl Plugin for LowLatencyPlugin {
    fn build(&self, _: &mut App) {}

    fn finish(&self, app: &mut App) {
        // A software renderer is short of processor time, and queued frames keep every core at work.
        if !is_software(app) {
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

#[cfg(test)]
mod tests {
    use bevy::render::RenderApp;
    use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;

    use super::*;

    #[test]
    fn short_queues_have_no_render_thread_and_a_latency_of_one_frame() {
        let mut app = App::new();
        app.insert_sub_app(RenderApp, SubApp::new());
        app.add_plugins(PipelinedRenderingPlugin);
        let window = app.world_mut().spawn(Window::default()).id();
        assert!(app.get_sub_app(RenderExtractApp).is_some());

        shorten_queues(&mut app);
        assert!(app.get_sub_app(RenderExtractApp).is_none());
        assert!(!app.world().contains_resource::<MainThreadExecutor>());
        assert_eq!(app.world().get::<Window>(window).unwrap().desired_maximum_frame_latency, NonZero::new(1));
    }
}
