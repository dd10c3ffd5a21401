//! The order of a tick.

use std::sync::Arc;

use super::state::Scratch;
use super::{Contact, Ending, Event, EventKind, Input, Outcome, State};
use crate::math::DVec3;
use crate::mechanics::{TickContext, World, is_submerged};
use crate::physics::{Arrival, Ball, ContactSummary, Halt, Happened, PlainTick};
use crate::scene::{TICK, TICK_RATE};
use crate::stage::Stage;

/// The fraction of the way to its target that the lean goes in a tick: 1 − exp(−tick ÷ 75 ms).
const LEAN_RATE: f64 = 0.105_160_683_185_630_23;
/// A ball that is this many metres below the stage's extent has fallen.
const FALL_MARGIN: f64 = 10.0;
/// A ball that has been through this many wormholes in one tick spends the rest of it in the last.
const MAX_WARPS: u32 = 8;
/// How many mechanics that act on every tick, such as seesaws, count as one unit of work.
const LISTENERS_A_UNIT: usize = 6;
/// A softer impact, in m/s, is not an event.
const AUDIBLE_IMPACT: f64 = 1.0;
/// The fraction of its speed that the ball keeps each tick, as it floats to rest after a goal.
const VICTORY_GLIDE: f64 = 0.96;

/// Advances a run by one tick. After its end the ball and the stage go on moving, for show.
pub fn step(stage: &Stage, state: &mut State, input: Input) {
    if state.passed_limit().is_some() {
        return state.skip_tick();
    }
    let mut scratch = state.begin_tick(stage);
    match state.ending.map(|ending| ending.outcome) {
        None => {
            let score = state.world.score;
            steer(stage, &mut state.world, input);
            match scratch.plain_stepper(stage, &mut state.world).advance() {
                Some(PlainTick::InAir) => {}
                Some(PlainTick::Rolled { body, contact }) => state.contact = Some(contact_with(stage, body, &contact)),
                None => move_ball(stage, state, &mut scratch),
            }
            finish_tick(stage, state, &mut scratch, score);
        }
        Some(Outcome::Crushed) => {}
        Some(outcome) => {
            steer(stage, &mut state.world, Input { stick: [0, 0], ..input });
            coast(stage, &mut state.world, &mut scratch, outcome);
        }
    }
    state.end_tick(scratch);
}

impl State {
    /// Applies the actions that are due and moves the clocks on. Gives the caches, for [`end_tick`](Self::end_tick).
    #[inline(always)]
    pub(super) fn begin_tick(&mut self, stage: &Stage) -> Box<Scratch> {
        let kept = self.scratch.take().filter(|scratch| Arc::ptr_eq(&scratch.stage_identity, &stage.identity));
        let mut scratch = kept.unwrap_or_else(|| Box::new(Scratch::new(stage)));
        self.events.clear();
        self.previous_position = self.position();
        self.contact = None;
        self.world.timeline.jolted = false;
        scratch.meter = self.work.meter();
        scratch.meter.charge(stage.installed.tick_listeners.len() / LISTENERS_A_UNIT);
        if self.world.queue.has_due(self.world.timeline.tick) {
            scratch.poses.invalidate();
            stage.rules.apply(&mut scratch.context(stage, &mut self.world, &mut self.events));
        }
        self.tick += 1;
        self.world.timeline.tick += 1;
        for hinge in &mut self.world.timeline.hinges {
            hinge.before = hinge.angle;
            hinge.angle += hinge.speed * TICK;
        }
        scratch.poses.invalidate();
        scratch.effects.clear();
        scratch.work.begin_tick();
        scratch
    }

    /// Pays for the tick's work, stops the run if that has passed a limit, and takes the caches back.
    #[inline]
    pub(super) fn end_tick(&mut self, scratch: Box<Scratch>) {
        self.work.pay(&scratch.meter, self.world.queue.len());
        if self.work.passed.is_some() && self.ending.is_none() {
            let time = (self.time() * 1000.0).round() / 1000.0;
            self.ending = Some(Ending { outcome: Outcome::Timeout, time, goal: None, warp: 0 });
        }
        self.scratch = Some(scratch);
    }

    /// Counts a tick of a run that a limit has stopped. Nothing moves in it.
    pub(super) fn skip_tick(&mut self) {
        self.tick += 1;
        self.events.clear();
        self.previous_position = self.position();
    }
}

/// Moves the lean towards the stick.
#[inline(always)]
fn steer(stage: &Stage, world: &mut World, input: Input) {
    let [right, forward] = input.axes(world.down, world.forward);
    let [x, y] = input.stick.map(|axis| stage.lean_tangents[axis.unsigned_abs() as usize].copysign(axis.into()));
    world.lean += (right * x + forward * y - world.lean) * LEAN_RATE;
    // Left to decay for ever, it would reach the subnormal numbers, which are slow.
    if world.lean.length_squared() < 1e-24 {
        world.lean = DVec3::ZERO;
    }
    world.heading = input.heading;
}

/// Moves the ball through the tick, and has the mechanics answer what it met.
#[inline(never)]
fn move_ball(stage: &Stage, state: &mut State, scratch: &mut Scratch) {
    let gravity = stage.physics.gravity;
    let mut from = 0.0;
    for warps in 1..=MAX_WARPS {
        let progress = scratch.stepper(stage, &mut state.world, gravity).advance(from);
        deliver_notices(stage, state, scratch);
        match progress {
            Err(Halt::Interrupted(fraction)) => from = fraction,
            Err(Halt::Crushed(fraction)) => return scratch.effects.end_run(fraction, Outcome::Crushed),
            Err(Halt::OutOfWork) | Ok(()) => break,
        }
        // After its last wormhole the ball waits for the tick's end, so that is when it must have room.
        let until = if warps == MAX_WARPS { 1.0 } else { from };
        scratch.stepper(stage, &mut state.world, gravity).arrive(until, Arrival::Flying);
        if from == 1.0 {
            break;
        }
    }
    if state.events.iter().any(|event| event.kind == EventKind::Warp) {
        state.previous_position = state.position() - state.velocity() * TICK;
    }
}

/// Turns the service's notices into events, and hands each to its body's listeners.
#[inline]
fn deliver_notices(stage: &Stage, state: &mut State, scratch: &mut Scratch) {
    let Scratch { work, poses, effects, meter, .. } = scratch;
    let mut context = TickContext {
        service: &stage.service,
        scene: &stage.scene,
        poses,
        meter,
        world: &mut state.world,
        effects,
        events: &mut state.events,
        object: 0,
        fraction: 0.0,
    };
    let mut hardest_impulse = -1.0;
    for notice in &work.notices {
        // Notices are in order of time, and those after the run's end are dropped.
        if context.effects.end.is_some_and(|end| notice.fraction > end.fraction + 1e-6) {
            break;
        }
        let owner = stage.service.bodies[notice.body].owner;
        context.object = stage.event_sources[owner] as usize;
        context.fraction = notice.fraction;
        match notice.what {
            Happened::Pressed(press) => {
                let object = context.object;
                if press.impulse > hardest_impulse {
                    hardest_impulse = press.impulse;
                    state.contact = Some(contact_with(stage, notice.body, &press));
                }
                if press.impact > AUDIBLE_IMPACT {
                    let kind = EventKind::Impact { speed: press.impact };
                    context.events.push(Event { object, position: press.point, kind });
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

#[inline]
fn contact_with(stage: &Stage, body: usize, summary: &ContactSummary) -> Contact {
    let object = stage.event_sources[stage.service.bodies[body].owner] as usize;
    Contact { object, point: summary.point, normal: summary.normal, surface_velocity: summary.surface_velocity }
}

/// Settles the tick's effects, sends its rules, and sees whether the run is over.
#[inline]
fn finish_tick(stage: &Stage, state: &mut State, scratch: &mut Scratch, old_score: u32) {
    let mut context = scratch.context(stage, &mut state.world, &mut state.events);
    for listener in &stage.installed.tick_listeners {
        context.object = listener.object;
        listener.behaviour.finish_tick(&mut context);
    }
    context.settle();
    let source_of = |body: usize| stage.event_sources[stage.service.bodies[body].owner] as usize;
    stage.rules.watches.announce_releases(&mut context, source_of);
    stage.rules.watches.announce_clocks(&mut context);
    if !context.events.is_empty() {
        stage.rules.send(&mut context);
    }
    if context.world.score != old_score {
        context.meter.charge(stage.installed.locks.len() / 32);
        let gained = old_score + 1..=context.world.score;
        for lock in stage.installed.locks.iter().filter(|lock| gained.contains(&lock.score)) {
            context.announce_at(lock.goal, EventKind::Unlock);
        }
    }
    if is_below_stage(stage, &context.world.ball, context.world.down) {
        context.effects.end_run(1.0, Outcome::Fall);
    }
    if scratch.effects.reached_checkpoint {
        state.save_checkpoint(stage, scratch);
    }
    // A checkpoint from which the ball falls at once would hold it for the rest of the run.
    let has_just_returned = state.returned_on == Some(state.tick - 1);
    if scratch.effects.end.is_some_and(|end| end.outcome == Outcome::Fall)
        && !has_just_returned
        && state.return_to_checkpoint(stage, scratch)
    {
        scratch.effects.end = None;
    }
    let tick_start = f64::from(state.tick - 1);
    if state.last_tick - tick_start <= 1.0 + 1e-9 {
        scratch.effects.end_run((state.last_tick - tick_start).min(1.0), Outcome::Timeout);
    }
    // A tick that gave up part of its work has no result to trust.
    if let Some(end) = scratch.effects.end.filter(|_| !scratch.meter.is_exhausted()) {
        let time = ((tick_start + end.fraction) * 1000.0 / f64::from(TICK_RATE)).round() / 1000.0;
        state.ending = Some(Ending { outcome: end.outcome, time, goal: end.goal, warp: end.warp });
        if let Some(object) = end.goal {
            state.events.push(Event { object, position: state.position(), kind: EventKind::Goal });
        }
    }
}

#[inline]
fn is_below_stage(stage: &Stage, ball: &Ball, down: DVec3) -> bool {
    let lowest = DVec3::select(down.cmpgt(DVec3::ZERO), stage.extent.max, stage.extent.min);
    (ball.position - lowest).dot(down) > FALL_MARGIN
}

/// Moves the ball after the end, when nothing answers it any more.
fn coast(stage: &Stage, world: &mut World, scratch: &mut Scratch, outcome: Outcome) {
    world.field_acceleration = DVec3::ZERO;
    for hinge in &mut world.timeline.hinges {
        hinge.speed = 0.0;
    }
    if outcome == Outcome::Goal {
        world.ball.velocity = (world.ball.velocity + world.down) * VICTORY_GLIDE - world.down;
    } else if is_submerged(world) {
        world.ball.velocity = DVec3::ZERO;
    }
    let gravity = if outcome == Outcome::Goal { 0.0 } else { stage.physics.gravity };
    // No mechanic answers a halt, so the ball only loses the rest of this tick.
    scratch.stepper(stage, world, gravity).advance(0.0).ok();
    scratch.work.notices.clear();
}
