//! Stages are baked in the background, and shaders compile on first use. This says when the waiting is over.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::MainWorld;
use bevy::render::render_resource::{CachedPipelineState, PipelineCache};

use super::picture::Picture;
use crate::game::FrameSystems;
use crate::game::play::ReadyPicture;

const TIMEOUT_SECONDS: f32 = 60.0;
/// A new material takes this many frames to ask for its pipeline.
const QUIET_FRAMES: u32 = 3;

pub fn plugin(app: &mut App) {
    app.init_resource::<ReadyPicture>();
    app.init_resource::<ShaderWait>();
    app.add_systems(Last, finish_waiting.in_set(FrameSystems::End));
}

/// On an empty mesh that is never culled, so that its material is compiled before anything with it comes into view.
#[derive(Component)]
pub struct ShaderWarmup;

#[derive(Resource, Default)]
struct ShaderWait {
    /// Frames in a row in which no pipeline was asked for or compiled.
    quiet_frames: u32,
    seconds: f32,
}

#[derive(SystemParam)]
pub struct Readiness<'w> {
    ready: ResMut<'w, ReadyPicture>,
    wait: ResMut<'w, ShaderWait>,
}

impl Readiness<'_> {
    pub fn start_waiting(&mut self) {
        self.ready.0 = None;
        *self.wait = ShaderWait::default();
    }
}

#[derive(Default, PartialEq)]
pub struct PipelineCounts {
    all: usize,
    waiting: usize,
}

/// On some GPUs, pipelines of Bevy's that are never used wait for ever. So this watches for progress to stop, rather
/// than for the queue to empty.
pub fn count_quiet_frames(mut main: ResMut<MainWorld>, cache: Res<PipelineCache>, mut last: Local<PipelineCounts>) {
    let counts = PipelineCounts { all: cache.pipelines().count(), waiting: cache.waiting_pipelines().count() };
    let is_compiling = cache.pipelines().any(|pipeline| matches!(pipeline.state, CachedPipelineState::Creating(_)));
    let is_quiet = *last == counts && !is_compiling;
    *last = counts;
    let mut wait = main.resource_mut::<ShaderWait>();
    wait.quiet_frames = if is_quiet { wait.quiet_frames.saturating_add(1) } else { 0 };
}

fn finish_waiting(
    mut commands: Commands,
    mut readiness: Readiness,
    time: Res<Time<Real>>,
    pictures: Query<&Picture>,
    warmups: Query<Entity, With<ShaderWarmup>>,
) {
    readiness.wait.seconds += time.delta_secs();
    if readiness.wait.quiet_frames >= QUIET_FRAMES || readiness.wait.seconds > TIMEOUT_SECONDS {
        readiness.ready.0 = pictures.iter().next().map(|picture| Arc::downgrade(&picture.view.stage));
        for warmup in &warmups {
            commands.entity(warmup).try_despawn();
        }
    }
}
