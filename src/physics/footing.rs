//! What the ball stands on, or is over, for the surfaces that turn gravity.

use super::contact::ContactPoint;
use super::notice::{Happened, post};
use super::query::RayHit;
use super::step::Stepper;
use super::tolerances::{FLUSH, SQUARE_ON};
use super::{Collider, Service, Space};
use crate::math::{Bounds, DAffine3, DVec3};

/// The cosine of the steepest slope that counts as a floor: 45 degrees.
const FLOOR: f64 = 0.707;
/// On a surface that attracts, any bend whose cosine is over this is a seam: 12 degrees. A hop over one gains speed.
const GENTLE_BEND: f64 = 0.978;
/// A ray meets a face at a glancing angle if the cosine between the ray and its normal is under this: 70 degrees.
const GLANCING: f64 = 0.342;

/// The normal that the ball stands on.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Footing {
    /// A face, or a seam within a curve.
    Face(DVec3),
    /// A sharp edge or corner that the ball is rolling round.
    Edge(DVec3),
}

/// A contact that may give a footing.
#[derive(Clone, Copy, Debug)]
pub(super) struct Foothold {
    pub point: DVec3,
    pub normal: DVec3,
    /// When, as a fraction of the tick.
    pub fraction: f64,
    /// Whether it is known not to be on an edge.
    pub on_face: bool,
    /// Whether the ball has been kept on the surface since it touched.
    pub is_held: bool,
}

impl Foothold {
    /// Only a surface that attracts gives one, and a track's rails do not.
    #[inline]
    pub fn at(contact: &ContactPoint, fraction: f64, service: &Service) -> Option<Self> {
        let &ContactPoint { point, normal, on_face, .. } = contact;
        let gives_one = service.surface(contact.body).attracts && !contact.is_on_rail(service);
        gives_one.then_some(Self { point, normal, fraction, on_face, is_held: false })
    }
}

impl Stepper<'_> {
    /// Replaces the foothold that a body has given in this tick with a later one.
    pub(super) fn hold_on(&mut self, body: usize, later: Foothold) {
        let record = self.work.records.iter_mut().find(|record| record.body == body);
        if let Some(foothold) = record.and_then(|record| record.foothold.as_mut()) {
            *foothold = later;
        }
    }

    /// The footing that a body gives at the end of a step.
    pub(super) fn footing(&mut self, body: usize, foothold: Foothold) -> Option<Footing> {
        let Foothold { point, normal, fraction, on_face, is_held } = foothold;
        if let Collider::Sphere(_) = self.space.service.bodies[body].collider {
            // A normal from earlier in the tick would pull a ball on a planet ever faster round it.
            let centre = self.space.frame(self.space.service.bodies[body].owner, 1.0).origin();
            return Some(Footing::Face((self.ball.position - centre).normalize_or(normal)));
        }
        let place = self.space.hard_transform(body, fraction);
        if on_face || !self.space.is_sharp_edge(body, &place, point, normal) {
            return Some(Footing::Face(normal));
        }
        // An edge that the ball has only clipped gives none, and nor does one that it has left for another floor.
        (is_held && !self.has_other_floor(body)).then_some(Footing::Edge(normal))
    }

    fn has_other_floor(&self, body: usize) -> bool {
        let mut others = self.work.records.iter().filter(|record| record.body != body);
        others.any(|record| {
            let is_edge = record.foothold.is_some_and(|foothold| !foothold.on_face);
            !is_edge && -record.summary.normal.dot(self.forces.level_down) > FLOOR
        })
    }

    /// Tells the first hard body along *down* that the ball is over it.
    pub(super) fn post_floor_below(&mut self) {
        let centre = self.ball.position;
        let reach = self.space.service.down_ray_length;
        if let Some(hit) = self.space.cast_ray(1.0, centre, self.forces.down * reach, |_| true)
            && self.is_floor_below(&hit, hit.along * reach)
        {
            let below = Happened::Below { normal: hit.normal, distance: hit.along * reach };
            post(&mut self.work.notices, hit.body, 1.0, below);
        }
    }

    /// Whether the ray along *down* has met a floor, and not the end or the side of one.
    fn is_floor_below(&mut self, hit: &RayHit, distance: f64) -> bool {
        let Some(mesh) = self.space.service.bodies[hit.body].collider.mesh() else { return true };
        let squareness = -hit.normal.dot(self.forces.down);
        if squareness < GLANCING || mesh.is_end_face(hit.index) {
            return false;
        }
        if squareness > FLOOR {
            return true;
        }
        // A steep face counts only if the ball is in front of it. From above a block, its side is not.
        let foot = self.space.cast_ray(1.0, self.ball.position, -hit.normal * distance, |body| body == hit.body);
        foot.is_some_and(|foot| foot.normal.dot(hit.normal) > FLOOR)
    }
}

impl Service {
    /// Whether two triangles of a hard mesh, which the ball touches one after the other, meet in a seam and not in a
    /// sharp edge.
    pub(super) fn is_seam(&self, body: usize, a: usize, b: usize) -> bool {
        let Some(mesh) = self.bodies[body].collider.mesh() else { return false };
        mesh.is_smooth_between(a, b) || self.surface(body).attracts && mesh.bend_cosine(a, b) > GENTLE_BEND
    }
}

impl Space<'_> {
    /// Whether a contact with a mesh is on an edge or corner that is not a seam of a curve or of a flat face.
    pub fn is_sharp_edge(&mut self, body: usize, place: &DAffine3, point: DVec3, normal: DVec3) -> bool {
        let service = self.service;
        let mut each_face = |visit: &mut dyn FnMut(usize, DVec3)| {
            self.triangles_of(body, place, Bounds::around(point, FLUSH), |index, triangle| {
                if triangle.closest(point).0.distance(point) <= FLUSH {
                    visit(index, triangle.normal * triangle.normal.dot(normal).signum());
                }
            });
        };
        let mut squarest = (0, DVec3::ZERO);
        each_face(&mut |index, face| {
            if (face.dot(normal), index) > (squarest.1.dot(normal), squarest.0) {
                squarest = (index, face);
            }
        });
        let (first, first_face) = squarest;
        if first_face.dot(normal) > SQUARE_ON {
            return false;
        }
        // On a seam, the normal has turned from one facet's towards another's, and not past it.
        let mut is_seam = false;
        each_face(&mut |index, face| {
            let bend = face.dot(first_face);
            is_seam |= face.dot(normal) > bend + 1e-12 && service.is_seam(body, first, index);
        });
        !is_seam
    }
}
