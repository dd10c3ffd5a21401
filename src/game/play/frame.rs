//! What a mode hands to the picture and the sound in each frame.

use std::sync::{Arc, Weak};
use std::time::Duration;

use bevy::prelude::*;
use tiltway::camera::Eye;
use tiltway::math::DVec3;
use tiltway::party::{Match, MatchEvent, Wings};
use tiltway::save::Medal;
use tiltway::sim::{Contact, Event, Outcome, State};
use tiltway::stage::Stage;

use crate::game::palette::PARTY_COLOURS;

/// The closing speed of the hardest hit that looks, sounds and feels unlike a softer one, in m/s.
const HARDEST_HIT: f64 = 16.0;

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
    /// The other balls, if the run is one ball's part in a match.
    pub party: Option<PartyFrame>,
}

/// One frame of a match, as one of its players sees it.
#[derive(Clone, Debug)]
pub struct PartyFrame {
    /// The player whose `State` the frame has.
    pub own: usize,
    /// Every ball, by player.
    pub balls: Vec<PartyBall>,
    /// What has happened since the last frame. It is the same in every seat's frame.
    pub events: Vec<MatchEvent>,
    pub wind: DVec3,
    /// Seconds, of the round or of its flight.
    pub time_left: f64,
}

impl PartyFrame {
    /// A match as it stands, `fraction` of the way through its latest tick, with no events.
    pub fn of(round: &Match, own: usize, fraction: f64, character_of: impl Fn(usize) -> usize) -> Self {
        let ball_of = |player| {
            let ball = round.ball(player);
            PartyBall {
                position: ball.position_at(fraction),
                velocity: ball.velocity(),
                down: ball.down(),
                contact: ball.contact(),
                character: character_of(player),
                colour: PARTY_COLOURS[player],
                charge: round.charge(player),
                has_open_wings: round.wings(player) == Wings::Open,
                is_in_play: ball.is_in_play(),
                outcome: ball.ending().map(|ending| ending.outcome),
            }
        };
        Self {
            own,
            balls: (0..round.setup().players).map(ball_of).collect(),
            events: Vec::new(),
            wind: round.wind(),
            time_left: round.time_left(),
        }
    }

    /// Each with its player.
    pub fn other_balls(&self) -> impl Iterator<Item = (usize, &PartyBall)> {
        self.balls.iter().enumerate().filter(|&(player, _)| player != self.own)
    }

    pub fn own_ball(&self) -> &PartyBall {
        &self.balls[self.own]
    }
}

/// One player's ball in a match.
#[derive(Clone, Copy, Debug)]
pub struct PartyBall {
    /// Where it is at the frame's fraction of the tick.
    pub position: DVec3,
    pub velocity: DVec3,
    pub down: DVec3,
    pub contact: Option<Contact>,
    /// An index into the view's list of balls.
    pub character: usize,
    pub colour: Color,
    /// How much of a dash it has charged, from 0 to 1.
    pub charge: f64,
    pub has_open_wings: bool,
    pub is_in_play: bool,
    /// Why it is out of play, if it has fallen, been crushed or finished.
    pub outcome: Option<Outcome>,
}

/// How hard two balls hit at this closing speed, from 0 to 1.
pub fn hit_strength(speed: f64) -> f32 {
    (speed / HARDEST_HIT).min(1.0) as f32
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
            party: None,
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
    /// The same, in a ball of the ghost's tint, as in a match.
    InTintedBall(usize),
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
