//! The renderer sleeps until the next frame is due.

use std::time::Duration;

use bevy::prelude::*;
use bevy::render::extract_resource::ExtractResourcePlugin;
use bevy::render::{Render, RenderApp, RenderSystems};

use super::cap::FrameCap;
use crate::game::platform::clock::Instant;

pub fn plugin(app: &mut App) {
    app.init_resource::<FrameCap>();
    let Some(renderer) = app.get_sub_app_mut(RenderApp) else { return };
    renderer.add_systems(Render, wait_for_next_frame.after(RenderSystems::PostCleanup));
    app.add_plugins(ExtractResourcePlugin::<FrameCap>::default());
}

/// It waits after the picture is handed over and before the devices are read, so no input grows old meanwhile.
///
/// It takes the whole world so that it sleeps on the renderer's own thread, and not on one of Bevy's workers.
fn wait_for_next_frame(world: &mut World, mut pacer: Local<Pacer>) {
    if let Some(&FrameCap(Some(rate))) = world.get_resource() {
        std::thread::sleep(pacer.wait(Instant::now(), Duration::from_secs(1) / rate));
    }
}

#[derive(Default)]
struct Pacer {
    /// When the latest frame was due to begin.
    due: Option<Instant>,
}

impl Pacer {
    /// How long until the next frame. Counting from when the last was due keeps long sleeps from lowering the rate.
    fn wait(&mut self, now: Instant, period: Duration) -> Duration {
        let due = self.due.map_or(now, |last| now.max(last + period));
        self.due = Some(due);
        due - now
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The milliseconds waited after each frame, at 100 frames a second, if every sleep lasts 1 ms too long.
    fn waits(frames: &[u64]) -> Vec<u128> {
        let mut pacer = Pacer::default();
        let mut now = Instant::now();
        let mut waits = Vec::new();
        for &frame in frames {
            now += Duration::from_millis(frame);
            let wait = pacer.wait(now, Duration::from_millis(10));
            now += wait + Duration::from_millis(1);
            waits.push(wait.as_millis());
        }
        waits
    }

    #[test]
    fn frames_begin_one_period_apart_however_long_they_and_their_sleeps_take() {
        assert_eq!(waits(&[2, 2, 7, 4]), [0, 7, 2, 5]);
    }

    #[test]
    fn a_late_frame_is_not_made_up_for() {
        assert_eq!(waits(&[2, 50, 2, 2]), [0, 0, 7, 7]);
    }
}
