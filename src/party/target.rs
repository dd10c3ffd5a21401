//! Target: flights, their wind, and what each ball scores.

use serde::{Deserialize, Serialize};

use super::round::time_limit;
use super::wings::Glider;
use super::{Match, MatchEvent, Mode, Wings, ticks};
use crate::math::DVec3;
use crate::mechanics::Target;
use crate::stage::Stage;

/// A ball has stopped when it has been slower than this, in m/s over its floor, for so long.
const STILL_SPEED: f64 = 0.3;
const STILL_FOR: u32 = ticks(0.5);
/// One whose stick still works must be still for longer, since it may yet roll on.
const STILL_FOR_WITH_STICK: u32 = ticks(5.0);
/// How long a flight's scores are shown before the next begins.
const INTERVAL: u32 = ticks(2.0);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Flight {
    /// From 0.
    pub index: u32,
    pub wind: DVec3,
    /// The tick on which the next begins, once this one has been scored.
    next_on: Option<u32>,
}

impl Match {
    /// In Target, the wind that open wings feel in this flight, in m/s.
    pub fn wind(&self) -> DVec3 {
        self.rules.flight.wind
    }

    /// In Target, which flight this is, from 0.
    pub fn flight(&self) -> u32 {
        self.rules.flight.index
    }

    pub(super) fn draw_wind(&mut self, stage: &Stage) {
        let random = &mut self.rules.random;
        let wind = random.direction() * random.between(0.25, 1.0) * stage.party.top_wind;
        self.rules.flight.wind = DVec3::new(wind.x, 0.0, wind.y);
    }

    /// Gives whether the last flight is over.
    pub(super) fn judge_flight(&mut self, stage: &Stage) -> bool {
        if let Some(next_on) = self.rules.flight.next_on {
            if self.tick() >= next_on {
                self.begin_next_flight(stage);
            }
            return false;
        }
        let mut have_stopped = true;
        for player in self.players() {
            have_stopped &= self.has_stopped(player);
        }
        if !have_stopped && !self.is_time_up() {
            return false;
        }
        self.score_flight(stage);
        self.rules.flight.next_on = Some(self.tick() + INTERVAL);
        self.flight() + 1 >= stage.party.flights
    }

    fn has_stopped(&mut self, player: usize) -> bool {
        let ball = &self.crowd.balls[player];
        let glider = &mut self.rules.players[player].glider;
        let floor_velocity = ball.contact().map_or(DVec3::ZERO, |contact| contact.surface_velocity);
        let is_still = glider.wings != Wings::Open && ball.velocity().distance(floor_velocity) < STILL_SPEED;
        glider.still = if is_still { glider.still.saturating_add(1) } else { 0 };
        let enough = if glider.wings == Wings::Closed { STILL_FOR } else { STILL_FOR_WITH_STICK };
        glider.still >= enough || !ball.is_in_play()
    }

    fn score_flight(&mut self, stage: &Stage) {
        for player in self.players() {
            let ball = self.ball(player);
            if !ball.is_in_play() {
                continue;
            }
            let target = ball.contact().and_then(|contact| stage.objects[contact.object].mechanic::<Target>());
            let score = target.map_or(0, |target| target.score);
            self.rules.players[player].score += i64::from(score);
            self.events.push(MatchEvent::Landed { player, score });
        }
    }

    fn begin_next_flight(&mut self, stage: &Stage) {
        self.rules.flight = Flight { index: self.flight() + 1, ..Flight::default() };
        self.rules.deadline = self.tick() + time_limit(stage, Mode::Target);
        for player in &mut self.rules.players {
            player.glider = Glider::default();
            player.returns_on = None;
        }
        self.draw_wind(stage);
        self.line_up(stage);
        self.events.push(MatchEvent::NewFlight);
    }
}
