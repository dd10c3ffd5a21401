//! Rolling over the grid to one waymark after another.
//!
//! A bot imagines a second or so of rolling for each of a few pushes, with a ball that is only a point on the grid. It
//! takes the push that gets it furthest without leaving the ground. Braking and the line through a bend follow from that.

use std::sync::OnceLock;

use super::field::Field;
use super::grid::Grid;
use super::waymark::{HEIGHT, Waymark};
use super::{Bot, BotView, Decision, Until, level, turned};
use crate::math::DVec3;
use crate::party::ticks;
use crate::stage::Stage;

/// An imagined roll has this many steps of so many seconds. The push that is being tried is held for the first few.
const STEPS: usize = 14;
const STEP: f64 = 0.1;
const HELD_STEPS: usize = 4;
/// The pushes that are tried, in degrees from the way on.
const ANGLES: [f64; 9] = [0.0, 30.0, -30.0, 65.0, -65.0, 110.0, -110.0, 155.0, -155.0];
/// After those steps it means to gain this many m/s along the way on.
const SPEED_GAIN: f64 = 4.0;
/// From this speed, in m/s, it trusts a bank to carry it round.
const CARRIED_SPEED: f64 = 9.0;
/// In m/s, where the grid knows no way.
const BLIND_SPEED: f64 = 8.0;
/// Within this many metres it makes straight for a waymark.
const CLOSE: f64 = 2.5;
/// What leaving the ground costs, in metres: by a drop, and for each m/s against a wall.
const FALL_COST: f64 = 30.0;
const WALL_COST: f64 = 0.25;
/// The fraction of its speed along a wall that it expects to keep.
const KEPT_AT_WALL: f64 = 0.97;
/// What each step beside a drop costs, and each step through another ball.
const BRINK_COST: f64 = 0.7;
const TRAFFIC_COST: f64 = 0.8;
/// The metres that it is worth to reach the last waymark one step sooner.
const EARLY_BONUS: f64 = 1.0;
/// Metres above or below a cell at which a ball is still over it.
const LEEWAY: f64 = 2.0;
/// A bot that has not gone so many metres in so long is stuck, and rolls off at random for a while.
const HEADWAY: f64 = 1.5;
const STUCK_AFTER: u32 = ticks(2.5);
const WANDER: u32 = ticks(0.5);
/// Metres from a waymark's centre within which its cells are looked for.
const WIDEST_WAYMARK: f64 = 64.0;
/// A field is kept for each waymark until they have this many cells together. Bots then make straight for the others.
const MOST_FIELD_CELLS: usize = 2_000_000;

/// The grid, with a field for each waymark. A field is made when it is first needed.
pub(super) struct Navigation {
    grid: Grid,
    /// In order of object.
    fields: Vec<(usize, OnceLock<Field>)>,
}

/// A waymark and the way to it.
#[derive(Clone, Copy)]
pub(super) struct Leg<'a> {
    pub waymark: Waymark,
    field: Option<&'a Field>,
}

/// The point that stands for a ball in an imagined roll.
#[derive(Clone, Copy)]
struct Point {
    position: DVec3,
    velocity: DVec3,
    cell: usize,
    /// To the next waymark, and the way there.
    distance: f64,
    onward: DVec3,
}

impl Navigation {
    pub fn of(stage: &Stage) -> Self {
        let grid = Grid::of(stage);
        let all = stage.party.goals.iter().chain(&stage.party.checkpoints).chain(&stage.installed.pickups);
        let mut objects: Vec<_> = all.copied().take(MOST_FIELD_CELLS / grid.cells.len().max(1)).collect();
        objects.sort_unstable();
        objects.dedup();
        Self { grid, fields: objects.into_iter().map(|object| (object, OnceLock::new())).collect() }
    }

    pub fn leg_to(&self, view: &mut BotView, object: usize) -> Leg<'_> {
        let stage = view.stage;
        let waymark = Waymark::of(stage, &mut view.space, object);
        let slot = self.fields.binary_search_by_key(&object, |(object, _)| *object).ok();
        let slot = slot.filter(|_| !stage.scene.moves(object));
        Leg { waymark, field: slot.map(|slot| self.fields[slot].1.get_or_init(|| self.field_to(&waymark))) }
    }

    /// The field ends at the cells that are at the waymark, or else at the nearest.
    fn field_to(&self, waymark: &Waymark) -> Field {
        let columns = (waymark.size() + CLOSE).min(WIDEST_WAYMARK) as i32;
        let near = || self.grid.cells_round(waymark.centre, columns, HEIGHT);
        let distance = |cell: usize| waymark.offset_from(self.grid.cells[cell].centre).length();
        let least = near().map(distance).fold(f64::INFINITY, f64::min);
        Field::towards(&self.grid, near().filter(|&cell| distance(cell) <= least.max(0.5)))
    }

    /// The cell that a ball is over, or else the nearest beside it.
    pub fn cell_of(&self, position: DVec3) -> Option<usize> {
        let distance = |cell: &usize| self.grid.cells[*cell].centre.distance_squared(position);
        let beside =
            || self.grid.cells_round(position, 1, 2.0 * LEEWAY).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        self.grid.cell_at(position, LEEWAY).or_else(beside)
    }

    /// How far it is from a point on a cell, and which way to roll. Gives `None` if there is no way.
    #[inline]
    pub fn bearing(&self, leg: &Leg, position: DVec3, cell: usize) -> Option<(f64, DVec3)> {
        let straight = || (leg.waymark.offset_from(position).length(), leg.waymark.direction_from(position));
        let Some(field) = leg.field else { return Some(straight()) };
        let way = field.way_from(cell)?;
        if way.distance < CLOSE {
            return Some(straight());
        }
        Some((way.distance - (position - self.grid.cells[cell].centre).dot(way.direction), way.direction))
    }

    /// The push that does best along these legs, of which there is at least one.
    fn best_push(&self, view: &BotView, legs: &[Leg]) -> DVec3 {
        let position = view.ball.position();
        let velocity = level(view.ball.velocity());
        let Some(point) = self.cell_of(position).and_then(|cell| self.point_on(&legs[0], position, velocity, cell))
        else {
            return view.push_for(legs[0].waymark.direction_from(position) * view.settings.top_speed.min(BLIND_SPEED));
        };
        let Point { cell, onward, .. } = point;
        let tries = [None].into_iter().chain(ANGLES.map(|angle| Some(turned(onward, angle) * view.settings.nerve)));
        let scored = tries.map(|push| (push, self.imagine(view, legs, point, push)));
        let best = scored.reduce(|best, other| if other.1 > best.1 { other } else { best });
        let downhill = downhill_of(view, self.grid.cells[cell].normal);
        best.and_then(|(push, _)| push).unwrap_or_else(|| usual_push(view, point.velocity, onward, downhill))
    }

    /// The metres that an imagined roll gains, less what its mishaps cost. With no push, it only follows the way.
    fn imagine(&self, view: &BotView, mut legs: &[Leg], mut point: Point, push: Option<DVec3>) -> f64 {
        let mut score = 0.0;
        for step in 0..STEPS {
            let cell = &self.grid.cells[point.cell];
            let steps_left = (STEPS - step) as f64;
            let downhill = downhill_of(view, cell.normal);
            let held = push.filter(|_| step < HELD_STEPS);
            let push = held.unwrap_or_else(|| usual_push(view, point.velocity, point.onward, downhill));
            let change =
                (push * view.acceleration + downhill - point.velocity * view.stage.physics.rolling_drag) * STEP;
            let mut next = (point.position + (point.velocity + change / 2.0) * STEP).with_y(cell.centre.y);
            let mut velocity = point.velocity + change;
            if !cell.is_by_drop && self.grid.cell_at(next, LEEWAY).is_none() {
                // A wall leaves it only its speed along the way on.
                let kept = point.onward * velocity.dot(point.onward).max(0.0) * KEPT_AT_WALL;
                score -= WALL_COST * velocity.distance(kept);
                velocity = kept;
                next = cell.centre + kept * STEP;
            }
            let is_reached = legs[0].waymark.is_reached_between(point.position, next);
            if is_reached {
                score += point.distance;
                legs = &legs[1..];
            }
            let Some(leg) = legs.first() else { return score + steps_left * EARLY_BONUS };
            // A step that gains far more than its length has gone through a wall.
            let most_gain = 4.0 * (next.distance(point.position) + 1.0);
            let arrival = self.grid.cell_at(next, LEEWAY).and_then(|cell| self.point_on(leg, next, velocity, cell));
            let Some(arrival) = arrival.filter(|arrival| is_reached || point.distance - arrival.distance < most_gain)
            else {
                let cost = if cell.is_by_drop { FALL_COST } else { WALL_COST * velocity.length() };
                return score - cost * (0.5 + steps_left / STEPS as f64);
            };
            score += if is_reached { 0.0 } else { point.distance - arrival.distance };
            score -= if self.grid.cells[arrival.cell].is_by_drop { BRINK_COST } else { 0.0 };
            if step <= HELD_STEPS && is_in_traffic(view, next, (step + 1) as f64 * STEP) {
                score -= TRAFFIC_COST;
            }
            point = arrival;
        }
        score
    }

    #[inline]
    fn point_on(&self, leg: &Leg, position: DVec3, velocity: DVec3, cell: usize) -> Option<Point> {
        let (distance, onward) = self.bearing(leg, position, cell)?;
        Some(Point { position, velocity, cell, distance, onward })
    }
}

/// What gravity gives on a floor with this normal, in m/s².
#[inline]
fn downhill_of(view: &BotView, normal: DVec3) -> DVec3 {
    level(normal) * (normal.y * view.stage.physics.gravity)
}

/// The push that brings a velocity round to the way on, and adds to it. A slow ball must also hold itself on a bank.
#[inline]
fn usual_push(view: &BotView, velocity: DVec3, onward: DVec3, downhill: DVec3) -> DVec3 {
    let forwards = velocity.dot(onward).max(0.0);
    let speed = (forwards + SPEED_GAIN).min(view.settings.top_speed);
    let slowness = (1.0 - forwards / CARRIED_SPEED).max(0.0);
    let against_bank = -downhill.reject_from_normalized(onward) * (slowness / view.acceleration);
    let nerve = view.settings.nerve + (1.0 - view.settings.nerve) * slowness;
    ((onward * speed - velocity) / SPEED_GAIN + against_bank).clamp_length_max(nerve)
}

#[inline]
fn is_in_traffic(view: &BotView, place: DVec3, seconds: f64) -> bool {
    view.rivals().any(|(_, ball)| (ball.position() + level(ball.velocity()) * seconds).distance_squared(place) < 1.0)
}

impl Bot {
    /// Rolls along these legs, or frees itself if it is stuck.
    pub(super) fn drive(&mut self, navigation: &Navigation, view: &BotView, legs: &[Leg]) -> Decision {
        let position = view.ball.position();
        let tick = view.round.tick();
        let afresh = Until { value: position, ends_on: tick + STUCK_AFTER };
        if position.distance(self.headway.value) > HEADWAY {
            self.headway = afresh;
        } else if tick > self.headway.ends_on {
            self.headway = afresh;
            self.thinks_on = tick + WANDER;
            self.quarry = None;
            return Decision { stick: self.random.direction(), button: false };
        }
        let push = if legs.is_empty() { view.push_for(DVec3::ZERO) } else { navigation.best_push(view, legs) };
        let velocity = level(view.ball.velocity());
        let is_too_fast = velocity.length() > view.settings.top_speed && push.dot(velocity) > 0.0;
        let push = if is_too_fast { push.reject_from(velocity) } else { push };
        Decision { stick: view.stick_for(push), button: false }
    }
}
