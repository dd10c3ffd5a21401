//! The least change to several balls that satisfies all their contacts, with each other and with bodies.

use super::{CrowdStepper, Group, Sphere};
use crate::math::DVec3;
use crate::physics::contact::ContactPoint;
use crate::physics::tolerances::BALL_SKIN;
use crate::physics::{BALL_RADIUS, MOST_BALLS};

pub(super) const MOST_PAIRS: usize = MOST_BALLS * (MOST_BALLS - 1) / 2;
/// Of one ball's contacts with bodies, so many are solved with the pile. Its own step still keeps it out of the rest.
const MOST_SURFACES: usize = 16;
pub(super) const MOST_CONSTRAINTS: usize = MOST_PAIRS + MOST_BALLS * MOST_SURFACES;
/// A row of eight balls that leans on a wall needs about this many sweeps.
const MOST_SWEEPS: usize = 400;
/// A sweep that changes no push by more than this is the last.
const SETTLED: f64 = 1e-8;
/// If the last sweep changed a push by more than this, the contacts contradict each other.
const CONTRADICTED: f64 = 1e-3;
/// How many constraints are swept for one unit of work.
const CONSTRAINTS_A_UNIT: usize = 16;

/// A vector for each ball, by its number.
pub(super) type Vectors = [DVec3; MOST_BALLS];

/// A demand that one ball's vector, less that of any other, has at least `need` along `normal`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Constraint {
    pub ball: usize,
    /// `None` for a contact with a body.
    pub other: Option<usize>,
    pub normal: DVec3,
    pub need: f64,
    /// What the solution adds along the normal.
    pub push: f64,
}

impl Constraint {
    /// How much of its need `vectors` leave unmet.
    pub fn shortfall(&self, vectors: &Vectors) -> f64 {
        let relative = vectors[self.ball] - self.other.map_or(DVec3::ZERO, |other| vectors[other]);
        self.need - self.normal.dot(relative)
    }

    /// Adds `push` along the normal to its ball, and takes as much from any other.
    pub fn apply(&self, push: f64, vectors: &mut Vectors) {
        vectors[self.ball] += self.normal * push;
        if let Some(other) = self.other {
            vectors[other] -= self.normal * push;
        }
    }
}

impl<S: Sphere> CrowdStepper<'_, S> {
    /// Starts the constraints afresh, with one for each pair of the group that touches. `need` is given their gap.
    pub(super) fn constrain_pairs(&mut self, group: &Group, need: impl Fn(f64) -> f64) {
        self.work.constraints.clear();
        for (slot, &ball) in group.balls().iter().enumerate() {
            for &other in &group.balls()[..slot] {
                let offset = self.spheres[ball].body().position - self.spheres[other].body().position;
                let gap = offset.length() - 2.0 * BALL_RADIUS;
                if gap <= BALL_SKIN {
                    let normal = offset.normalize_or(DVec3::X);
                    let constraint = Constraint { ball, other: Some(other), normal, need: need(gap), push: 0.0 };
                    self.work.constraints.push(constraint);
                }
            }
        }
    }

    /// Adds a constraint for each body that a ball of the group touched when it last looked.
    pub(super) fn constrain_surfaces(&mut self, group: &Group, need: impl Fn(&ContactPoint) -> f64) {
        for &ball in group.balls() {
            for contact in self.work.plans[ball].work.contacts.iter().take(MOST_SURFACES) {
                let constraint =
                    Constraint { ball, other: None, normal: contact.normal, need: need(contact), push: 0.0 };
                self.work.constraints.push(constraint);
            }
        }
    }

    /// Changes `vectors` as little as the constraints allow, by projected Gauss-Seidel. Gives false if they contradict
    /// each other. Those with bodies come last, and so are the ones that hold.
    pub(super) fn solve(&mut self, vectors: &mut Vectors) -> bool {
        let constraints = &mut self.work.constraints;
        for constraint in constraints.iter_mut() {
            constraint.push = 0.0;
        }
        let mut largest = 0.0;
        for _ in 0..MOST_SWEEPS {
            self.space.meter.charge(1 + constraints.len() / CONSTRAINTS_A_UNIT);
            largest = 0.0_f64;
            for constraint in constraints.iter_mut() {
                let share = if constraint.other.is_some() { 0.5 } else { 1.0 };
                let change = (constraint.shortfall(vectors) * share).max(-constraint.push);
                constraint.push += change;
                constraint.apply(change, vectors);
                largest = largest.max(change.abs());
            }
            if largest < SETTLED {
                break;
            }
        }
        largest < CONTRADICTED
    }
}
