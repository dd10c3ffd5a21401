//! Which mechanic gets to turn *down*, when several ask in one tick.

use super::{Event, EventKind, TickContext, quicksand};
use crate::math::DVec3;

/// *Down* has turned sharply if the cosine of a tick's turn is under this: 20 degrees.
const SHARP_TURN: f64 = 0.94;

/// How a mechanic sensed the ball. A later variant beats an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum DownPriority {
    Ray,
    Volume,
    Touch { impulse: f64 },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct DownRequest {
    priority: DownPriority,
    object: usize,
    down: DVec3,
}

/// Asks for a new *down*. The highest priority wins, and then the first object in the file.
pub(super) fn request(context: &mut TickContext, priority: DownPriority, down: DVec3) {
    let object = context.object;
    let beats = |old: &DownRequest| priority > old.priority || priority == old.priority && object < old.object;
    if context.effects.down.as_ref().is_none_or(beats) {
        let down = down.normalize_or(context.world.down);
        context.effects.down = Some(DownRequest { priority, object, down });
    }
}

/// Grants the tick's winning request.
#[inline]
pub(super) fn settle(context: &mut TickContext) {
    let Some(DownRequest { object, down, .. }) = context.effects.down else { return };
    if !quicksand::try_move_ball_for(context, down) {
        return;
    }
    if down.dot(context.world.down) < SHARP_TURN {
        context.events.push(Event { object, position: context.world.ball.position, kind: EventKind::Gravity });
    }
    context.world.turn_down_to(down);
}
