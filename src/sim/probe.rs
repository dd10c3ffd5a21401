//! What the overlays, the editor and the props ask about a stage and a run. None of it changes either.

use super::{Hit, Input, Layout, State};
use crate::geometry::{Triangle, line_through_sphere};
use crate::math::{Bounds, DAffine3, DVec2, DVec3};
use crate::mechanics::Conveyor;
use crate::physics::Belt;
use crate::scene::TICK_RATE;
use crate::stage::{BodyKind, Object, Shape, Stage};

/// Outlines are sought this far off first, and then twice as far for as long as they stay few.
const FIRST_REACH: f64 = 2.0;
const DOUBLINGS: usize = 9;
/// An object with no shape is picked as a ball of this radius.
const MARKER_RADIUS: f64 = 0.7;
/// How far from a track a point may be and still count as on its belt.
const BELT_REACH: f64 = 1.0;

/// One line of the outline of a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wire {
    pub object: usize,
    pub is_hard: bool,
    pub ends: [DVec3; 2],
}

/// The line that trails the ball's centre for a trigger that it is near.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trace {
    pub object: usize,
    /// The older anchor, and the centre.
    pub ends: [DVec3; 2],
    pub is_inside: bool,
}

impl State {
    /// The stage with every clock run for `seconds` and nothing hidden, whatever its groups and rules.
    pub fn rehearsal(stage: &Stage, seconds: f64) -> Self {
        let mut state = Self::new(stage);
        let timeline = &mut state.world.timeline;
        timeline.copy_from(&stage.timeline);
        for clock in &mut timeline.clocks {
            clock.run(1.0, 0.0);
        }
        timeline.hidden.fill(false);
        state.wind_to(seconds);
        state
    }

    /// Puts a [`rehearsal`](Self::rehearsal) at another time, which costs nothing.
    pub fn wind_to(&mut self, seconds: f64) {
        self.tick = (seconds * f64::from(TICK_RATE)).round() as u32;
        self.world.timeline.tick = self.tick;
    }

    /// The same state with a heading, in degrees, for a camera to start from.
    pub fn facing(mut self, heading: f64) -> Self {
        self.ball.heading = Input::new(DVec2::ZERO, heading).heading;
        self
    }
}

impl Stage {
    /// The longest that an object's own movement, or an ancestor's, takes to come round.
    pub fn cycle(&self, object: usize) -> Option<f64> {
        let cycles =
            self.scene.chain(object).filter_map(|node| node.motion.as_deref()).flat_map(|motion| motion.cycles());
        cycles.filter(|cycle| cycle.is_finite() && *cycle > 0.0).reduce(f64::max)
    }
}

impl Layout {
    /// The outlines of the bodies round `centre`, out to as far as at most `most` lines reach.
    pub fn wires(&mut self, stage: &Stage, state: &State, centre: DVec3, most: usize) -> Vec<Wire> {
        let mut space = self.space(stage, state);
        let mut wires = Vec::new();
        for reach in std::iter::successors(Some(FIRST_REACH), |reach| Some(reach * 2.0)).take(DOUBLINGS) {
            let mut wider = Vec::new();
            space.outline(Bounds::around(centre, reach), |body, ends| {
                let body = &stage.service.bodies[body];
                if wider.len() < most {
                    wider.push(Wire { object: body.owner, is_hard: body.is_hard(), ends });
                }
            });
            if wider.len() == most {
                return if wires.is_empty() { wider } else { wires };
            }
            wires = wider;
        }
        wires
    }

    /// Everywhere that the ball is touching a hard body.
    pub fn contacts(&mut self, stage: &Stage, state: &State) -> Vec<Hit> {
        let centre = state.position();
        let owner = |body: usize| stage.service.bodies[body].owner;
        let touches = self.space(stage, state).touches(centre).into_iter();
        touches
            .map(|(body, point)| Hit { object: owner(body), point, normal: (centre - point).normalize_or_zero() })
            .collect()
    }

    pub fn traces(&mut self, stage: &Stage, state: &State) -> Vec<Trace> {
        let traces = self.space(stage, state).traces(&state.ball.body).into_iter();
        traces
            .map(|(body, ends, is_inside)| Trace { object: stage.service.bodies[body].owner, ends, is_inside })
            .collect()
    }

    /// The line from the ball's centre that looks for gravity floors, and what it meets. A stage with no tracing
    /// floor has none.
    pub fn gravity_ray(&mut self, stage: &Stage, state: &State) -> Option<(DVec3, Option<Hit>)> {
        let line = state.down() * stage.service.ray_reach();
        (line != DVec3::ZERO).then(|| (line, self.cast_ray(stage, state, state.position(), line)))
    }

    /// How an object's belt moves at a point on its surface, if it is a conveyor.
    pub fn belt_velocity(&mut self, stage: &Stage, state: &State, object: usize, point: DVec3) -> Option<DVec3> {
        let &Conveyor { velocity, follows_path } = stage.objects[object].mechanic()?;
        let frame = self.frame(stage, state, object, 1.0);
        let mesh = stage.objects[object].shape.as_ref()?.mesh();
        let own_point = frame.place.inverse().transform_point3(point);
        let path = mesh.and_then(|mesh| mesh.path_frame_near(own_point, BELT_REACH));
        Some(Belt { velocity, follows_path }.velocity_in(&frame, path))
    }

    /// Every object on a line, whatever its body: first what is drawn solid and then volumes, each from the nearest.
    pub fn pick(&mut self, stage: &Stage, state: &State, from: DVec3, line: DVec3) -> Vec<Hit> {
        let mut hits = Vec::new();
        for (index, object) in stage.objects.iter().enumerate().filter(|(index, _)| state.is_shown(stage, *index)) {
            if let Some((along, normal)) = crossing(object, &self.frame(stage, state, index, 1.0).place, from, line) {
                let hit =
                    Hit { object: index, point: from + line * along, normal: -normal * normal.dot(line).signum() };
                let is_see_through = object.body == BodyKind::Trigger || object.is_invisible();
                hits.push(PickCandidate { is_see_through, along, hit });
            }
        }
        hits.sort_by(|a, b| a.is_see_through.cmp(&b.is_see_through).then(a.along.total_cmp(&b.along)));
        hits.into_iter().map(|candidate| candidate.hit).collect()
    }
}

struct PickCandidate {
    is_see_through: bool,
    /// The fraction of the line at which it is hit.
    along: f64,
    hit: Hit,
}

/// The fraction of a line at which it first meets an object, and the normal there.
fn crossing(object: &Object, place: &DAffine3, from: DVec3, line: DVec3) -> Option<(f64, DVec3)> {
    let Some(mesh) = object.shape.as_ref().and_then(Shape::mesh) else {
        let radius = match object.shape {
            Some(Shape::Sphere(radius)) => radius * place.matrix3.x_axis.length(),
            _ => MARKER_RADIUS,
        };
        let offset = from - place.translation;
        let along = line_through_sphere(offset, line, radius)
            .into_iter()
            .flatten()
            .find(|along| (0.0..=1.0).contains(along))?;
        return Some((along, (offset + line * along).normalize()));
    };
    let inverse = place.inverse();
    let mut nearest = None;
    mesh.bvh().along(inverse.transform_point3(from), inverse.transform_vector3(line), |index| {
        let triangle = Triangle::new(mesh.corners(index).map(|corner| place.transform_point3(corner)));
        if let Some((along, _)) = triangle.crossing(from, line)
            && nearest.is_none_or(|(best, _)| along < best)
        {
            nearest = Some((along, triangle.normal));
        }
    });
    nearest
}
