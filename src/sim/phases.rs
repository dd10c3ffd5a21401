//! The parts of a tick that are the same for a lone ball and for a crowd.

use super::{Contact, Ending, Event, EventKind, Input, Outcome};
use crate::math::DVec3;
use crate::mechanics::{BallState, PendingEnd, TickContext, is_submerged};
use crate::physics::{ContactSummary, Happened, Notice};
use crate::scene::{TICK, TICK_RATE};
use crate::stage::Stage;

/// A ball that has been through this many wormholes in one tick spends the rest of it in the last.
pub(super) const MAX_WARPS: u32 = 8;
/// The fraction of the way to its target that the lean goes in a tick: 1 − exp(−tick ÷ 75 ms).
const LEAN_RATE: f64 = 0.105_160_683_185_630_23;
/// A ball that is this many metres below the stage's extent has fallen.
const FALL_MARGIN: f64 = 10.0;
/// How many mechanics that act on every tick, such as seesaws, count as one unit of work.
const LISTENERS_A_UNIT: usize = 6;
/// A softer impact, in m/s, is not an event.
const AUDIBLE_IMPACT: f64 = 1.0;
/// The fraction of its speed that the ball keeps each tick, as it floats to rest after a goal.
const VICTORY_GLIDE: f64 = 0.96;

/// Applies the actions that are due, and moves the clocks on.
#[inline(always)]
pub(super) fn advance_stage(stage: &Stage, context: &mut TickContext) {
    context.world.timeline.jolted = false;
    context.meter.charge(stage.installed.tick_listeners.len() / LISTENERS_A_UNIT);
    if context.world.queue.has_due(context.world.timeline.tick) {
        context.poses.invalidate();
        stage.rules.apply(context);
    }
    context.world.timeline.tick += 1;
    for hinge in &mut context.world.timeline.hinges {
        hinge.before = hinge.angle;
        hinge.angle += hinge.speed * TICK;
    }
    context.poses.invalidate();
}

/// Moves the lean towards the stick.
#[inline(always)]
pub(super) fn steer(stage: &Stage, ball: &mut BallState, input: Input) {
    let [right, forward] = input.axes(ball.down, ball.forward);
    let [x, y] = input.stick.map(|axis| stage.lean_tangents[axis.unsigned_abs() as usize].copysign(axis.into()));
    ball.lean += (right * x + forward * y - ball.lean) * LEAN_RATE;
    // Left to decay for ever, it would reach the subnormal numbers, which are slow.
    if ball.lean.length_squared() < 1e-24 {
        ball.lean = DVec3::ZERO;
    }
    ball.heading = input.heading;
}

/// Turns the service's notices into events, hands each to its body's listeners, and notes the hardest contact.
#[inline]
pub(super) fn deliver_notices(
    stage: &Stage,
    notices: &mut Vec<Notice>,
    context: &mut TickContext,
    contact: &mut Option<Contact>,
) {
    let mut hardest_impulse = -1.0;
    for notice in &*notices {
        // Notices are in order of time, and those after the run's end are dropped.
        if context.effects.end.is_some_and(|end| notice.fraction > end.fraction + 1e-6) {
            break;
        }
        context.object = source_of(stage, notice.body);
        context.fraction = notice.fraction;
        match notice.what {
            Happened::Pressed(press) => {
                let object = context.object;
                if press.impulse > hardest_impulse {
                    hardest_impulse = press.impulse;
                    *contact = Some(contact_with(stage, notice.body, &press));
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
            listener.behaviour.answer(&notice.what, context);
        }
    }
    notices.clear();
    context.fraction = 1.0;
}

/// The object that a body's events name.
#[inline]
pub(super) fn source_of(stage: &Stage, body: usize) -> usize {
    stage.event_sources[stage.service.bodies[body].owner] as usize
}

#[inline]
pub(super) fn contact_with(stage: &Stage, body: usize, summary: &ContactSummary) -> Contact {
    let object = source_of(stage, body);
    Contact { object, point: summary.point, normal: summary.normal, surface_velocity: summary.surface_velocity }
}

/// Calls the mechanics that act on every tick.
#[inline]
pub(super) fn call_tick_listeners(stage: &Stage, context: &mut TickContext) {
    for listener in &stage.installed.tick_listeners {
        context.object = listener.object;
        listener.behaviour.finish_tick(context);
    }
}

/// Announces each goal that the tick's pickups have opened.
#[inline]
pub(super) fn announce_unlocks(stage: &Stage, context: &mut TickContext, old_score: u32) {
    if context.world.score != old_score {
        context.meter.charge(stage.installed.locks.len() / 32);
        let gained = old_score + 1..=context.world.score;
        for lock in stage.installed.locks.iter().filter(|lock| gained.contains(&lock.score)) {
            context.announce_at(lock.goal, EventKind::Unlock);
        }
    }
}

#[inline]
pub(super) fn is_below_stage(stage: &Stage, ball: &BallState) -> bool {
    let lowest = DVec3::select(ball.down.cmpgt(DVec3::ZERO), stage.extent.max, stage.extent.min);
    (ball.body.position - lowest).dot(ball.down) > FALL_MARGIN
}

/// The ending of a run that came upon `end` in this tick.
pub(super) fn ending_in(tick: u32, end: PendingEnd) -> Ending {
    let time = ((f64::from(tick - 1) + end.fraction) * 1000.0 / f64::from(TICK_RATE)).round() / 1000.0;
    Ending { outcome: end.outcome, time, goal: end.goal, warp: end.warp }
}

/// Slows a ball whose run has ended, and gives the gravity that still acts on it.
pub(super) fn let_coast(stage: &Stage, ball: &mut BallState, outcome: Outcome) -> f64 {
    ball.field_acceleration = DVec3::ZERO;
    if outcome == Outcome::Goal {
        ball.body.velocity = (ball.body.velocity + ball.down) * VICTORY_GLIDE - ball.down;
        return 0.0;
    }
    if is_submerged(ball) {
        ball.body.velocity = DVec3::ZERO;
    }
    stage.physics.gravity
}
