//! The wings of Target: when they open and close, and how a ball glides.

use serde::{Deserialize, Serialize};

use super::{Match, MatchEvent, PartyInput, ticks};
use crate::math::{DVec2, DVec3, sin_cos};
use crate::mechanics::Target;
use crate::scene::TICK;
use crate::sim::{CrowdBall, Input};
use crate::stage::Stage;

/// Wings open only after this long in the air, so that a hop on the ramp does not waste them.
const ALOFT: u32 = ticks(0.1);
/// The fraction of gravity that is left to a glider.
const WEIGHT: f64 = 0.3;
/// Degrees a second at the full stick.
pub(super) const TURN_RATE: f64 = 70.0;
/// Degrees by which the full stick dives or climbs.
pub(super) const PITCH: f64 = 28.0;
/// Per second: how quickly its way through the air comes round to where it points.
const GRIP: f64 = 4.0;
/// Below this airspeed, in m/s, the wings lose their grip.
pub(super) const STALL: f64 = 10.0;
/// Per metre. With the rest, it gives a glide of 15 m/s at 10 degrees down.
const DRAG: f64 = 0.008;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Wings {
    /// They have not been used in this flight.
    #[default]
    Folded,
    Open,
    /// They cannot open again in this flight, and the stick does nothing.
    Closed,
}

/// One player's part of a flight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Glider {
    pub wings: Wings,
    /// For how many ticks the ball has touched no body.
    pub aloft: u32,
    /// For how many ticks it has been nearly still.
    pub still: u32,
    /// Whether the button is still held from opening the wings.
    is_press_used: bool,
}

impl Match {
    pub fn wings(&self, player: usize) -> Wings {
        self.rules.players[player].glider.wings
    }

    /// Opens, closes or flies a player's wings. Gives what is left of the stick.
    pub(super) fn work_wings(
        &mut self,
        stage: &Stage,
        player: usize,
        PartyInput { input, button }: PartyInput,
    ) -> Input {
        let ball = &mut self.crowd.balls[player];
        let glider = &mut self.rules.players[player].glider;
        let touched = ball.contact().map(|contact| &stage.objects[contact.object]);
        glider.aloft = if touched.is_some() { 0 } else { glider.aloft.saturating_add(1) };
        glider.is_press_used &= button;
        let is_pressed = button && !glider.is_press_used;
        match glider.wings {
            Wings::Folded if touched.is_some_and(|object| object.has::<Target>()) => glider.wings = Wings::Closed,
            Wings::Folded if is_pressed && glider.aloft >= ALOFT && ball.is_in_play() => {
                glider.wings = Wings::Open;
                glider.is_press_used = true;
                self.events.push(MatchEvent::WingsOpened { player });
            }
            Wings::Open if is_pressed || touched.is_some() || !ball.is_in_play() => {
                glider.wings = Wings::Closed;
                self.events.push(MatchEvent::WingsClosed { player });
            }
            Wings::Folded | Wings::Open | Wings::Closed => {}
        }
        if glider.wings == Wings::Open {
            glide(ball, input.stick(), self.rules.flight.wind, stage.physics.gravity);
        }
        if glider.wings == Wings::Folded { input } else { Input { stick: [0, 0], ..input } }
    }
}

/// Changes a ball's velocity by what its wings do in a tick. Lift turns its way through the air, and adds no speed.
fn glide(ball: &mut CrowdBall, stick: DVec2, wind: DVec3, gravity: f64) {
    let up = -ball.state.down;
    let through_air = ball.velocity() - wind;
    let airspeed = through_air.length();
    let level = through_air.reject_from_normalized(up).normalize_or(ball.state.forward);
    let (sin, cos) = sin_cos(-stick.y * PITCH);
    let nose = level * cos + up * sin;
    let grip = GRIP * (airspeed * airspeed / (STALL * STALL)).min(1.0);
    let turn = level.cross(up) * (stick.x * TURN_RATE * TICK).to_radians();
    let way = (through_air.normalize_or(nose).lerp(nose, grip * TICK) + turn).normalize_or(nose);
    let slowed = airspeed / (1.0 + DRAG * airspeed * TICK);
    ball.state.body.velocity = wind + way * slowed + up * (gravity * (1.0 - WEIGHT) * TICK);
}
