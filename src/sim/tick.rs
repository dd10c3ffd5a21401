//! The order of a lone ball's tick.

use std::sync::Arc;

use super::phases::{
    MAX_WARPS, advance_stage, announce_unlocks, call_tick_listeners, contact_with, deliver_notices, ending_in,
    is_below_stage, let_coast, source_of, steer,
};
use super::state::Scratch;
use super::{Ending, Event, EventKind, Input, Outcome, State};
use crate::mechanics::TickContext;
use crate::physics::{Arrival, Halt, PlainTick};
use crate::scene::TICK;
use crate::stage::Stage;

/// Advances a run by one tick. After its end the ball and the stage go on moving, for show.
pub fn step(stage: &Stage, state: &mut State, input: Input) {
    if state.passed_limit().is_some() {
        return state.skip_tick();
    }
    let mut scratch = state.begin_tick(stage);
    match state.ending.map(|ending| ending.outcome) {
        None => {
            let score = state.world.score;
            steer(stage, &mut state.ball, input);
            match scratch.plain_stepper(stage, &mut state.ball).advance() {
                Some(PlainTick::InAir) => {}
                Some(PlainTick::Rolled { body, contact }) => state.contact = Some(contact_with(stage, body, &contact)),
                None => move_ball(stage, state, &mut scratch),
            }
            finish_tick(stage, state, &mut scratch, score);
        }
        Some(Outcome::Crushed) => {}
        Some(outcome) => {
            steer(stage, &mut state.ball, Input { stick: [0, 0], ..input });
            coast(stage, state, &mut scratch, outcome);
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
        scratch.meter = self.work.meter(1);
        advance_stage(stage, &mut scratch.context(stage, &mut self.world, &mut self.ball, &mut self.events));
        self.tick += 1;
        scratch.effects.clear();
        scratch.work.begin_tick();
        scratch
    }

    /// Pays for the tick's work, stops the run if that has passed a limit, and takes the caches back.
    #[inline]
    pub(super) fn end_tick(&mut self, scratch: Box<Scratch>) {
        self.work.pay(&scratch.meter, 1, self.world.queue.len());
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

/// Moves the ball through the tick, and has the mechanics answer what it met.
#[inline(never)]
fn move_ball(stage: &Stage, state: &mut State, scratch: &mut Scratch) {
    let gravity = stage.physics.gravity;
    let mut from = 0.0;
    for warps in 1..=MAX_WARPS {
        let progress = scratch.stepper(stage, &state.world, &mut state.ball, gravity).advance(from);
        answer_notices(stage, state, scratch);
        match progress {
            Err(Halt::Interrupted(fraction)) => from = fraction,
            Err(Halt::Crushed(fraction)) => return scratch.effects.end_run(fraction, Outcome::Crushed),
            Err(Halt::OutOfWork | Halt::Paused) | Ok(()) => break,
        }
        // After its last wormhole the ball waits for the tick's end, so that is when it must have room.
        let until = if warps == MAX_WARPS { 1.0 } else { from };
        scratch.stepper(stage, &state.world, &mut state.ball, gravity).arrive(until, Arrival::Flying);
        if from == 1.0 {
            break;
        }
    }
    if state.events.iter().any(|event| event.kind == EventKind::Warp) {
        state.previous_position = state.position() - state.velocity() * TICK;
    }
}

#[inline]
fn answer_notices(stage: &Stage, state: &mut State, scratch: &mut Scratch) {
    let Scratch { work, poses, effects, meter, .. } = scratch;
    let mut context = TickContext {
        service: &stage.service,
        scene: &stage.scene,
        poses,
        meter,
        world: &mut state.world,
        ball: &mut state.ball,
        effects,
        events: &mut state.events,
        object: 0,
        fraction: 0.0,
    };
    deliver_notices(stage, &mut work.notices, &mut context, &mut state.contact);
}

/// Settles the tick's effects, sends its rules, and sees whether the run is over.
#[inline]
fn finish_tick(stage: &Stage, state: &mut State, scratch: &mut Scratch, old_score: u32) {
    let mut context = scratch.context(stage, &mut state.world, &mut state.ball, &mut state.events);
    call_tick_listeners(stage, &mut context);
    context.settle();
    stage.rules.watches.note_presses(&mut context);
    stage.rules.watches.announce_releases(&mut context, std::iter::empty(), |body| source_of(stage, body));
    stage.rules.watches.announce_clocks(&mut context);
    if !context.events.is_empty() {
        stage.rules.send(&mut context);
    }
    announce_unlocks(stage, &mut context, old_score);
    if is_below_stage(stage, context.ball) {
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
        state.ending = Some(ending_in(state.tick, end));
        if let Some(object) = end.goal {
            state.events.push(Event { object, position: state.position(), kind: EventKind::Goal });
        }
    }
}

/// Moves the ball after the end, when nothing answers it any more.
fn coast(stage: &Stage, state: &mut State, scratch: &mut Scratch, outcome: Outcome) {
    for hinge in &mut state.world.timeline.hinges {
        hinge.speed = 0.0;
    }
    let gravity = let_coast(stage, &mut state.ball, outcome);
    // No mechanic answers a halt, so the ball only loses the rest of this tick.
    scratch.stepper(stage, &state.world, &mut state.ball, gravity).advance(0.0).ok();
    scratch.work.notices.clear();
}
