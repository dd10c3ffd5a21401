//! What every mode shares: the fly-over, the countdown, the pause, and a run for each player.

use std::sync::Arc;

use bevy::prelude::*;
use serde_json::json;
use tiltway::camera::{self, Eye, Flight};
use tiltway::sound::Effect;
use tiltway::stage::Stage;

use crate::game::attempt::Attempt;
use crate::game::audio::{RunAudio, Sounds};
use crate::game::input::{Action, Context, Controls, Device};
use crate::game::playtest::Moment;
use crate::game::run::{Pace, Run};
use crate::game::saves::Saves;
use crate::game::screens::{elapsed, scene};
use crate::game::settings::Settings;
use crate::game::ui::{Notices, PLAYERS};
use crate::game::view::{Ghost, Ready, Seat};

const FLY_OVER_SECONDS: f64 = 3.5;
pub const BEAT: f64 = 0.5;
/// How long the end of a run is watched before anything covers it.
const AFTERMATH: f64 = 1.3;
/// The view needs this many frames to notice a new stage, and until then says that the old one is ready.
const SETTLING_FRAMES: u8 = 2;
/// A ghost nearer than this, in metres, would only veil the player's own ball.
const NEAREST_GHOST: f64 = 0.3;

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    /// Frames left before the view may be believed.
    Preparing(u8),
    /// From 0 to 1.
    FlyOver(f64),
    Countdown {
        beats: u8,
        passed: f64,
    },
    Rolling,
}

pub struct Player {
    pub run: Run,
    /// None for a lone player, who steers with whatever was last used.
    pub device: Option<Device>,
    /// Seconds that a racer spent on earlier tries.
    pub carried: f64,
    /// Seconds since the run ended.
    pub aftermath: f64,
    ear: RunAudio,
}

impl Player {
    pub fn time(&self) -> f64 {
        self.carried + self.run.state().time()
    }

    pub fn is_done(&self) -> bool {
        self.aftermath > AFTERMATH
    }

    /// Announces the run if it is being given up.
    pub fn abandon(&self, world: &mut World) {
        self.run.unfinished().into_iter().for_each(|replay| _ = Attempt::announce(world, self.run.stage(), replay));
    }

    pub fn retry(&mut self, world: &mut World) {
        self.abandon(world);
        self.run.retry(world.resource::<Settings>().more_time);
        self.aftermath = 0.0;
    }
}

pub struct Session {
    pub stage: Arc<Stage>,
    pub players: Vec<Player>,
    pub phase: Phase,
    pub is_paused: bool,
    pub allows_practice: bool,
    /// Whether time passed in this frame, so that there is something to hear.
    has_moved: bool,
    flight: Flight,
    overview: Eye,
}

impl Session {
    pub fn new(stage: Arc<Stage>, more_time: bool, devices: impl IntoIterator<Item = Option<Device>>) -> Self {
        let run = || Run::new(stage.clone(), more_time);
        let player = |device| Player { run: run(), device, carried: 0.0, aftermath: 0.0, ear: RunAudio::default() };
        let (players, phase) = (devices.into_iter().map(player).collect(), Phase::Preparing(SETTLING_FRAMES));
        let (flight, overview) = (Flight::over(&stage), camera::overview(&stage));
        Self { stage, players, phase, is_paused: false, allows_practice: false, has_moved: false, flight, overview }
    }

    pub fn context(&self, has_card: bool) -> Context {
        if has_card || self.is_paused { Context::Card } else { Context::Rolling }
    }

    /// Starts everyone again, after a countdown of so many beats.
    pub fn restart(&mut self, world: &mut World, beats: u8) {
        for player in &mut self.players {
            player.retry(world);
            player.carried = 0.0;
        }
        self.is_paused = false;
        if !matches!(self.phase, Phase::Preparing(_)) {
            self.phase = Phase::Countdown { beats, passed: 0.0 };
        }
    }

    /// The first player's run so far.
    pub fn moment(&self) -> Moment {
        Moment::at_end_of(self.players[0].run.replay())
    }

    pub fn interrupt(&mut self) {
        self.is_paused |= !self.players.iter().all(Player::is_done);
    }

    pub fn close(&self, world: &mut World) {
        self.players.iter().for_each(|player| player.abandon(world));
    }

    /// Plays one frame. Gives each run that ended in it, with its player's index.
    pub fn advance(&mut self, world: &mut World) -> Vec<(usize, Attempt)> {
        self.mind_interruptions(world);
        let seconds = if self.is_paused { 0.0 } else { elapsed(world) };
        self.phase = match self.phase {
            Phase::Preparing(0) if world.resource::<Ready>().0 => Phase::FlyOver(0.0),
            Phase::Preparing(frames) => Phase::Preparing(frames.saturating_sub(1)),
            _ if self.is_paused => self.phase,
            Phase::FlyOver(progress) if progress < 1.0 && !world.resource::<Controls>().touched => {
                Phase::FlyOver((progress + seconds / FLY_OVER_SECONDS).min(1.0))
            }
            Phase::FlyOver(_) => Phase::Countdown { beats: 3, passed: 0.0 },
            Phase::Countdown { beats, passed } => count(world, beats, passed, seconds),
            Phase::Rolling => {
                self.has_moved = true;
                return (0..self.players.len()).filter_map(|index| Some((index, self.roll(world, index)?))).collect();
            }
        };
        Vec::new()
    }

    fn roll(&mut self, world: &mut World, index: usize) -> Option<Attempt> {
        let (controls, player, seconds) = (world.resource::<Controls>(), &mut self.players[index], elapsed(world));
        let is_practising = |action| self.allows_practice && controls.is_held(action);
        let game_speed = world.resource::<Settings>().game_speed.into();
        let (pace, stick) =
            (Pace { game_speed, slow_motion: is_practising(Action::Slow) }, controls.tilt(player.device));
        let ended = if is_practising(Action::Rewind) {
            player.run.rewind(seconds);
            None
        } else {
            player.run.advance(seconds, pace, |_| stick.as_dvec2())
        };
        player.aftermath = if player.run.state().ending().is_some() { player.aftermath + seconds } else { 0.0 };
        ended.map(|replay| Attempt::announce(world, &self.stage, replay))
    }

    fn mind_interruptions(&mut self, world: &mut World) {
        let controls = world.resource::<Controls>();
        let mut in_use = self.players.iter().map(|player| player.device.unwrap_or(controls.steering));
        let lost_pad =
            controls.unplugged.contains(&controls.latest) || in_use.any(|it| controls.unplugged.contains(&it));
        // A racer whose pad has gone takes any that is free.
        for index in 0..self.players.len() {
            let is_free = |pad| self.players.iter().all(|player| player.device != Some(pad));
            let free = controls.devices().find(|&device| matches!(device, Device::Pad(_)) && is_free(device));
            let device = &mut self.players[index].device;
            if free.is_some() && device.is_some_and(|own| controls.devices().all(|device| device != own)) {
                *device = free;
            }
        }
        if !self.players.iter().all(Player::is_done) {
            self.is_paused ^= controls.action() == Some(Action::Pause);
        }
        if controls.lost_focus || lost_pad {
            self.interrupt();
        }
        if lost_pad {
            world.resource_mut::<Notices>().tell("A pad was unplugged.");
        }
    }

    /// Shows and sounds this frame. Each player sees the others as ghosts, and `ghost` too.
    pub fn draw(&mut self, world: &mut World, ghost: Option<Ghost>) {
        let (count, has_moved) = (self.players.len(), std::mem::take(&mut self.has_moved));
        let is_still = world.resource::<Settings>().comfort.reduced_motion;
        let shots: Vec<_> = self.players.iter_mut().map(|player| (player.run.shot(), &mut player.ear)).collect();
        let balls: Vec<_> = shots.iter().map(|(shot, _)| shot.state.position_at(shot.share)).collect();
        for (index, (mut shot, ear)) in shots.into_iter().enumerate() {
            shot.eye = match self.phase {
                Phase::Preparing(_) | Phase::FlyOver(_) if is_still => self.overview,
                Phase::Preparing(_) => self.flight.eye(0.0),
                Phase::FlyOver(progress) => self.flight.eye(progress),
                _ => shot.eye,
            };
            if has_moved || shot.jumped {
                ear.listen(&shot, &mut world.resource_mut());
            }
            let others = (0..count).filter(|&other| other != index);
            let ghosts = others.map(|other| Ghost { position: balls[other], tint: PLAYERS[other] }).chain(ghost);
            let ghosts = ghosts.filter(|ghost| ghost.position.distance(balls[index]) > NEAREST_GHOST);
            scene::draw(world, Seat { index, count }, shot, ghosts.collect());
        }
        world.resource_mut::<Sounds>().play_music_of(&self.stage);
    }
}

fn count(world: &mut World, beats: u8, before: f64, seconds: f64) -> Phase {
    let passed = before + seconds;
    if passed >= f64::from(beats) * BEAT {
        world.resource_mut::<Sounds>().play(Effect::Go);
        world.resource::<Saves>().print(json!({"event": "go"}));
        return Phase::Rolling;
    }
    if (passed / BEAT).ceil() > (before / BEAT).ceil() {
        world.resource_mut::<Sounds>().play(Effect::Count);
    }
    Phase::Countdown { beats, passed }
}
