//! The component through which the rest of the game says what to draw.

use std::sync::Arc;

use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::light::cluster::ClusterConfig;
use bevy::prelude::*;
use tiltway::camera::Eye;
use tiltway::scene::TICK;
use tiltway::sim::{Event, State};
use tiltway::stage::Stage;

use super::worlds;
use crate::game::play::{Ghost, PartyFrame, Seat};
use crate::game::settings::Quality;

/// One camera's picture of one run. The camera is on the same entity, and despawning that removes everything.
#[derive(Component, Clone)]
#[require(Camera3d, Tonemapping::None, DebandDither::Disabled, ClusterConfig::None)]
pub struct View {
    /// Another `Arc` builds the picture again. The old picture stands still until the new one is made.
    pub stage: Arc<Stage>,
    pub state: State,
    /// How far through the latest tick to draw, from 0 to 1.
    pub fraction: f64,
    pub eye: Eye,
    /// For a picture with no perspective: the metres from its top to its bottom.
    pub orthographic_height: Option<f32>,
    /// What has happened since the last frame. The view drains it.
    pub events: Vec<Event>,
    pub ghosts: Vec<Ghost>,
    /// Other players, characters or colours build the picture again. The view drains its events.
    pub party: Option<PartyFrame>,
    pub seat: Seat,
    /// It follows the resource. Another quality builds the picture again.
    pub quality: Quality,
    /// Whether its run is a [`Draft`]. A change builds the picture again.
    pub is_draft: bool,
    /// An index into [`balls`](super::balls), or `None` for the ball of the stage's world.
    pub ball: Option<usize>,
    pub shows_ball: bool,
    /// Set it on a retry, a rewind or a seek, to put loose things back. The view clears it.
    pub restarted: bool,
}

/// On a run whose stage is baked again after every edit. It is drawn without dark corners, which are slow to bake.
#[derive(Component, Default)]
pub struct Draft;

impl View {
    /// A whole-window view of the stage's start.
    pub fn new(stage: Arc<Stage>, eye: Eye) -> Self {
        Self {
            state: State::new(&stage),
            stage,
            fraction: 1.0,
            eye,
            orthographic_height: None,
            events: Vec::new(),
            ghosts: Vec::new(),
            party: None,
            seat: Seat::ALONE,
            quality: default(),
            is_draft: false,
            ball: None,
            shows_ball: true,
            restarted: false,
        }
    }

    /// Seconds stepped, up to the moment that is drawn. It runs on after the end.
    pub(super) fn run_time(&self) -> f64 {
        (f64::from(self.state.tick()) + self.fraction - 1.0).max(0.0) * TICK
    }

    /// The character in the ball whose run it is, as an index into [`balls`](super::balls).
    pub(super) fn character(&self) -> usize {
        worlds::ball_of(&self.stage, self.party.as_ref().map(|party| party.own_ball().character).or(self.ball))
    }

    /// The colour of the ball whose run it is.
    pub(super) fn ball_colour(&self) -> Srgba {
        match &self.party {
            Some(party) => party.own_ball().colour.to_srgba(),
            None => worlds::ball_colour(&self.stage, self.ball),
        }
    }

    /// Whether the two have the same balls, with the same characters and colours.
    pub(super) fn has_balls_of(&self, other: &Self) -> bool {
        match (&self.party, &other.party) {
            (Some(party), Some(other)) => party.own == other.own && looks(party).eq(looks(other)),
            (None, None) => self.ball == other.ball,
            _ => false,
        }
    }

    /// Becomes like another view of the same stage, and keeps its memory. Events and a restart are added to its own.
    pub(super) fn catch_up_with(&mut self, other: &Self) {
        let Self {
            stage: _,
            state,
            fraction,
            eye,
            orthographic_height,
            events,
            ghosts,
            party,
            seat,
            quality,
            is_draft,
            ball,
            shows_ball,
            restarted,
        } = other;
        self.state.clone_from(state);
        self.fraction = *fraction;
        self.eye = *eye;
        self.orthographic_height = *orthographic_height;
        self.events.extend(events);
        self.ghosts.clone_from(ghosts);
        let earlier = self.party.take().map(|party| party.events).unwrap_or_default();
        self.party = party.clone().map(|party| PartyFrame { events: [earlier, party.events].concat(), ..party });
        self.seat = *seat;
        self.quality = *quality;
        self.is_draft = *is_draft;
        self.ball = *ball;
        self.shows_ball = *shows_ball;
        self.restarted |= *restarted;
    }

    /// Clears what lasts for only one frame.
    pub fn drain(&mut self) {
        self.events.clear();
        if let Some(party) = &mut self.party {
            party.events.clear();
        }
        self.restarted = false;
    }
}

fn looks(party: &PartyFrame) -> impl Iterator<Item = (usize, Color)> {
    party.balls.iter().map(|ball| (ball.character, ball.colour))
}
