//! A match with a camera behind every ball.

use std::time::Duration;

use tiltway::camera::Chase;
use tiltway::party::{MOST_PLAYERS, Match, MatchEvent, PartyInput};
use tiltway::scene::TICK;
use tiltway::sim::Event;
use tiltway::stage::Stage;

use crate::game::play::frame::RunNews;
use crate::game::play::history::RunSnapshot;

/// How long an event is called out, in seconds.
const CALL_OUT_SECONDS: f64 = 3.0;

/// A recent event that the players may be told of.
#[derive(Clone)]
pub struct CallOut {
    pub event: MatchEvent,
    /// In seconds.
    pub age: f64,
}

/// A camera follows a bot's ball too, so that a pad or a viewer can take it up at any tick.
#[derive(Clone)]
pub(super) struct FilmedMatch {
    pub game: Match,
    /// By player.
    pub cameras: Vec<RunSnapshot>,
    /// The oldest comes first.
    pub call_outs: Vec<CallOut>,
}

impl FilmedMatch {
    pub fn new(stage: &Stage, game: Match) -> Self {
        let camera = |player| {
            let state = game.state_of(player);
            RunSnapshot { chase: Chase::new(stage, &state), state }
        };
        let cameras = (0..game.setup().players).map(camera).collect();
        Self { game, cameras, call_outs: Vec::new() }
    }

    pub fn step(&mut self, stage: &Stage, inputs: &[PartyInput]) {
        self.game.step(stage, inputs);
        for (player, camera) in self.cameras.iter_mut().enumerate() {
            self.game.copy_state_of(player, &mut camera.state);
            camera.chase.follow(stage, &camera.state);
        }
        for call_out in &mut self.call_outs {
            call_out.age += TICK;
        }
        self.call_outs.retain(|call_out| call_out.age < CALL_OUT_SECONDS);
        let is_told = |event: &&MatchEvent| !matches!(event, MatchEvent::Hit { .. } | MatchEvent::Dash { .. });
        let told = self.game.events().iter().filter(is_told);
        self.call_outs.extend(told.cloned().map(|event| CallOut { event, age: 0.0 }));
    }

    /// A tick in which nobody does anything, as after the end of the round.
    pub fn step_idle(&mut self, stage: &Stage) {
        self.step(stage, &[PartyInput::default(); MOST_PLAYERS][..self.cameras.len()]);
    }
}

/// What has happened to a match since its last frame.
#[derive(Default)]
pub(super) struct MatchNews {
    pub events: Vec<MatchEvent>,
    /// By player.
    ball_events: [Vec<Event>; MOST_PLAYERS],
    pub has_advanced: bool,
    pub has_jumped: bool,
    pub stepping: Duration,
}

impl MatchNews {
    pub fn of_a_jump() -> Self {
        Self { has_jumped: true, ..Self::default() }
    }

    /// Adds the events of the latest tick.
    pub fn note(&mut self, filmed: &FilmedMatch) {
        self.events.extend_from_slice(filmed.game.events());
        for (events, camera) in self.ball_events.iter_mut().zip(&filmed.cameras) {
            events.extend_from_slice(camera.state.events());
        }
    }

    pub fn of_ball(&self, player: usize) -> RunNews {
        let Self { has_advanced, has_jumped, stepping, .. } = *self;
        RunNews { events: self.ball_events[player].clone(), has_advanced, has_jumped, stepping }
    }
}
