//! How far the ball can go in a straight line before it hits something.

use super::contact::ContactPoint;
use super::step::{Stepper, Workspace};
use super::tolerances::{ARRIVAL, PAST_SEAM, SKIN};
use super::{BALL_RADIUS, Ball, Collider, Meter, Service};
use crate::geometry::{Triangle, line_through_sphere};
use crate::math::{Bounds, DVec3};

/// Closing on a plane by less than this over a whole sweep is rounding.
const PARALLEL: f64 = 1e-9;

impl Stepper<'_> {
    /// Casts the ball along `line`, and gives the fraction of it that is free. The cast starts at `fraction`
    /// of the tick, and ends with the current substep.
    pub(super) fn sweep(&mut self, line: DVec3, fraction: f64) -> f64 {
        let service = self.space.service;
        let from = self.ball.position;
        let region = Bounds::of([from, from + line]).grown(BALL_RADIUS + SKIN);
        let mut free = self.work.sweep_static(service, self.ball, line, self.space.meter);
        let weight = self.work.sweep_weight();
        for item in 0..self.work.nearby.proxies.len() {
            let Some(mover) = self.mover(item, region, fraction) else { continue };
            let contacts = &self.work.contacts;
            let collider = &service.bodies[mover.body].collider;
            let line = mover.as_seen_now(from + line) - from;
            if let Collider::Mesh(mesh) = collider {
                // A turning body curves away from its own contact planes. Depenetration corrects the small overlap.
                let clears =
                    |contact: &ContactPoint| contact.body == mover.body || contact.normal.dot(line) >= -PARALLEL;
                let passed = Bounds::of([from, from + line]).grown(BALL_RADIUS + SKIN);
                let visits = mover.triangles(mesh, passed, |_, triangle| {
                    if !is_behind(triangle, contacts, clears) {
                        free = advance(triangle, from, line, free, contacts);
                    }
                });
                self.space.meter.charge(weight * visits);
            } else if contacts.iter().all(|contact| contact.body != mover.body)
                && let Some([hit, _]) = line_through_sphere(
                    from - mover.now.translation,
                    line,
                    collider.radius_in(&mover.now) + BALL_RADIUS,
                )
                && hit >= 0.0
            {
                free = f64::min(free, hit);
            }
        }
        free
    }
}

impl Workspace {
    /// The fraction of a line that is free of the static triangles.
    #[inline(always)]
    pub(super) fn sweep_static(&mut self, service: &Service, ball: &Ball, line: DVec3, meter: &mut Meter) -> f64 {
        let from = ball.position;
        let to = from + line;
        let region = Bounds { min: from.min(to), max: from.max(to) }.grown(BALL_RADIUS + SKIN);
        self.nearby.cover(service, region, from, ball.velocity);
        meter.charge(self.sweep_weight() * self.nearby.search_work(service, region));
        if meter.is_exhausted() {
            return 0.0;
        }
        let mut free = 1.0;
        self.nearby.list_along(from, to);
        for &slot in &self.nearby.candidates {
            let triangle = &service.static_triangles[self.nearby.triangles[slot as usize] as usize].triangle;
            if !is_behind(triangle, &self.contacts, |contact| contact.normal.dot(line) >= -PARALLEL) {
                free = advance(triangle, from, line, free, &self.contacts);
            }
        }
        free
    }

    /// The work of sweeping one triangle, which may be compared with every contact.
    #[inline]
    fn sweep_weight(&self) -> usize {
        1 + self.contacts.len() / 16
    }
}

/// Whether the triangle lies wholly behind a contact plane that the ball stays clear of.
#[inline]
fn is_behind(triangle: &Triangle, contacts: &[ContactPoint], clears: impl Fn(&ContactPoint) -> bool) -> bool {
    let [a, b, c] = triangle.corners;
    contacts.iter().any(|contact| contact.covers(a) && contact.covers(b) && contact.covers(c) && clears(contact))
}

/// Conservative advancement: step to the plane through the closest point, and repeat. Gives at most `limit`.
fn advance(triangle: &Triangle, from: DVec3, line: DVec3, limit: f64, contacts: &[ContactPoint]) -> f64 {
    let mut fraction = 0.0;
    let mut radius = BALL_RADIUS;
    for _ in 0..32 {
        let centre = from + line * fraction;
        let (point, on_face) = triangle.closest(centre);
        let distance = point.distance(centre);
        let closing = (point - centre).dot(line) / distance;
        // Distance to a triangle is convex along a line: once it stops falling, it never falls again.
        if closing.is_nan() || closing <= PARALLEL {
            return limit;
        }
        if distance - radius <= ARRIVAL {
            let is_seam = !on_face && radius == BALL_RADIUS && contacts.iter().any(|contact| contact.covers(point));
            if !is_seam {
                return fraction;
            }
            radius -= PAST_SEAM;
        }
        fraction += ((distance - radius) / closing).max(0.0);
        if fraction >= limit {
            return limit;
        }
    }
    fraction
}
