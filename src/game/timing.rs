//! Times frames, with the CPU's part and the drawing apart.

use std::sync::Arc;
use std::time::Instant;

use bevy::prelude::*;
use bevy::render::render_resource::PollType;
use bevy::render::renderer::RenderDevice;
use serde::Serialize;
use tiltway::camera::Chase;
use tiltway::sim::{Input, State, step};
use tiltway::stage::Stage;

use super::shot::Studio;
use super::view::{Drawing, View};

/// As at 60 frames a second.
const TICKS_A_FRAME: u32 = 2;

/// Medians, in milliseconds a frame.
#[derive(Clone, Copy, Serialize)]
pub struct FrameTimes {
    /// The simulation, the view and the props.
    pub game_ms: f64,
    /// Bevy's own systems, up to where drawing begins.
    pub engine_ms: f64,
    pub drawing_ms: f64,
    pub frame_ms: f64,
}

/// When the view began and ended its work, and when the frame was handed to the renderer.
#[derive(Resource)]
struct Stamps([Instant; 3]);

pub struct Stopwatch(Studio);

impl Stopwatch {
    pub fn new(mut studio: Studio) -> Self {
        let stamp = |index: usize| move |world: &mut World| world.resource_mut::<Stamps>().0[index] = Instant::now();
        studio.app.insert_resource(Stamps([Instant::now(); 3]));
        studio
            .app
            .add_systems(PostUpdate, (stamp(0).before(Drawing), stamp(1).after(Drawing)))
            .add_systems(Last, stamp(2));
        Self(studio)
    }

    /// Plays `inputs` from the start, and then lets go of the stick.
    pub fn time(&mut self, stage: &Arc<Stage>, inputs: &[Input], frames: u32) -> FrameTimes {
        let mut chase = Chase::new(stage, &State::new(stage));
        self.0.show(View::new(stage.clone(), chase.eye(1.0)));
        let frame = |_| {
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
            _ = self.0.app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely());
            let [from, to, handed] = self.0.app.world().resource::<Stamps>().0;
            let game = stepping + (to - from);
            [game, (handed - began).saturating_sub(game), handed.elapsed(), began.elapsed()]
        };
        let mut times: Vec<_> = (0..frames).map(frame).collect();
        let [game_ms, engine_ms, drawing_ms, frame_ms] = [0, 1, 2, 3].map(|part| {
            times.sort_by_key(|parts| parts[part]);
            times[times.len() / 2][part].as_secs_f64() * 1e3
        });
        FrameTimes { game_ms, engine_ms, drawing_ms, frame_ms }
    }
}
