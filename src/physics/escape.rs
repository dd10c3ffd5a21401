//! Getting the ball out of a solid that has jumped over its centre.

use super::mover::Mover;
use super::step::Stepper;
use super::tolerances::CRUSH;
use super::{BALL_RADIUS, Collider};
use crate::geometry::{Mesh, Triangle};
use crate::math::{Bounds, DVec3};

impl Stepper<'_> {
    /// Gives false if the ball is in a solid that it cannot leave.
    pub(super) fn escape_solids(&mut self) -> bool {
        for item in 0..self.work.nearby.proxies.len() {
            let centre = self.ball.position;
            let Some(mover) = self.mover(item, Bounds::around(centre, 0.0), 0.0) else { continue };
            let body = &self.space.service.bodies[mover.body];
            let Collider::Mesh(mesh) = &body.collider else { continue };
            let local = mover.inverse.transform_point3(centre);
            if mesh.bounds().holds(Bounds::around(local, 0.0))
                && self.space.scene.jumped(body.owner, self.space.timeline)
                && mesh.is_closed()
                && mesh.contains(local)
            {
                let Some(exit) = self.way_out(&mover, mesh) else { return false };
                self.ball.position = exit;
            }
        }
        true
    }

    /// The nearest place just outside a solid where the ball fits, with nothing else in the way. The nearest side of
    /// a crate is often its bottom, which would put the ball under the floor.
    fn way_out(&mut self, mover: &Mover, mesh: &Mesh) -> Option<DVec3> {
        let centre = self.ball.position;
        let mut best_exit = None;
        let mut least_distance = f64::INFINITY;
        for index in 0..mesh.triangles.len() {
            let (side, _) =
                Triangle::new(mesh.corners(index).map(|corner| mover.now.transform_point3(corner))).closest(centre);
            let exit = side + (side - centre).normalize_or(-self.forces.down) * BALL_RADIUS;
            if side.distance(centre) < least_distance
                && self.space.cast_ray(0.0, centre, exit - centre, |body| body != mover.body).is_none()
                && self.space.nearest_at(0.0, exit, BALL_RADIUS - CRUSH, |_| true).is_none()
                && !mesh.contains(mover.inverse.transform_point3(exit))
            {
                least_distance = side.distance(centre);
                best_exit = Some(exit);
            }
        }
        best_exit
    }
}
