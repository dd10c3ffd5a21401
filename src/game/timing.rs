//! Times frames, with the CPU's part and the drawing apart.

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use bevy::render::render_resource::PollType;
use bevy::render::renderer::RenderDevice;
use serde::Serialize;
use tiltway::camera::Chase;
use tiltway::sim::{Input, State, step};
use tiltway::stage::Stage;

use super::FrameSystems;
use super::platform::Instant;
use super::shot::OffscreenRenderer;
use super::view::View;

/// As at 60 frames a second.
const TICKS_A_FRAME: u32 = 2;

/// Medians, in milliseconds a frame.
#[derive(Clone, Copy, Serialize)]
pub struct MedianFrame {
    /// The simulation, the view and the props.
    pub game_ms: f64,
    /// Bevy's own systems, up to where drawing begins.
    pub engine_ms: f64,
    pub drawing_ms: f64,
    pub frame_ms: f64,
}

/// When the view began and ended its work in this frame, and when the frame was handed to the renderer.
#[derive(Resource, Clone, Copy)]
struct FrameMarks {
    view_began: Instant,
    view_ended: Instant,
    handed_over: Instant,
}

/// The parts of one frame.
struct FrameParts {
    game: Duration,
    engine: Duration,
    drawing: Duration,
    whole: Duration,
}

pub struct FrameTimer(OffscreenRenderer);

impl FrameTimer {
    pub fn new(mut renderer: OffscreenRenderer) -> Self {
        let now = Instant::now();
        let app = &mut renderer.app;
        app.insert_resource(FrameMarks { view_began: now, view_ended: now, handed_over: now });
        // They are exclusive, so that no other system runs across a mark.
        let begin = |world: &mut World| world.resource_mut::<FrameMarks>().view_began = Instant::now();
        let end = |world: &mut World| world.resource_mut::<FrameMarks>().view_ended = Instant::now();
        let hand_over = |world: &mut World| world.resource_mut::<FrameMarks>().handed_over = Instant::now();
        app.add_systems(PostUpdate, (begin.before(FrameSystems::Draw), end.after(FrameSystems::Draw)));
        app.add_systems(Last, hand_over);
        Self(renderer)
    }

    /// Plays `inputs` from the start, and then lets go of the stick.
    pub fn time(&mut self, stage: &Arc<Stage>, inputs: &[Input], frames: u32) -> MedianFrame {
        let mut chase = Chase::new(stage, &State::new(stage));
        self.0.show(View::new(stage.clone(), chase.eye(1.0)));
        let samples: Vec<_> = (0..frames).map(|_| self.time_frame(stage, inputs, &mut chase)).collect();
        let median = |part: fn(&FrameParts) -> Duration| {
            let mut times: Vec<_> = samples.iter().map(part).collect();
            times.sort();
            times[times.len() / 2].as_secs_f64() * 1e3
        };
        MedianFrame {
            game_ms: median(|sample| sample.game),
            engine_ms: median(|sample| sample.engine),
            drawing_ms: median(|sample| sample.drawing),
            frame_ms: median(|sample| sample.whole),
        }
    }

    fn time_frame(&mut self, stage: &Stage, inputs: &[Input], chase: &mut Chase) -> FrameParts {
        let began = Instant::now();
        self.0.edit(|view| {
            for _ in 0..TICKS_A_FRAME {
                let input = inputs.get(view.state.tick() as usize).copied().unwrap_or_default();
                step(stage, &mut view.state, input);
                chase.follow(stage, &view.state);
                view.events.extend(view.state.events());
            }
            view.eye = chase.eye(1.0);
        });
        let stepping = began.elapsed();
        self.0.app.update();
        let world = self.0.app.world();
        _ = world.resource::<RenderDevice>().poll(PollType::wait_indefinitely());
        let marks = *world.resource::<FrameMarks>();
        let game = stepping + (marks.view_ended - marks.view_began);
        FrameParts {
            game,
            engine: (marks.handed_over - began).saturating_sub(game),
            drawing: marks.handed_over.elapsed(),
            whole: began.elapsed(),
        }
    }
}
