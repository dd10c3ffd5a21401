//! One tick as the checks see it, and the checks of where it left the ball.

use super::Broken;
use crate::math::{Bounds, DVec3};
use crate::mechanics::BallState;
use crate::physics::{BALL_RADIUS, SolidSearch, Space, Waypoint};
use crate::sim::{Contact, EventKind, Layout, State};
use crate::stage::Stage;

/// Metres that the ball may be inside a surface, unless it is being squeezed.
pub(super) const DEEPEST: f64 = 0.01;
/// A ball that would fit within this many metres of where it is has a way out.
const ESCAPE_DISTANCE: f64 = 0.08;

#[derive(Clone, Copy, Debug)]
pub(super) struct BallSnapshot {
    pub position: DVec3,
    /// Where the next tick's path starts. Quicksand moves the ball between two steps.
    pub path_start: DVec3,
    pub velocity: DVec3,
    pub down: DVec3,
    /// How far quicksand is lowered.
    pub sunk: DVec3,
    pub has_turned_down: bool,
    /// The object of the hardest contact.
    pub touched: Option<usize>,
    pub is_blown: bool,
    pub is_over: bool,
}

impl BallSnapshot {
    pub fn of(state: &State, before: Option<&Self>) -> Self {
        Self { is_over: state.ending().is_some(), ..Self::of_ball(&state.ball, state.contact(), before) }
    }

    /// Of a ball that is in play.
    pub fn of_ball(ball: &BallState, contact: Option<Contact>, before: Option<&Self>) -> Self {
        Self {
            position: ball.body.position,
            path_start: ball.body.shifted_from.unwrap_or(ball.body.position),
            velocity: ball.body.velocity,
            down: ball.down,
            sunk: ball.down * ball.sunk,
            has_turned_down: before.is_some_and(|before| before.down != ball.down),
            touched: contact.map(|contact| contact.object),
            is_blown: ball.field_acceleration != DVec3::ZERO,
            is_over: false,
        }
    }
}

pub(super) struct Tick<'a> {
    pub stage: &'a Stage,
    /// At the tick's end.
    pub state: &'a State,
    /// At its start.
    pub last: BallSnapshot,
    /// The legs of the centre's way between the two.
    pub path: &'a [Waypoint],
    pub space: Space<'a>,
    /// Whether something may have jumped onto the ball, and pushed it clear.
    pub met_jump: bool,
}

impl<'a> Tick<'a> {
    pub fn new(stage: &'a Stage, state: &'a State, last: BallSnapshot, layout: &'a mut Layout) -> Self {
        let timeline = &state.world.timeline;
        let mut met_jump = timeline.jolted;
        let region = Bounds::around(last.position, BALL_RADIUS);
        stage.service.proxies_in(region, |proxy| {
            let owner = stage.service.bodies[proxy.body].owner;
            met_jump |= proxy.hard && proxy.can_jump && stage.scene.jumped(owner, timeline);
        });
        Self { stage, state, last, path: state.path().unwrap_or_default(), space: layout.space(stage, state), met_jump }
    }

    pub fn has(&self, kind: EventKind) -> bool {
        self.state.events().iter().any(|event| event.kind == kind)
    }

    pub fn owner(&self, body: usize) -> usize {
        self.stage.service.bodies[body].owner
    }

    pub fn overlap(&mut self) -> Option<Broken> {
        let stage = self.stage;
        let centre = self.state.position();
        let (body, near) = self.space.nearest(centre, BALL_RADIUS - DEEPEST, |_| true)?;
        let is_squeezed = self.state.ball.body.touching().any(|body| !is_inert(stage, body)) && !self.has_room(1.0);
        let depth = BALL_RADIUS - near.distance(centre);
        (!is_squeezed).then_some(Broken::Inside { object: self.owner(body), depth })
    }

    /// Whether a crushed ball had room from the moment of its crush to the tick's end.
    pub fn has_room_since_crush(&mut self) -> bool {
        let crushed_at = self.path.last().map_or(0.0, |last| last.fraction);
        (0..=4).all(|quarter| self.has_room(crushed_at + (1.0 - crushed_at) * f64::from(quarter) / 4.0))
    }

    fn has_room(&mut self, fraction: f64) -> bool {
        let ways = (0..27).map(|k| DVec3::from([k % 3, k / 3 % 3, k / 9].map(|n| f64::from(n) - 1.0)));
        let mut spots = ways.map(|way| self.state.position() + way.normalize_or_zero() * ESCAPE_DISTANCE);
        spots.any(|spot| self.space.nearest_at(fraction, spot, BALL_RADIUS - 1e-3, |_| true).is_none())
    }

    pub fn solid_round_centre(&mut self, search: &mut SolidSearch) -> Option<Broken> {
        let body = self.space.solid_at(1.0, self.state.position(), search)?;
        Some(Broken::InSolid { object: self.owner(body) })
    }
}

/// Whether a hard body can neither push the ball, nor pull it, nor give way.
pub(super) fn is_inert(stage: &Stage, body: usize) -> bool {
    let surface = stage.service.surface(body);
    let object = &stage.objects[stage.service.bodies[body].owner];
    let drives = surface.belt.is_some() || surface.launch.is_some() || surface.kick > 0.0;
    !(drives || surface.yielding || surface.adhesive || object.moves || object.can_hide)
}
