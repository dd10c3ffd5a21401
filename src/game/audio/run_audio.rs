//! The sound of a run: a voice for each event, and loops that follow the ball.

use std::sync::Arc;

use bevy::prelude::Component;
use tiltway::math::DVec3;
use tiltway::sim::{Event, EventKind, Outcome, State};
use tiltway::sound::{Effect, Loop};
use tiltway::stage::Stage;

use super::emitters::Emitters;
use super::match_audio::play_match;
use super::mechanic_sounds::MechanicSounds;
use super::sounds::Sounds;
use crate::game::play::RunFrame;

/// The speed at which rolling is at its loudest, in m/s.
const FULL_SPEED: f32 = 20.0;
const SOFTEST_IMPACT: f32 = 1.5;
const HARD_IMPACT: f32 = 9.0;
/// Pickups this close together, in seconds, climb a scale.
const STREAK: f64 = 1.0;
const SCALE: [f32; 6] = [1.0, 1.122, 1.26, 1.498, 1.682, 2.0];
pub const HURRY_SECONDS: f64 = 10.0;

#[derive(Component, Default)]
pub struct RunAudio {
    /// The wind volumes that the ball is in.
    winds: Vec<usize>,
    last_pickup: Option<PickupNote>,
    seconds_left: Option<f64>,
    has_ended: bool,
    emitters: Option<Emitters>,
}

#[derive(Clone, Copy)]
struct PickupNote {
    time: f64,
    /// Into [`SCALE`].
    note: usize,
}

impl RunAudio {
    /// Call it only while time is passing, since loops fall silent when it is not called.
    pub fn listen(&mut self, frame: &RunFrame, sounds: &mut Sounds) {
        let RunFrame { stage, state, news, .. } = frame;
        if news.has_jumped {
            *self = Self { has_ended: state.ending().is_some(), emitters: self.emitters.take(), ..Self::default() };
        }
        for event in &news.events {
            self.play_event(stage, state, event, sounds);
        }
        if let Some(party) = &frame.party {
            play_match(party, sounds);
        }
        match state.ending() {
            None => {
                self.count_down(frame, sounds);
                self.hold_air(state, sounds);
                self.hold_nearby(stage, state, sounds);
                hold_rolling(stage, state, sounds);
            }
            Some(ending) if !self.has_ended => sounds.play(match ending.outcome {
                Outcome::Goal => Effect::Goal,
                Outcome::Crushed => Effect::Crushed,
                Outcome::Timeout => Effect::TimeUp,
                Outcome::Fall => Effect::Fall,
            }),
            Some(_) => {}
        }
        self.has_ended = state.ending().is_some();
    }

    fn play_event(&mut self, stage: &Stage, state: &State, event: &Event, sounds: &mut Sounds) {
        let own = stage.objects.get(event.object).map(MechanicSounds::of).unwrap_or_default();
        let effect = match event.kind {
            EventKind::Impact { speed } => return play_impact(speed as f32, sounds),
            EventKind::Collect => return self.play_pickup(state.time(), sounds),
            EventKind::Enter if own.is_windy => return self.winds.push(event.object),
            EventKind::Exit => return self.winds.retain(|&wind| wind != event.object),
            EventKind::Touch => match own.touch {
                Some(effect) => effect,
                None => return,
            },
            EventKind::Launch => own.launch.unwrap_or(Effect::Spring),
            EventKind::Warp => Effect::Wormhole,
            EventKind::Gravity => Effect::Gravity,
            EventKind::Checkpoint => Effect::Checkpoint,
            EventKind::Return => Effect::Return,
            EventKind::Unlock => Effect::Unlock,
            EventKind::Switch => Effect::Switch,
            EventKind::Show => Effect::Show,
            EventKind::Hide => Effect::Hide,
            EventKind::Goal => Effect::TapeSnap,
            _ => return,
        };
        sounds.play(effect);
    }

    fn play_pickup(&mut self, time: f64, sounds: &mut Sounds) {
        let streak = self.last_pickup.filter(|last| time - last.time < STREAK);
        let note = streak.map_or(0, |last| (last.note + 1).min(SCALE.len() - 1));
        self.last_pickup = Some(PickupNote { time, note });
        sounds.play_at(Effect::Pickup, 1.0, SCALE[note]);
    }

    fn count_down(&mut self, frame: &RunFrame, sounds: &mut Sounds) {
        let of_run = || frame.state.time_limit(&frame.stage).map(|limit| limit - frame.state.time());
        let left = frame.party.as_ref().map(|party| party.time_left).or_else(of_run).map(f64::ceil);
        if left.zip(self.seconds_left).is_some_and(|(left, before)| left < before && left <= HURRY_SECONDS) {
            sounds.play(Effect::Hurry);
        }
        self.seconds_left = left;
    }

    fn hold_nearby(&mut self, stage: &Arc<Stage>, state: &State, sounds: &mut Sounds) {
        let known = self.emitters.take().filter(|emitters| emitters.are_of(stage));
        let emitters = self.emitters.insert(known.unwrap_or_else(|| Emitters::new(stage)));
        for (nearby, nearness) in emitters.in_range(stage, state) {
            sounds.hold(nearby.sound, nearness.sqrt(), nearby.pitch * (1.0 + 0.2 * nearness));
        }
    }

    fn hold_air(&self, state: &State, sounds: &mut Sounds) {
        let rush = (state.velocity().length() as f32 / FULL_SPEED - 0.7).clamp(0.0, 0.6);
        sounds.hold(Loop::Wind, if self.winds.is_empty() { rush } else { 0.9 }, 1.0 + rush);
        if state.down() != DVec3::NEG_Y {
            sounds.hold(Loop::Hum, 0.4, 1.0);
        }
    }
}

fn play_impact(speed: f32, sounds: &mut Sounds) {
    if speed > HARD_IMPACT {
        sounds.play_at(Effect::HardImpact, (speed / FULL_SPEED + 0.2).min(1.0), 1.0);
    } else if speed > SOFTEST_IMPACT {
        sounds.play_at(Effect::SoftImpact, speed / HARD_IMPACT, 0.9 + 0.02 * speed);
    }
}

fn hold_rolling(stage: &Stage, state: &State, sounds: &mut Sounds) {
    let Some(contact) = state.contact() else { return };
    let floor = MechanicSounds::of(&stage.objects[contact.object]);
    let pace = ((state.velocity() - contact.surface_velocity).length() as f32 / FULL_SPEED).min(1.5);
    sounds.hold(floor.rolling.unwrap_or(Loop::Roll), (pace * 1.4).min(1.0).powf(0.7), 0.65 + 0.85 * pace);
    let machine = if floor.belt.is_some() { Loop::Conveyor } else { Loop::Motor };
    let carried = (floor.belt.unwrap_or(contact.surface_velocity).length() as f32 / 8.0).min(1.5);
    sounds.hold(machine, (carried * 3.0).min(0.6), 0.8 + 0.3 * carried);
    if let Some(sound) = floor.while_touching {
        sounds.hold(sound, 0.55, 1.0);
    }
}
