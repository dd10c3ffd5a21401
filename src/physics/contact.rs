//! Finding what the ball touches, and pushing it out of what it overlaps.

use std::cmp::Ordering;

use super::mover::Mover;
use super::planes::{Plane, solve};
use super::separators::NEAR;
use super::step::{Halt, Stepper, Workspace};
use super::tolerances::{FLUSH, LONGEST_PUSH, MOST_ESCAPE_RATIO, ROUNDING, SKIN};
use super::{BALL_RADIUS, Ball, Collider, Leg, Meter, Service};
use crate::geometry::Triangle;
use crate::math::{Bounds, DVec3};

#[derive(Clone, Copy, Debug)]
pub(super) struct ContactPoint {
    pub body: usize,
    /// Which of the body's triangles.
    pub index: usize,
    pub point: DVec3,
    /// From the surface to the centre.
    pub normal: DVec3,
    /// Negative when the ball overlaps.
    pub gap: f64,
    /// How the body moves here. A belt is not in it.
    pub velocity: DVec3,
    pub on_face: bool,
    pub moves: bool,
}

impl ContactPoint {
    #[inline(always)]
    pub fn with(triangle: &Triangle, centre: DVec3, body: usize, index: usize) -> Self {
        let (point, on_face) = triangle.closest(centre);
        let distance = point.distance(centre);
        let normal = if on_face || distance < ROUNDING {
            triangle.normal * triangle.normal.dot(centre - point).signum()
        } else {
            (centre - point) / distance
        };
        Self { body, index, point, normal, gap: distance - BALL_RADIUS, velocity: DVec3::ZERO, on_face, moves: false }
    }

    pub fn with_sphere(sphere: &Collider, mover: &Mover, centre: DVec3) -> Self {
        let offset = centre - mover.now.translation;
        let radius = sphere.radius_in(&mover.now);
        let gap = offset.length() - radius - BALL_RADIUS;
        let normal = offset.normalize_or(DVec3::Y);
        let point = mover.now.translation + normal * radius;
        Self { body: mover.body, index: 0, point, normal, gap, velocity: DVec3::ZERO, on_face: true, moves: false }
    }

    /// Whether a point is no higher than the contact's plane, to within a seam.
    #[inline]
    pub fn covers(&self, point: DVec3) -> bool {
        (point - self.point).dot(self.normal) <= FLUSH
    }

    #[inline]
    pub fn is_on_rail(&self, service: &Service) -> bool {
        service.bodies[self.body].collider.mesh().is_some_and(|mesh| mesh.is_rail(self.index))
    }

    /// The sort key: faces in the file's order, and then edges from the nearest. It is a total order, so the order in
    /// which a BVH or a cache found the contacts cannot change a result.
    #[inline]
    fn rank(&self) -> (f64, usize, usize) {
        (if self.on_face { f64::NEG_INFINITY } else { self.gap }, self.body, self.index)
    }
}

impl Stepper<'_> {
    /// Finds the contacts at `fraction` of the tick and moves the ball clear. Gives the overlap that it could not undo.
    pub(super) fn depenetrate(&mut self, fraction: f64) -> Result<f64, Halt> {
        for _ in 0..8 {
            self.find_contacts(fraction);
            self.check_meter()?;
            let contacts = &self.work.contacts;
            let depth = self.deepest_overlap();
            if depth < ROUNDING {
                return Ok(0.0);
            }
            let push = |heeded: &dyn Fn(&ContactPoint) -> bool| {
                let need = |contact: &ContactPoint| if heeded(contact) { -contact.gap } else { f64::NEG_INFINITY };
                let solution =
                    solve(contacts.len(), |k| Plane { normal: contacts[k].normal, need: need(&contacts[k]) });
                solution.map(|solution| solution.change).filter(|push| push.length() <= MOST_ESCAPE_RATIO * depth)
            };
            // If no push clears every contact, only the still ones are cleared. The ball then overlaps the moving body
            // that squeezes it, and is never pushed into the floor.
            let (push, is_clear) = match push(&|_| true) {
                Some(push) => (push, true),
                None => (push(&|contact| !contact.moves).unwrap_or_default(), false),
            };
            let push = push.clamp_length_max(LONGEST_PUSH);
            self.pay_for_lift(push);
            self.push_to(self.ball.position + push, fraction, Leg::Ordinary)?;
            if !is_clear {
                return Ok(depth);
            }
            if push.length_squared() < SKIN * SKIN {
                return Ok(0.0);
            }
        }
        // Each push has led into something else, so the ball is wedged.
        self.find_contacts(fraction);
        Ok(self.deepest_overlap())
    }

    fn deepest_overlap(&self) -> f64 {
        self.work.contacts.iter().fold(0.0, |depth: f64, contact| depth.max(-contact.gap))
    }

    fn find_contacts(&mut self, fraction: f64) {
        self.work.find_static_contacts(self.space.service, self.ball, self.space.meter);
        let region = Bounds::around(self.ball.position, BALL_RADIUS + SKIN);
        for item in 0..self.work.nearby.proxies.len() {
            if let Some(mover) = self.mover(item, region, fraction) {
                self.touch_mover(&mover, region);
            }
        }
        self.work.order_contacts(self.space.meter);
    }

    fn touch_mover(&mut self, mover: &Mover, region: Bounds) {
        let body = &self.space.service.bodies[mover.body];
        let centre = self.ball.position;
        let mut keep = |contact: ContactPoint| {
            let velocity = mover.velocity_at(contact.point);
            self.work.contacts.push(ContactPoint { velocity, moves: mover.moves, ..contact });
        };
        if let Collider::Mesh(mesh) = &body.collider {
            let work = mover.triangles(mesh, region, |index, triangle| {
                let contact = ContactPoint::with(triangle, centre, mover.body, index);
                if contact.gap <= SKIN {
                    keep(contact);
                }
            });
            self.space.meter.charge(work);
            return;
        }
        let contact = ContactPoint::with_sphere(&body.collider, mover, centre);
        if contact.gap <= SKIN {
            keep(contact);
        }
    }
}

impl Workspace {
    /// Starts the list of contacts afresh, with those of the static triangles.
    #[inline(always)]
    pub(super) fn find_static_contacts(&mut self, service: &Service, ball: &Ball, meter: &mut Meter) {
        let centre = ball.position;
        let region = Bounds::around(centre, BALL_RADIUS + SKIN);
        self.nearby.cover(service, region, centre, ball.velocity);
        meter.charge(self.nearby.search_work(service, region));
        self.contacts.clear();
        let nearby = &mut self.nearby;
        nearby.list_at(centre);
        for slot in nearby.candidates.iter().map(|&slot| slot as usize) {
            let fixed = &service.static_triangles[nearby.triangles[slot] as usize];
            let Triangle { corners, normal } = &fixed.triangle;
            let height = normal.dot(centre - corners[0]);
            if height.abs() > BALL_RADIUS + NEAR {
                // The triangle's own plane is enough, and costs far less than its closest point.
                nearby.separators.set(slot, if height > 0.0 { *normal } else { -*normal }, corners);
                continue;
            }
            let contact = ContactPoint::with(&fixed.triangle, centre, fixed.body as usize, fixed.index as usize);
            if contact.gap > NEAR {
                nearby.separators.set(slot, contact.normal, &fixed.triangle.corners);
            } else {
                nearby.separators.open(slot);
            }
            if contact.gap <= SKIN {
                self.contacts.push(contact);
            }
        }
        nearby.tested_at = centre;
    }

    /// Sorts the contacts, and drops those that are only seams.
    #[inline(always)]
    pub(super) fn order_contacts(&mut self, meter: &mut Meter) {
        if self.contacts.len() > 1 {
            self.contacts.sort_unstable_by(|a, b| a.rank().partial_cmp(&b.rank()).unwrap_or(Ordering::Equal));
            drop_seams(&mut self.contacts, meter);
        }
    }
}

/// Drops each edge that lies in the plane of a contact before it, whichever objects they belong to.
fn drop_seams(contacts: &mut Vec<ContactPoint>, meter: &mut Meter) {
    let mut kept = 1;
    for index in 1..contacts.len() {
        // Each contact that is kept is compared with the others, here and in the rest of the round.
        meter.charge(1 + kept / 4);
        if meter.is_exhausted() {
            break;
        }
        let contact = contacts[index];
        if contact.on_face || !contacts[..kept].iter().any(|other| other.covers(contact.point)) {
            contacts[kept] = contact;
            kept += 1;
        }
    }
    contacts.truncate(kept);
}
