//! The checks of where a gravity floor leaves *down*.

use super::Broken;
use super::tick::Tick;
use crate::physics::BALL_RADIUS;

/// Two directions are one if their cosine is over this.
const SAME_WAY: f64 = 1.0 - 1e-9;
/// A ray that turned *down* by a cosine under this, which is 75 degrees, only glanced the face.
const GLANCED: f64 = 0.259;

impl Tick<'_> {
    pub fn stray_down(&mut self) -> Option<Broken> {
        // A touch or a volume may turn *down* any way.
        if self.state.contact().is_some() || self.state.ball.body.inside().next().is_some() {
            return None;
        }
        let body = if self.state.down() == self.last.down { self.edge_left() } else { self.face_glanced() }?;
        Some(Broken::DownAstray { object: self.owner(body) })
    }

    /// The still body whose sharp edge turned *down* in the tick before.
    fn edge_left(&mut self) -> Option<usize> {
        let last = self.last;
        let object = last.touched.filter(|&object| last.has_turned_down && !self.stage.objects[object].moves)?;
        let (body, point) = self.space.nearest(last.position, BALL_RADIUS + 1e-3, |_| true)?;
        let normal = (last.position - point).normalize_or_zero();
        let place = self.space.hard_transform(body, 1.0);
        let is_faced = self.owner(body) == object
            && self.stage.service.bodies[body].collider.mesh().is_some()
            && -normal.dot(last.down) > SAME_WAY;
        // Sand that has been sunk in may not let *down* turn back at once.
        (is_faced && self.state.sunk() == 0.0 && self.space.is_sharp_edge(body, &place, point, normal)).then_some(body)
    }

    /// The mesh whose face *down* has turned to, if the ray met it at a glancing angle.
    fn face_glanced(&mut self) -> Option<usize> {
        let service = &self.stage.service;
        if self.last.touched.is_some() || self.state.down().dot(self.last.down) > GLANCED {
            return None;
        }
        let hit = self.space.cast_ray(1.0, self.state.position(), self.last.down * service.ray_reach(), |_| true)?;
        let is_faced = -hit.normal.dot(self.state.down()) > SAME_WAY && service.surface(hit.body).attracts;
        (is_faced && service.bodies[hit.body].collider.mesh().is_some()).then_some(hit.body)
    }
}
