//! What a mode hands to the picture and the sound in each frame.

use std::sync::{Arc, Weak};
use std::time::Duration;

use bevy::prelude::*;
use tiltway::camera::Eye;
use tiltway::math::DVec3;
use tiltway::sim::{Event, State};
use tiltway::stage::Stage;

/// Marks an entity that decides what the 3D picture shows. A menu without it leaves that to the entity beneath.
#[derive(Component, Default)]
pub struct HasPicture;

/// Marks the one entity that decides it now.
#[derive(Component)]
pub struct Shown;

/// The stage whose picture is built, once no shader is still compiling. The view sets it.
///
/// Pictures are made in the background. Whatever steps a run waits for this, so that no ball rolls unseen.
#[derive(Resource, Default)]
pub struct ReadyPicture(pub Option<Weak<Stage>>);

impl ReadyPicture {
    pub fn is_of(&self, stage: &Arc<Stage>) -> bool {
        self.0.as_ref().is_some_and(|ready| ready.as_ptr() == Arc::as_ptr(stage))
    }
}

/// Marks an entity whose [`RunFrame`] is heard as well as seen.
#[derive(Component, Default)]
pub struct Audible;

/// One frame of one run. Insert a new one in each frame in which the run is shown: its readers follow changes.
#[derive(Component)]
pub struct RunFrame {
    pub stage: Arc<Stage>,
    pub state: State,
    /// How far through the latest tick the frame falls, from 0 to 1.
    pub fraction: f64,
    pub eye: Eye,
    pub seat: Seat,
    pub ghosts: Vec<Ghost>,
    pub news: RunNews,
}

/// What has happened to a run since its last frame.
#[derive(Default)]
pub struct RunNews {
    pub events: Vec<Event>,
    /// Whether time has passed. It has not in a pause or a countdown.
    pub has_advanced: bool,
    /// Whether time has jumped, as on a retry, a rewind or a seek.
    pub has_jumped: bool,
    /// The real time that its ticks took.
    pub stepping: Duration,
}

impl RunNews {
    pub fn of_a_jump() -> Self {
        Self { has_jumped: true, ..default() }
    }
}

impl RunFrame {
    /// A whole-window frame of a stage in which nothing is happening.
    pub fn still(stage: &Arc<Stage>, state: &State, eye: Eye) -> Self {
        Self {
            stage: stage.clone(),
            state: state.clone(),
            fraction: 1.0,
            eye,
            seat: Seat::ALONE,
            ghosts: Vec::new(),
            news: RunNews::default(),
        }
    }

    pub fn ball_position(&self) -> DVec3 {
        self.state.position_at(self.fraction)
    }
}

/// Another run's ball, or another racer's.
#[derive(Clone, Copy, Debug)]
pub struct Ghost {
    pub position: DVec3,
    pub tint: Color,
}

/// One player's part of a split screen, for one to four players.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seat {
    pub index: usize,
    pub count: usize,
}

impl Seat {
    pub const ALONE: Self = Self { index: 0, count: 1 };

    /// Its part of the window, from (0, 0) at the top left to (1, 1). Two sit side by side, and more in quarters.
    pub fn area(self) -> Rect {
        let width = if self.count > 1 { 0.5 } else { 1.0 };
        let height = if self.count > 2 { 0.5 } else { 1.0 };
        let size = Vec2::new(width, height);
        let corner = Vec2::new((self.index % 2) as f32, (self.index / 2) as f32) * size;
        Rect::from_corners(corner, corner + size)
    }
}
