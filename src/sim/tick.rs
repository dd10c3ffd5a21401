//! The order of a tick.

use std::sync::Arc;

use super::state::Scratch;
use super::{Contact, Ending, Event, EventKind, Input, Outcome, State};
use crate::math::DVec3;
use crate::mechanics::{Context, World};
use crate::physics::{BALL_RADIUS, Ball, Forces, Happened, Progress, Space, Step};
use crate::scene::{TICK, TICK_RATE};
use crate::stage::Stage;

/// The share of the way to its target that the lean goes in a tick: 1 − exp(−tick ÷ 75 ms).
const LEAN_RATE: f64 = 0.105_160_683_185_630_23;
/// Metres beyond the stage's extent.
const FALL_MARGIN: f64 = 10.0;
/// A ball that has been through this many wormholes in one tick spends the rest of it in the last.
const MOST_PASSAGES: u32 = 8;
/// A softer impact, in m/s, is not an event.
const AUDIBLE_IMPACT: f64 = 1.0;
/// The share of its speed that the ball keeps each tick, as it floats to rest after a goal.
const VICTORY_GLIDE: f64 = 0.96;

/// Advances a run by one tick. After its end the ball and the stage go on moving, for show.
pub fn step(stage: &Stage, state: &mut State, input: Input) {
    let mut scratch = state.begin_tick(stage);
    match state.ending.map(|ending| ending.outcome) {
        None => {
            let score = state.world.score;
            steer(stage, &mut state.world, input);
            roll(stage, state, &mut scratch);
            conclude(stage, state, &mut scratch, score);
        }
        Some(Outcome::Crushed) => {}
        Some(outcome) => {
            steer(stage, &mut state.world, Input { stick: [0, 0], ..input });
            coast(stage, &mut state.world, &mut scratch, outcome);
        }
    }
    state.scratch = Some(scratch);
}

impl State {
    /// Applies the actions that are due and moves the clocks on. Lends out the caches.
    #[inline]
    pub(super) fn begin_tick(&mut self, stage: &Stage) -> Box<Scratch> {
        let kept = self.scratch.take().filter(|scratch| Arc::ptr_eq(&scratch.token, &stage.token));
        let mut scratch = kept.unwrap_or_else(|| Box::new(Scratch::new(stage)));
        self.events.clear();
        (self.previous, self.contact, self.world.timeline.jolted) = (self.position(), None, false);
        if !self.world.queue.is_empty() {
            scratch.poses.invalidate();
            stage.rules.apply(&mut scratch.context(stage, &mut self.world, &mut self.events));
        }
        self.tick += 1;
        self.world.timeline.tick += 1;
        for hinge in &mut self.world.timeline.hinges {
            (hinge.before, hinge.angle) = (hinge.angle, hinge.angle + hinge.speed * TICK);
        }
        scratch.poses.invalidate();
        scratch.effects.clear();
        scratch.work.begin_tick();
        scratch
    }

    /// Keeps the world for a fall to return to, with the ball at rest on the checkpoint.
    pub(super) fn save_checkpoint(&mut self, stage: &Stage, scratch: &mut Scratch) {
        let (Some(saved), Some(checkpoint)) = (&mut self.saved, self.world.checkpoint) else { return };
        saved.copy_from(&self.world);
        let mut context = scratch.context(stage, saved, &mut self.events);
        // It stands on its own floor, which is not always the way that *down* points.
        let frame = context.space().frame(checkpoint, 1.0);
        let position = frame.origin() + frame.turn.y_axis * BALL_RADIUS;
        let velocity = context.space().velocity_at(checkpoint, position, 1.0);
        saved.ball.put(position, velocity);
        (saved.lean, saved.blown, saved.sunk) = (DVec3::ZERO, DVec3::ZERO, 0.0);
    }

    /// Gives false if no checkpoint has been passed.
    pub(super) fn return_to_checkpoint(&mut self) -> bool {
        let (Some(saved), Some(object)) = (&self.saved, self.world.checkpoint) else { return false };
        self.world.copy_from(saved);
        (self.previous, self.contact) = (self.position(), None);
        self.events.push(Event { object, position: self.previous, kind: EventKind::Return });
        true
    }
}

#[inline]
fn steer(stage: &Stage, world: &mut World, input: Input) {
    let [right, forward] = input.axes(world.down, world.forward);
    let [x, y] = input.stick.map(|axis| stage.tangents[axis.unsigned_abs() as usize].copysign(axis.into()));
    world.lean += (right * x + forward * y - world.lean) * LEAN_RATE;
    // Left to decay for ever, it would reach the subnormal numbers, which are slow.
    if world.lean.length_squared() < 1e-24 {
        world.lean = DVec3::ZERO;
    }
    world.heading = input.heading;
}

#[inline]
fn advance(stage: &Stage, world: &mut World, scratch: &mut Scratch, gravity: f64, from: f64) -> Progress {
    let leaning_down = (world.down + world.lean).normalize();
    let forces = Forces { acceleration: leaning_down * gravity + world.blown, down: world.down, leaning_down };
    let (service, scene, sunk) = (&stage.service, &stage.scene, world.down * world.sunk);
    let space = Space { service, scene, timeline: &world.timeline, poses: &mut scratch.poses, sunk };
    Step { space, work: &mut scratch.work, ball: &mut world.ball, forces }.advance(from)
}

/// Moves the ball through the tick, and has the mechanics answer what it met.
#[inline]
fn roll(stage: &Stage, state: &mut State, scratch: &mut Scratch) {
    let mut from = 0.0;
    for _ in 0..MOST_PASSAGES {
        let progress = advance(stage, &mut state.world, scratch, stage.physics.gravity, from);
        deliver(stage, state, scratch);
        match progress {
            Progress::Interrupted(share) if share < 1.0 => from = share,
            Progress::Crushed(share) => return scratch.effects.end(share, Outcome::Crushed, None),
            _ => break,
        }
    }
    if state.events.iter().any(|event| event.kind == EventKind::Warp) {
        state.previous = state.position() - state.velocity() * TICK;
    }
}

#[inline]
fn deliver(stage: &Stage, state: &mut State, scratch: &mut Scratch) {
    let Scratch { work, poses, effects, .. } = scratch;
    let (service, scene, world, events) = (&stage.service, &stage.scene, &mut state.world, &mut state.events);
    let mut context = Context { service, scene, poses, world, effects, events, object: 0, share: 0.0 };
    let mut hardest = -1.0;
    for notice in &work.notices {
        // What comes after the end has not happened.
        if context.effects.end.is_some_and(|end| notice.share > end.share + 1e-6) {
            break;
        }
        let owner = service.bodies[notice.body].owner;
        (context.object, context.share) = (stage.speakers[owner] as usize, notice.share);
        match notice.what {
            Happened::Pressed(press) => {
                let (object, point, normal) = (context.object, press.point, press.normal);
                if press.impulse > hardest {
                    hardest = press.impulse;
                    state.contact = Some(Contact { object, point, normal, surface_velocity: press.surface_velocity });
                }
                if press.impact > AUDIBLE_IMPACT {
                    let kind = EventKind::Impact { speed: press.impact };
                    context.events.push(Event { object, position: point, kind });
                }
            }
            Happened::Touched => context.announce(EventKind::Touch),
            Happened::Launched => context.announce(EventKind::Launch),
            Happened::Entered if stage.installed.is_shape[notice.body] => context.announce(EventKind::Enter),
            Happened::Left if stage.installed.is_shape[notice.body] => context.announce(EventKind::Exit),
            _ => {}
        }
        for listener in &stage.installed.listeners[notice.body] {
            context.object = listener.object;
            listener.behaviour.answer(&notice.what, &mut context);
        }
    }
    work.notices.clear();
}

/// Settles the tick's effects, sends its rules, and sees whether the run is over.
#[inline]
fn conclude(stage: &Stage, state: &mut State, scratch: &mut Scratch, old_score: u32) {
    let mut context = scratch.context(stage, &mut state.world, &mut state.events);
    for ticker in &stage.installed.tickers {
        context.object = ticker.object;
        ticker.behaviour.finish_tick(&mut context);
    }
    context.settle();
    stage.rules.send(&mut context);
    if context.world.score != old_score {
        let gained = old_score + 1..=context.world.score;
        for &(goal, _) in stage.installed.locks.iter().filter(|lock| gained.contains(&lock.1)) {
            context.announce_at(goal, EventKind::Unlock);
        }
    }
    if is_out(stage, &context.world.ball, context.world.down) {
        context.effects.end(1.0, Outcome::Fall, None);
    }
    if scratch.effects.reached_checkpoint && scratch.effects.end.is_none() {
        state.save_checkpoint(stage, scratch);
    }
    if scratch.effects.end.is_some_and(|end| end.outcome == Outcome::Fall) && state.return_to_checkpoint() {
        scratch.effects.end = None;
    }
    let tick_start = f64::from(state.tick - 1);
    if state.last_tick - tick_start <= 1.0 + 1e-9 {
        scratch.effects.end((state.last_tick - tick_start).min(1.0), Outcome::Timeout, None);
    }
    if let Some(end) = scratch.effects.end {
        let time = ((tick_start + end.share) * 1000.0 / f64::from(TICK_RATE)).round() / 1000.0;
        let (goal, warp) = end.goal.unzip();
        state.ending = Some(Ending { outcome: end.outcome, time, goal, warp: warp.unwrap_or(0) });
        state.events.extend(goal.map(|object| Event {
            object,
            position: state.world.ball.position,
            kind: EventKind::Goal,
        }));
    }
}

#[inline]
fn is_out(stage: &Stage, ball: &Ball, down: DVec3) -> bool {
    let lowest = DVec3::select(down.cmpgt(DVec3::ZERO), stage.extent.max, stage.extent.min);
    (ball.position - lowest).dot(down) > FALL_MARGIN
}

/// Moves the ball after the end, when nothing answers it any more.
fn coast(stage: &Stage, world: &mut World, scratch: &mut Scratch, outcome: Outcome) {
    world.blown = DVec3::ZERO;
    world.timeline.hinges.iter_mut().for_each(|hinge| hinge.speed = 0.0);
    if outcome == Outcome::Goal {
        world.ball.velocity = (world.ball.velocity + world.down) * VICTORY_GLIDE - world.down;
    } else if world.sunk >= 2.0 * BALL_RADIUS {
        world.ball.velocity = DVec3::ZERO;
    }
    advance(stage, world, scratch, if outcome == Outcome::Goal { 0.0 } else { stage.physics.gravity }, 0.0);
    scratch.work.notices.clear();
}
