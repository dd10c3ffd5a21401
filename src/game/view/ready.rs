//! Shaders compile on first use. This says when the waiting is over.

use bevy::prelude::*;
use bevy::render::render_resource::{CachedPipelineState, PipelineCache};
use bevy::render::{MainWorld, RenderApp};

const PATIENCE_SECONDS: f32 = 60.0;
/// A new material takes this many frames to ask for its pipeline.
const QUIET_FRAMES: u32 = 3;

pub fn plugin(app: &mut App) {
    app.init_resource::<Ready>().init_resource::<Wait>().add_systems(Last, judge);
    app.sub_app_mut(RenderApp).add_systems(ExtractSchedule, count_quiet_frames);
}

/// Whether every view is built and no shader is still compiling, or the wait for that has timed out.
#[derive(Resource, Default)]
pub struct Ready(pub bool);

/// A speck that is always in sight, so that a material is compiled before anything that has it comes into view.
#[derive(Component)]
pub struct Primer;

#[derive(Resource, Default)]
pub struct Wait {
    quiet_frames: u32,
    seconds: f32,
}

/// On some GPUs, pipelines of Bevy's that are never used wait for ever. So it is progress that is watched.
fn count_quiet_frames(mut main: ResMut<MainWorld>, cache: Res<PipelineCache>, mut last: Local<[usize; 2]>) {
    let counts = [cache.pipelines().count(), cache.waiting_pipelines().count()];
    let is_compiling = cache.pipelines().any(|pipeline| matches!(pipeline.state, CachedPipelineState::Creating(_)));
    let is_quiet = std::mem::replace(&mut *last, counts) == counts && !is_compiling;
    let mut wait = main.resource_mut::<Wait>();
    wait.quiet_frames = if is_quiet { wait.quiet_frames.saturating_add(1) } else { 0 };
}

fn judge(
    mut commands: Commands,
    mut ready: ResMut<Ready>,
    mut wait: ResMut<Wait>,
    time: Res<Time<Real>>,
    primers: Query<Entity, With<Primer>>,
) {
    wait.seconds += time.delta_secs();
    if wait.quiet_frames >= QUIET_FRAMES || wait.seconds > PATIENCE_SECONDS {
        ready.0 = true;
        primers.iter().for_each(|primer| commands.entity(primer).try_despawn());
    }
}

pub fn start_waiting(commands: &mut Commands) {
    commands.insert_resource(Ready(false));
    commands.insert_resource(Wait::default());
}
