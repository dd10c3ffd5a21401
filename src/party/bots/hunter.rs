//! A bot in a hunt: it picks a coin that it can get to first, and the one to go on to.

use super::navigation::Navigation;
use super::{Bot, BotView, Decision, Until, level};
use crate::math::DVec3;
use crate::mechanics::Pickup;
use crate::party::{Skill, ticks};

/// It keeps to a coin for this long, unless that is collected.
const RESOLVE: u32 = ticks(0.6);
/// At most this many coins are looked at.
const MOST_COINS: usize = 128;
/// Metres that are added to every distance, so that a rich coin is worth a detour.
const DETOUR: f64 = 4.0;
/// Seconds for which a ball is taken to roll on as it is going.
const MOMENTUM: f64 = 0.4;

impl Bot {
    pub(super) fn hunt(&mut self, navigation: &Navigation, view: &mut BotView) -> Decision {
        let BotView { stage, round, .. } = *view;
        let tick = round.tick();
        let is_kept = |coin: &Until<usize>| tick < coin.ends_on && round.coins(stage).any(|out| out == coin.value);
        let ends_on = tick + RESOLVE;
        self.quarry =
            self.quarry.filter(is_kept).or_else(|| Some(Until { value: self.best_coin(navigation, view)?, ends_on }));
        let Some(Until { value: coin, .. }) = self.quarry else { return self.drive(navigation, view, &[]) };
        let first = navigation.leg_to(view, coin);
        let others = round.coins(stage).take(MOST_COINS).filter(|&other| other != coin);
        let distances =
            others.map(|other| (other, view.space.frame(other, 1.0).origin().distance(first.waymark.centre)));
        match distances.min_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((second, _)) => {
                let second = navigation.leg_to(view, second);
                self.drive(navigation, view, &[first, second])
            }
            None => self.drive(navigation, view, &[first]),
        }
    }

    fn best_coin(&mut self, navigation: &Navigation, view: &mut BotView) -> Option<usize> {
        let BotView { stage, round, ball, skill, settings, .. } = *view;
        let cell = navigation.cell_of(ball.position())?;
        let heading_for = |position: DVec3, velocity: DVec3| position + level(velocity) * MOMENTUM;
        let mut best = None;
        let mut most = 0.0;
        for coin in round.coins(stage).take(MOST_COINS) {
            let leg = navigation.leg_to(view, coin);
            let Some((by_ground, direction)) = navigation.bearing(&leg, ball.position(), cell) else { continue };
            let distance = (by_ground - direction.dot(ball.velocity()) * MOMENTUM).max(by_ground / 2.0);
            let is_nearer = |position: DVec3| position.distance(leg.waymark.centre) < distance - 1.0;
            let ahead = view.rivals().filter(|(_, it)| is_nearer(heading_for(it.position(), it.velocity()))).count();
            let competition = if skill == Skill::Novice { 1.0 } else { 1.0 + ahead as f64 };
            let value = stage.objects[coin].mechanic::<Pickup>().map_or(0, |pickup| pickup.value);
            let whim = 1.0 + settings.tremor * self.random.between(-1.0, 1.0);
            let worth = f64::from(value) / (distance + DETOUR) / competition * whim;
            if worth > most {
                most = worth;
                best = Some(coin);
            }
        }
        best
    }
}
