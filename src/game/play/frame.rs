//! What a mode hands to the picture and the sound in each frame.

use std::sync::{Arc, Weak};
use std::time::Duration;

use bevy::prelude::*;
use tiltway::camera::Eye;
use tiltway::math::DVec3;
use tiltway::save::Medal;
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
    /// For a picture with no perspective: the metres from its top to its bottom.
    pub orthographic_height: Option<f32>,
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
            orthographic_height: None,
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
    /// With none, the shell is empty.
    pub runner: Option<GhostRunner>,
    pub trail: Option<Trail>,
}

impl Ghost {
    /// An empty shell.
    pub fn new(position: DVec3, tint: Color) -> Self {
        Self { position, tint, runner: None, trail: None }
    }
}

/// The character who runs in a ghost.
#[derive(Clone, Copy, Debug)]
pub struct GhostRunner {
    pub character: Character,
    pub velocity: DVec3,
    pub down: DVec3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Character {
    /// The same one as is in the player's ball.
    Player,
    /// The one who holds this medal's time.
    Rival(Medal),
    /// An index into the view's list of balls. It is drawn in its own ball, and not in the ghost's tint.
    InOwnBall(usize),
}

pub const TRAIL_BEADS: usize = 20;

/// A line of beads along the way that a ghost has just taken.
#[derive(Clone, Copy, Debug)]
pub struct Trail {
    /// The newest comes first.
    pub beads: [DVec3; TRAIL_BEADS],
    /// How much of the time until the next bead has passed.
    pub fraction: f64,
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
