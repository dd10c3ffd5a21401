//! Which mechanic gets to turn *down*, when several ask in one tick.

use serde::{Deserialize, Serialize};

use super::{Event, EventKind, TickContext, quicksand};
use crate::math::DVec3;

/// *Down* has turned sharply if the cosine of a tick's turn is under this: 20 degrees.
const SHARP_TURN: f64 = 0.94;

/// How a mechanic sensed the ball. A later variant beats an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum DownPriority {
    Ray,
    /// The ball has left an edge. The ray was cast along the *down* that this undoes.
    LeftEdge,
    Volume,
    Touch {
        impulse: f64,
    },
}

/// The ball is rolling round an edge of a gravity floor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct EdgeTurn {
    pub object: usize,
    /// *Down* as it was before the edge.
    pub level_down: DVec3,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct DownRequest {
    priority: DownPriority,
    object: usize,
    down: DVec3,
    /// Whether it holds only while the ball stays on an edge.
    is_at_edge: bool,
}

/// Asks for a new *down*. The highest priority wins, and then the first object in the file.
pub(super) fn request(context: &mut TickContext, priority: DownPriority, down: DVec3) {
    offer(context, DownRequest { priority, object: context.object, down, is_at_edge: false });
}

/// Asks for a *down* that is undone if the ball leaves the edge that it touches without reaching a face.
pub(super) fn request_at_edge(context: &mut TickContext, impulse: f64, down: DVec3) {
    let priority = DownPriority::Touch { impulse };
    offer(context, DownRequest { priority, object: context.object, down, is_at_edge: true });
}

fn offer(context: &mut TickContext, new: DownRequest) {
    let beats =
        |old: &DownRequest| new.priority > old.priority || new.priority == old.priority && new.object < old.object;
    if context.effects.down.as_ref().is_none_or(beats) {
        context.effects.down = Some(DownRequest { down: new.down.normalize_or(context.ball.down), ..new });
    }
}

/// Grants the tick's winning request.
#[inline]
pub(super) fn settle(context: &mut TickContext) {
    if let Some(EdgeTurn { object, level_down }) = context.ball.edge_turn {
        offer(context, DownRequest { priority: DownPriority::LeftEdge, object, down: level_down, is_at_edge: false });
    }
    let Some(DownRequest { object, down, is_at_edge, .. }) = context.effects.down else { return };
    if !quicksand::try_move_ball_for(context, down) {
        return;
    }
    let ball = &mut *context.ball;
    if down.dot(ball.down) < SHARP_TURN {
        context.events.push(Event { object, position: ball.body.position, kind: EventKind::Gravity });
    }
    ball.edge_turn = is_at_edge.then_some(EdgeTurn { object, level_down: ball.level_down() });
    ball.turn_down_to(down);
}
