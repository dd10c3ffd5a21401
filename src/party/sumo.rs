//! Sumo: the dash, the points for a knock-out, and coming back to an arena that has shrunk.

use super::{Match, MatchEvent, PartyInput, ticks};
use crate::math::DVec3;
use crate::physics::Space;
use crate::sim::Input;
use crate::stage::{Stage, Start};

const FULL_CHARGE: u32 = ticks(1.0);
/// A shorter press does nothing.
const LEAST_CHARGE: u32 = ticks(0.25);
/// The m/s that a full charge adds.
pub(super) const DASH_SPEED: f64 = 12.0;
/// The fraction of the stick that a player has while charging.
const CHARGING_STICK: f64 = 0.6;
/// A returning ball is tried at this many places on the way from its start to the middle.
const PLACES: u32 = 8;
/// Metres of floor that it should have on its outer side, and metres down that it looks for them.
const MARGIN: f64 = 1.5;
const FLOOR_REACH: f64 = 3.0;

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

    /// A start, moved towards the middle of the arena until it has a floor round it.
    pub(super) fn on_what_is_left(&mut self, stage: &Stage, start: Start) -> Start {
        let middle = middle_of(stage).with_y(start.position.y);
        let outwards = (start.position - middle).normalize_or_zero() * MARGIN;
        let position = self.crowd.survey(stage, |space| {
            let places = (0..=PLACES).map(|step| start.position.lerp(middle, f64::from(step) / f64::from(PLACES)));
            let roomy = places.clone().find(|&place| has_floor(space, place) && has_floor(space, place + outwards));
            roomy.or_else(|| places.clone().find(|&place| has_floor(space, place)))
        });
        Start { position: position.unwrap_or(start.position), ..start }
    }
}

/// The mean of a stage's starts.
pub(super) fn middle_of(stage: &Stage) -> DVec3 {
    let starts = &stage.party.starts;
    let sum: DVec3 = starts.iter().map(|start| start.position).sum();
    if starts.is_empty() { stage.start.position } else { sum / starts.len() as f64 }
}

pub(super) fn has_floor(space: &mut Space, centre: DVec3) -> bool {
    space.cast_ray(1.0, centre, DVec3::NEG_Y * FLOOR_REACH, |_| true).is_some()
}
