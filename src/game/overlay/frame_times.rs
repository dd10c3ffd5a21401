//! Times each frame's physics, the rest of its game logic, and its drawing.

use std::collections::VecDeque;
use std::time::Duration;

use bevy::prelude::*;
use bevy::render::{Render, RenderApp, RenderSystems};

use crate::game::FrameSystems;
use crate::game::platform::{Instant, Shared};
use crate::game::play::RunFrame;

pub(super) const KEPT_FRAMES: usize = 120;

pub(super) fn plugin(app: &mut App) {
    let timer = RenderTimer(Shared::new(RenderTiming { began: Instant::now(), took: Duration::ZERO }));
    app.insert_resource(FrameHistory { began: Instant::now(), frames: VecDeque::new() });
    app.insert_resource(timer.clone());
    app.add_systems(First, begin_frame.in_set(FrameSystems::Begin));
    app.add_systems(Last, end_frame.in_set(FrameSystems::End));

    if let Some(renderer) = app.get_sub_app_mut(RenderApp) {
        renderer.insert_resource(timer);
        // The wait for the screen is in `PrepareViews`, and is left out.
        renderer.add_systems(Render, begin_drawing.in_set(RenderSystems::Queue));
        renderer.add_systems(Render, end_drawing.in_set(RenderSystems::Cleanup));
    }
}

/// In milliseconds.
pub(super) struct FrameSample {
    pub physics: f32,
    pub game: f32,
    pub drawing: f32,
    /// From one frame to the next.
    pub interval: f32,
}

#[derive(Resource)]
pub(super) struct FrameHistory {
    began: Instant,
    /// The oldest comes first.
    pub frames: VecDeque<FrameSample>,
}

impl FrameHistory {
    pub fn mean(&self, part: fn(&FrameSample) -> f32) -> f32 {
        self.frames.iter().map(part).sum::<f32>() / self.frames.len().max(1) as f32
    }
}

/// It is shared with the renderer, which may have its own thread.
#[derive(Resource, Clone)]
struct RenderTimer(Shared<RenderTiming>);

struct RenderTiming {
    /// When the renderer began its latest frame.
    began: Instant,
    /// How long its last whole frame took.
    took: Duration,
}

fn begin_drawing(timer: Res<RenderTimer>) {
    timer.0.lock().began = Instant::now();
}

fn end_drawing(timer: Res<RenderTimer>) {
    let mut timing = timer.0.lock();
    timing.took = timing.began.elapsed();
}

fn begin_frame(mut history: ResMut<FrameHistory>) {
    history.began = Instant::now();
}

fn end_frame(
    mut history: ResMut<FrameHistory>,
    runs: Query<&RunFrame, Changed<RunFrame>>,
    timer: Res<RenderTimer>,
    time: Res<Time<Real>>,
) {
    let milliseconds = |duration: Duration| duration.as_secs_f32() * 1e3;
    let physics: Duration = runs.iter().map(|frame| frame.news.stepping).sum();
    let sample = FrameSample {
        physics: milliseconds(physics),
        game: milliseconds(history.began.elapsed().saturating_sub(physics)),
        drawing: milliseconds(timer.0.lock().took),
        interval: milliseconds(time.delta()),
    };
    history.frames.push_back(sample);
    if history.frames.len() > KEPT_FRAMES {
        history.frames.pop_front();
    }
}
