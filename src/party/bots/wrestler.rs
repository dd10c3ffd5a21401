//! A bot in Sumo: it keeps off the edge, gets inside a rival, and dashes.

use super::{Bot, BotView, Decision, Until, level, turned};
use crate::math::DVec3;
use crate::party::ground::{has_floor, middle_of};
use crate::party::sumo::DASH_SPEED;
use crate::party::{Skill, ticks};
use crate::scene::TICK;

/// It keeps to one rival for this long.
const RESOLVE: u32 = ticks(0.8);
/// Ways back to safety that are tried, in degrees from the way to the middle.
const ESCAPES: [f64; 7] = [0.0, 45.0, -45.0, 90.0, -90.0, 135.0, -135.0];
/// Metres from a rival, on its inner side, from which it means to dash.
const RUN_UP: f64 = 1.6;
/// Per second: its speed towards a place, for each metre that it is away.
const APPROACH: f64 = 2.5;

/// How one skill fights.
struct Style {
    /// Metres of floor that it wants beyond where it could stop.
    margin: f64,
    /// Metres within which it dashes, and the charge that it waits for.
    range: f64,
    charge: f64,
    /// The standard deviation of its aim, in degrees.
    spread: f64,
    top_speed: f64,
}

impl Style {
    fn of(skill: Skill) -> Self {
        match skill {
            Skill::Novice => Self { margin: 0.4, range: 4.0, charge: 0.45, spread: 12.0, top_speed: 4.5 },
            Skill::Regular => Self { margin: 1.0, range: 3.2, charge: 0.7, spread: 5.0, top_speed: 4.5 },
            Skill::Expert => Self { margin: 1.4, range: 2.8, charge: 0.9, spread: 1.0, top_speed: 4.5 },
        }
    }
}

impl Bot {
    pub(super) fn wrestle(&mut self, view: &mut BotView) -> Decision {
        let style = Style::of(view.skill);
        let ball = view.ball;
        let charge = view.round.charge(view.player);
        let velocity = level(ball.velocity());
        let reaction = f64::from(view.settings.interval) * TICK + 0.1;
        let stopping = velocity.length() * (reaction + velocity.length() / (2.0 * view.acceleration));
        let has_floor_ahead = |view: &mut BotView, metres: f64| {
            has_floor(
                &mut view.space,
                ball.position() + velocity.normalize_or_zero() * metres + DVec3::Y * metres / 4.0,
            )
        };
        if !has_floor_ahead(view, stopping + style.margin) {
            // Letting go of the button gives back the whole stick, and any charge stops the ball.
            let is_lost = !has_floor_ahead(view, stopping);
            let inwards = way_to_safety(view);
            let push = (inwards * DASH_SPEED * charge * 0.3 + inwards - velocity).normalize_or(inwards);
            let keeps_charge = charge > 0.0 && (!is_lost || view.skill == Skill::Novice);
            return Decision { stick: view.stick_for(push), button: keeps_charge };
        }
        let middle = middle_of(view.stage);
        let Some(rival) = self.choose_rival(view, middle) else {
            return Decision { stick: view.stick_for(approach(view, middle, &style)), button: true };
        };
        let rival = view.round.ball(rival);
        let offset = level(rival.position() - ball.position());
        let outwards = level(rival.position() - middle).normalize_or(offset.normalize_or_zero());
        let is_well_placed = view.skill == Skill::Novice || offset.normalize_or_zero().dot(outwards) > -0.2;
        if charge >= style.charge && offset.length() < style.range && is_well_placed {
            let lead = if view.skill == Skill::Novice { DVec3::ZERO } else { level(rival.velocity()) - velocity };
            let aim = dash_direction(offset, lead, DASH_SPEED * charge);
            return Decision { stick: view.stick_for(turned(aim, self.random.normal() * style.spread)), button: false };
        }
        let is_patient = view.skill == Skill::Expert && charge < style.charge * 0.6;
        let place = match view.skill {
            Skill::Novice => rival.position(),
            _ if is_patient => middle,
            _ => rival.position() + level(rival.velocity()) * 0.25 - outwards * RUN_UP,
        };
        Decision { stick: view.stick_for(approach(view, place, &style)), button: true }
    }

    /// One that is near, and far from the middle.
    fn choose_rival(&mut self, view: &BotView, middle: DVec3) -> Option<usize> {
        let tick = view.round.tick();
        let position = view.ball.position();
        let is_up = |other: usize| {
            view.round.ball(other).is_in_play() && view.round.ball(other).position().y > position.y - 1.5
        };
        self.quarry = self.quarry.filter(|rival| tick < rival.ends_on && is_up(rival.value)).or_else(|| {
            let cost = |centre: DVec3| centre.distance(position) - 0.5 * level(centre - middle).length();
            let rivals = view.rivals().filter(|&(other, _)| is_up(other));
            let costs = rivals.map(|(other, ball)| (other, cost(ball.position()) + self.random.between(0.0, 1.0)));
            costs.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(other, _)| Until { value: other, ends_on: tick + RESOLVE })
        });
        self.quarry.map(|rival| rival.value)
    }
}

fn approach(view: &BotView, place: DVec3, style: &Style) -> DVec3 {
    view.push_for((level(place - view.ball.position()) * APPROACH).clamp_length_max(style.top_speed))
}

/// Towards the middle, or as nearly as there is a floor.
fn way_to_safety(view: &mut BotView) -> DVec3 {
    let position = view.ball.position();
    let inwards = level(middle_of(view.stage) - position).normalize_or(DVec3::X);
    let mut ways = ESCAPES.into_iter().map(|angle| turned(inwards, angle));
    ways.find(|&way| has_floor(&mut view.space, position + way * 2.0 + DVec3::Y / 2.0)).unwrap_or(inwards)
}

/// The direction of a dash that meets a ball at `offset`, which moves at `relative` to the one that dashes.
fn dash_direction(offset: DVec3, relative: DVec3, speed: f64) -> DVec3 {
    let towards = offset.normalize_or_zero();
    let across = (relative.reject_from_normalized(towards) / speed).clamp_length_max(0.9);
    across + towards * (1.0 - across.length_squared()).sqrt()
}
