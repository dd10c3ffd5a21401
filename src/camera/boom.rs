//! Keeps the chase camera's eye out of the stage, and the ball in its sight.

use super::Eye;
use super::sight::{CLEARANCE, Places, Sight};
use crate::math::{DQuat, DVec2, DVec3, euler};
use crate::scene::TICK;

/// The dodges that it aims for, the least disturbing first.
const DODGES: [[f64; 2]; 15] = [
    [0.0, 0.0],
    [0.0, 10.0],
    [0.0, 20.0],
    [0.0, -12.0],
    [12.0, 0.0],
    [-12.0, 0.0],
    [0.0, 32.0],
    [0.0, 45.0],
    [0.0, -24.0],
    [18.0, 15.0],
    [-18.0, 15.0],
    [0.0, 60.0],
    [0.0, -36.0],
    [18.0, 45.0],
    [-18.0, 45.0],
];
const LEAST_DODGE: DVec2 = DVec2::new(-18.0, -70.0);
const MOST_DODGE: DVec2 = DVec2::new(18.0, 90.0);
/// The most degrees that it looks down.
const STEEPEST: f64 = 84.0;
/// Metres of room that it aims for. It is more than the clearance, so that the eye dodges before it has to.
const ROOM: f64 = 0.6;
/// Ticks between searches for a dodge. In a cramped place a search asks about every one.
const TICKS_A_SEARCH: u32 = 4;
/// How quickly the dodge follows its aim, in radians a second of a critically damped spring.
const DODGE_FREQUENCY: f64 = 11.0;
/// The degrees by which a surface may push the eye aside in one tick, and the directions in which it may.
const PUSHES: [f64; 6] = [0.5, 1.0, 2.0, 3.5, 5.5, 8.0];
const PUSH_DIRECTIONS: [[f64; 2]; 8] =
    [[0.0, 1.0], [0.0, -1.0], [1.0, 0.0], [-1.0, 0.0], [0.7, 0.7], [-0.7, 0.7], [0.7, -0.7], [-0.7, -0.7]];
/// The fraction of the way to its full length that the boom goes in a tick.
const EXTENDING: f64 = 0.03;
/// The boom shortens smoothly if it keeps this fraction of its length in a tick.
const SMOOTH_FRACTION: f64 = 0.97;
/// Nearer than this many metres, the ball fills the screen. The eye jumps to its aim instead.
const CLOSEST: f64 = 1.3;
/// A wall or a post may hide the ball for this many ticks. To jump in front of each would jerk the view.
const MOST_HIDDEN_TICKS: u32 = 15;

/// Where the eye would be with nothing in the way.
#[derive(Clone, Copy)]
pub(super) struct Framing {
    /// Its +Y is up, and its −Z is the way that the eye faces.
    pub level: DQuat,
    /// Degrees.
    pub look_down: f64,
    /// Metres from the ball's centre up to the pivot, and from there back to the eye.
    pub pivot: f64,
    pub length: f64,
}

impl Framing {
    /// The eye, with its position measured from the ball.
    pub fn eye(&self) -> Eye {
        self.dodged(DVec2::ZERO)
    }

    /// A dodge is degrees to the right and up. The eye steps aside without turning, so the stick's forward stays true.
    fn dodged(&self, dodge: DVec2) -> Eye {
        let look_down = (self.look_down + dodge.y).min(STEEPEST);
        let rotation = self.level * DQuat::from_mat3(&euler(DVec3::X * -look_down));
        let boom = DVec3::new(dodge.x.to_radians(), 0.0, 1.0) * self.length;
        Eye { position: self.level * DVec3::Y * self.pivot + rotation * boom, rotation }
    }
}

/// The arm that holds the eye. It dodges to a clear angle, and meanwhile it shortens.
#[derive(Clone, Debug)]
pub(super) struct Boom {
    /// Degrees, and degrees a second.
    dodge: DVec2,
    dodge_rate: DVec2,
    /// The dodge that the latest search chose, and the ticks until the next.
    aim: DVec2,
    ticks_to_search: u32,
    /// The fraction of its length that walls leave.
    reach: f64,
    hidden_ticks: u32,
    /// `None` after a cut.
    last_places: Option<Places>,
}

impl Boom {
    pub const AFTER_A_CUT: Self = Self {
        dodge: DVec2::ZERO,
        dodge_rate: DVec2::ZERO,
        aim: DVec2::ZERO,
        ticks_to_search: 0,
        reach: 1.0,
        hidden_ticks: 0,
        last_places: None,
    };

    /// Moves on by a tick, and gives the eye.
    pub fn hold(&mut self, sight: &mut Sight, framing: &Framing) -> Eye {
        if self.ticks_to_search == 0 {
            self.aim = best_dodge(sight, framing);
            self.ticks_to_search = TICKS_A_SEARCH;
        }
        self.ticks_to_search -= 1;
        if self.last_places.is_none() {
            self.dodge = self.aim;
        }
        let pull = DODGE_FREQUENCY * (self.aim - self.dodge) - 2.0 * self.dodge_rate;
        self.dodge_rate += DODGE_FREQUENCY * pull * TICK;
        self.dodge += self.dodge_rate * TICK;
        self.reach += (1.0 - self.reach) * EXTENDING;
        self.clear_the_view(sight, framing);
        let offset = self.offset(framing, self.dodge);
        self.last_places = Some(sight.places(offset));
        Eye { position: sight.ball() + offset, ..framing.dodged(self.dodge) }
    }

    /// Takes the gentlest way that works: waiting, being pushed aside, shortening, or jumping to the best dodge.
    fn clear_the_view(&mut self, sight: &mut Sight, framing: &Framing) {
        let offset = self.offset(framing, self.dodge);
        let fraction = sight.clear_fraction(offset, CLEARANCE);
        let may_wait = fraction < 1.0 && self.hidden_ticks < MOST_HIDDEN_TICKS;
        if may_wait && self.last_places.is_some_and(|last| sight.is_only_screened(last, offset)) {
            self.hidden_ticks += 1;
            return;
        }
        self.hidden_ticks = self.hidden_ticks.saturating_sub(1);
        if fraction < SMOOTH_FRACTION
            && let Some(dodge) = self.pushed_clear(sight, framing)
        {
            self.dodge = dodge;
            return;
        }
        self.reach *= fraction;
        if fraction < SMOOTH_FRACTION && offset.length() * fraction < CLOSEST {
            let aim = best_dodge(sight, framing);
            let reach = sight.clear_fraction(framing.dodged(aim).position, CLEARANCE);
            if reach > 2.0 * self.reach {
                *self = Self { dodge: aim, reach, ..Self::AFTER_A_CUT };
            }
        }
    }

    /// The nearest dodge with a clear view, if one is near.
    fn pushed_clear(&self, sight: &mut Sight, framing: &Framing) -> Option<DVec2> {
        let pushes = PUSHES.into_iter().flat_map(|push| PUSH_DIRECTIONS.map(|direction| DVec2::from(direction) * push));
        let mut dodges = pushes.map(|push| (self.dodge + push).clamp(LEAST_DODGE, MOST_DODGE));
        dodges.find(|&dodge| sight.is_clear(self.offset(framing, dodge), CLEARANCE))
    }

    fn offset(&self, framing: &Framing, dodge: DVec2) -> DVec3 {
        framing.dodged(dodge).position * self.reach
    }
}

/// The first dodge that has room and shows the whole ball, or else the one that sees its centre from farthest.
fn best_dodge(sight: &mut Sight, framing: &Framing) -> DVec2 {
    let mut best = DVec2::ZERO;
    let mut best_fraction = 0.0;
    for dodge in DODGES.map(DVec2::from) {
        let offset = framing.dodged(dodge).position;
        let fraction = sight.seen_fraction(offset, ROOM);
        if fraction == 1.0 && !sight.is_cramped(offset, ROOM) && sight.sees_the_foot(offset) {
            return dodge;
        }
        if fraction > best_fraction {
            best_fraction = fraction;
            best = dodge;
        }
    }
    best
}
