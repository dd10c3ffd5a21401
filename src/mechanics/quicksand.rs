//! Quicksand has no depth of its own: its surface is lowered along *down* by as far as the ball has sunk.

use super::{BallState, Behaviour, Definition, Installer, Needs, Outcome, TickContext};
use crate::math::DVec3;
use crate::physics::tolerances::SINK_SLACK;
use crate::physics::{BALL_RADIUS, Happened};
use crate::scene::TICK;
use crate::source::{Field, Kind, MAX_SPEED, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Quicksand {
    /// How fast a still ball sinks, in m/s.
    pub sink: f64,
    pub escape_speed: f64,
}

/// The hardest touch on quicksand in a tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sinking {
    impulse: f64,
    /// In m/s. It is negative for a ball that is climbing out.
    speed: f64,
}

impl Definition for Quicksand {
    const KEY: &str = "quicksand";
    const HELP: &str = "A slow ball sinks and a fast one climbs out. One diameter down, it has fallen.";
    const NEEDS: Needs = Needs::Surface;

    fn fields() -> Vec<Field> {
        vec![
            Field::defaulted("sink", Kind::SPEED, 0.5, "How fast a still ball sinks."),
            Field::defaulted("escape_speed", Kind::number(0.001, MAX_SPEED, "m/s"), 6.0, "A faster ball climbs."),
        ]
    }

    fn read(table: &Value) -> Self {
        Self { sink: table.number("sink"), escape_speed: table.number("escape_speed") }
    }

    fn install(&self, installer: &mut Installer) {
        installer.surface.yielding = true;
        installer.listen(*self);
    }
}

impl Behaviour for Quicksand {
    fn answer(&self, what: &Happened, context: &mut TickContext) {
        if let Happened::Pressed(press) = what
            && context.effects.sinking.is_none_or(|hardest| press.impulse > hardest.impulse)
        {
            let along = (context.ball.body.velocity - press.surface_velocity).reject_from_normalized(press.normal);
            let speed = self.sink * (1.0 - along.length() / self.escape_speed);
            context.effects.sinking = Some(Sinking { impulse: press.impulse, speed });
        }
    }
}

/// Whether the ball has sunk by its whole diameter.
pub(crate) fn is_submerged(ball: &BallState) -> bool {
    ball.sunk >= 2.0 * BALL_RADIUS
}

/// Sinks or lifts the ball at the end of a tick, and ends the run if it has gone under.
#[inline]
pub(super) fn settle(context: &mut TickContext) {
    match context.effects.sinking {
        Some(sinking) => sink(context, sinking.speed),
        None if context.ball.sunk > 0.0 => refill(context),
        None => return,
    }
    if is_submerged(context.ball) {
        context.effects.end_run(1.0, Outcome::Fall);
    }
}

fn sink(context: &mut TickContext, speed: f64) {
    let depth = context.ball.sunk;
    let mut fall = (speed * TICK).max(-depth);
    let lowered = context.ball.body.position + context.ball.down * fall;
    if fall.abs() > SINK_SLACK && context.space().is_blocked(lowered, SINK_SLACK) {
        fall = SINK_SLACK.copysign(fall);
    }
    context.ball.sunk = depth + fall;
    context.ball.body.shift(context.ball.down * fall);
}

/// Raises the sand to a ball that has lifted off it.
fn refill(context: &mut TickContext) {
    let depth = context.ball.sunk;
    let position = context.ball.body.position;
    let gap = context.space().gap_to_yielding(position);
    context.ball.sunk = gap.map_or(0.0, |gap| (depth - gap.max(0.0)).max(0.0));
}

/// A new *down* shifts the lowered sand, and this moves a sunken ball with it. Gives false if something is in the way.
pub(super) fn try_move_ball_for(context: &mut TickContext, new_down: DVec3) -> bool {
    if context.ball.sunk == 0.0 {
        return true;
    }
    let shift = (new_down - context.ball.down) * context.ball.sunk;
    let position = context.ball.body.position;
    for fraction in [0.5, 1.0] {
        if context.space().is_blocked(position + shift * fraction, SINK_SLACK) {
            return false;
        }
    }
    context.ball.body.shift(shift);
    true
}
