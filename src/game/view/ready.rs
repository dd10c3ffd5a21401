//! Stages are baked in the background, and shaders compile on first use. This says when the waiting is over.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::MainWorld;
use bevy::render::render_resource::{CachedPipelineState, PipelineCache};

const TIMEOUT_SECONDS: f32 = 60.0;
/// A new material takes this many frames to ask for its pipeline.
const QUIET_FRAMES: u32 = 3;

pub fn plugin(app: &mut App) {
    app.init_resource::<Ready>();
    app.init_resource::<ShaderWait>();
    app.add_systems(Last, finish_waiting);
}

/// Whether every view is built and no shader is still compiling, or the wait for shaders has timed out.
#[derive(Resource, Default)]
pub struct Ready(pub bool);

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
    ready: ResMut<'w, Ready>,
    wait: ResMut<'w, ShaderWait>,
}

impl Readiness<'_> {
    pub fn start_waiting(&mut self) {
        self.ready.0 = false;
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
    warmups: Query<Entity, With<ShaderWarmup>>,
) {
    readiness.wait.seconds += time.delta_secs();
    if readiness.wait.quiet_frames >= QUIET_FRAMES || readiness.wait.seconds > TIMEOUT_SECONDS {
        readiness.ready.0 = true;
        for warmup in &warmups {
            commands.entity(warmup).try_despawn();
        }
    }
}
