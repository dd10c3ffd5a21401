//! Sumo: the dash, and the points for a knock-out.

use super::{Match, MatchEvent, PartyInput, ticks};
use crate::sim::Input;

pub(super) const FULL_CHARGE: u32 = ticks(1.0);
/// A shorter press does nothing.
const LEAST_CHARGE: u32 = ticks(0.25);
/// The m/s that a full charge adds.
pub(super) const DASH_SPEED: f64 = 12.0;
/// The fraction of the stick that a player has while charging.
const CHARGING_STICK: f64 = 0.6;

impl Match {
    /// In Sumo, how much of a full dash a player has, from 0 to 1.
    pub fn charge(&self, player: usize) -> f64 {
        f64::from(self.rules.players[player].charge) / f64::from(FULL_CHARGE)
    }

    /// Charges while the button is held, and dashes when it is let go. Gives what is left of the stick.
    pub(super) fn work_dash(&mut self, player: usize, PartyInput { input, button }: PartyInput) -> Input {
        let charge = self.charge(player);
        let charged_for = std::mem::take(&mut self.rules.players[player].charge);
        let ball = &mut self.crowd.balls[player];
        if !ball.is_in_play() {
            return input;
        }
        if button {
            self.rules.players[player].charge = FULL_CHARGE.min(charged_for + 1);
            return Input::new(input.stick() * CHARGING_STICK, input.heading());
        }
        if charged_for >= LEAST_CHARGE {
            let [right, forward] = input.axes(ball.state.down, ball.state.forward);
            let direction = (right * input.stick().x + forward * input.stick().y).normalize_or(forward);
            ball.state.body.velocity += direction * (DASH_SPEED * charge);
            self.events.push(MatchEvent::Dash { player, charge });
        }
        input
    }

    /// Gives a point to whoever touched a fallen ball last, and says who. A ball that nobody touched loses one.
    pub(super) fn award_knock_out(&mut self, fallen: usize) -> Option<usize> {
        let by = self.rules.players[fallen].last_touch;
        match by {
            Some(by) => self.rules.players[by].score += 1,
            None => self.rules.players[fallen].score -= 1,
        }
        by
    }
}
