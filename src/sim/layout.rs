use super::State;
use crate::math::DVec3;
use crate::physics::{Meter, Space};
use crate::scene::{Frame, Poses, Timeline};
use crate::stage::Stage;

/// Says where a stage's objects are in a state. It caches their transforms, and belongs to one stage.
#[derive(Clone, Debug)]
pub struct Layout {
    poses: Poses,
    /// What the cached transforms are for.
    timeline: Timeline,
    meter: Meter,
}

/// A point on a hard body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    pub object: usize,
    pub point: DVec3,
    pub normal: DVec3,
}

impl Layout {
    pub fn new(stage: &Stage) -> Self {
        Self { poses: Poses::new(&stage.scene), timeline: stage.timeline.clone(), meter: Meter::UNLIMITED }
    }

    /// An object's frame in the world, `fraction` of the way through the state's latest tick.
    pub fn frame(&mut self, stage: &Stage, state: &State, object: usize, fraction: f64) -> Frame {
        if !stage.scene.moves(object) {
            return stage.scene.nodes[object].offset;
        }
        self.space(stage, state).frame(object, fraction)
    }

    /// The first hard body on the line from `from` to `from + line`.
    pub fn cast_ray(&mut self, stage: &Stage, state: &State, from: DVec3, line: DVec3) -> Option<Hit> {
        self.cast_ray_at(stage, state, from, line, |_| true)
    }

    /// The point of a hard body that is nearest to `point`, within `reach`.
    pub fn nearest(&mut self, stage: &Stage, state: &State, point: DVec3, reach: f64) -> Option<Hit> {
        self.nearest_of(stage, state, point, reach, |_| true)
    }

    pub(crate) fn nearest_of(
        &mut self,
        stage: &Stage,
        state: &State,
        point: DVec3,
        reach: f64,
        wanted: impl Fn(usize) -> bool,
    ) -> Option<Hit> {
        let owner = |body: usize| stage.service.bodies[body].owner;
        let (body, near) = self.space(stage, state).nearest(point, reach, |body| wanted(owner(body)))?;
        Some(Hit { object: owner(body), point: near, normal: (point - near).normalize_or_zero() })
    }

    pub(crate) fn cast_ray_at(
        &mut self,
        stage: &Stage,
        state: &State,
        from: DVec3,
        line: DVec3,
        wanted: impl Fn(usize) -> bool,
    ) -> Option<Hit> {
        let owner = |body: usize| stage.service.bodies[body].owner;
        let hit = self.space(stage, state).cast_ray(1.0, from, line, |body| wanted(owner(body)))?;
        Some(Hit { object: owner(hit.body), point: from + line * hit.along, normal: hit.normal })
    }

    pub(crate) fn space<'a>(&'a mut self, stage: &'a Stage, state: &'a State) -> Space<'a> {
        let timeline = &state.world.timeline;
        if self.timeline != *timeline {
            self.timeline.copy_from(timeline);
            self.poses.invalidate();
        }
        let sunk = state.down() * state.sunk();
        Space {
            service: &stage.service,
            scene: &stage.scene,
            timeline,
            poses: &mut self.poses,
            meter: &mut self.meter,
            sunk,
        }
    }
}
