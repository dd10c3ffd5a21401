//! Times each frame's physics, the rest of its game logic, and its drawing.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::render::{Render, RenderApp, RenderSystems};

pub const KEPT: usize = 120;

pub fn plugin(app: &mut App) {
    let drawing = Drawing(Arc::new(Mutex::new((Instant::now(), Duration::ZERO))));
    app.insert_resource(FrameTimes { stepping: Duration::ZERO, began: Instant::now(), frames: VecDeque::new() });
    app.insert_resource(drawing.clone());
    app.add_systems(First, |mut times: ResMut<FrameTimes>| times.began = Instant::now()).add_systems(Last, finish);
    // The wait for the screen is in `PrepareViews`, and is left out.
    let begin =
        (|drawing: Res<Drawing>| drawing.change(|(began, _)| *began = Instant::now())).in_set(RenderSystems::Queue);
    let end = (|drawing: Res<Drawing>| drawing.change(|(began, took)| *took = began.elapsed()))
        .in_set(RenderSystems::Cleanup);
    app.sub_app_mut(RenderApp).insert_resource(drawing).add_systems(Render, (begin, end));
}

#[derive(Resource)]
pub struct FrameTimes {
    /// Spent on ticks in this frame. Whoever steps a run adds to it.
    pub stepping: Duration,
    began: Instant,
    /// Milliseconds of physics, game and drawing, and from one frame to the next.
    pub(super) frames: VecDeque<[f32; 4]>,
}

/// When the renderer, which has its own thread, began its latest frame, and how long the last whole one took.
#[derive(Resource, Clone)]
struct Drawing(Arc<Mutex<(Instant, Duration)>>);

impl Drawing {
    fn change(&self, change: impl FnOnce(&mut (Instant, Duration))) {
        if let Ok(mut times) = self.0.lock() {
            change(&mut times);
        }
    }
}

fn finish(mut times: ResMut<FrameTimes>, drawing: Res<Drawing>, time: Res<Time<Real>>) {
    let (physics, drawing) = (std::mem::take(&mut times.stepping), drawing.0.lock().map_or(Duration::ZERO, |it| it.1));
    let frame = [physics, times.began.elapsed().saturating_sub(physics), drawing, time.delta()];
    times.frames.push_back(frame.map(|part| part.as_secs_f32() * 1e3));
    if times.frames.len() > KEPT {
        times.frames.pop_front();
    }
}
