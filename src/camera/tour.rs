//! Views that show a stage off.

use super::boom::Framing;
use super::sight::{CLEARANCE, Sight};
use super::{Chase, Eye, facing};
use crate::math::{DMat3, DQuat, DVec3, euler, smoothstep};
use crate::physics::{Collider, Role};
use crate::sim::{Layout, State};
use crate::stage::Stage;

/// The tangents of half the view, across and up, that the overview fits a stage into: a little under 16:9 at 60°.
const FIT: [f64; 2] = [0.88, 0.48];
/// Metres kept in view round each point of a stage.
const ROOM: f64 = 2.0;
/// The most vertices of one mesh that are looked at.
const SAMPLES: usize = 500;
/// A close-up is from so many metres, looking down by so many degrees at a point so many metres ahead of the ball.
const CLOSE_DISTANCE: f64 = 6.5;
const CLOSE_LOOK_DOWN: f64 = 36.0;
const CLOSE_AHEAD: f64 = 4.0;
/// Degrees round from behind the ball at which a close-up is tried, the best first.
const CLOSE_ANGLES: [f64; 5] = [32.0, -32.0, 60.0, -60.0, 0.0];

/// All of a stage from above, from behind its start and to one side.
pub fn overview(stage: &Stage) -> Eye {
    let turn = vantage(stage);
    let seen: Vec<_> = outline(stage).into_iter().map(|point| turn.transpose() * point).collect();
    // Along each axis, the view's two sides are slid in until they touch the stage. The eye is where they meet.
    let [(x, behind), (y, above)] = [0, 1].map(|axis| {
        let side =
            |sign: f64| seen.iter().map(|point| sign * point[axis] + FIT[axis] * point.z).fold(f64::MIN, f64::max);
        ((side(1.0) - side(-1.0)) / 2.0, ((side(1.0) + side(-1.0)) / 2.0 + ROOM) / FIT[axis])
    });
    let position = turn * DVec3::new(x, y, behind.max(above));
    Eye::looking_at(position, position - turn.z_axis, DVec3::Y)
}

/// The ball and what lies before it, from close by, above and to one side.
pub fn close_up(stage: &Stage, state: &State) -> Eye {
    let up = -state.down();
    let behind = facing(state.forward(), up) * DQuat::from_mat3(&euler(DVec3::Y * state.heading()));
    let offset_at = |angle: f64| {
        let level = behind * DQuat::from_mat3(&euler(DVec3::Y * angle));
        Framing { level, look_down: CLOSE_LOOK_DOWN, pivot: 0.0, length: CLOSE_DISTANCE }.eye().position
    };
    let mut layout = Layout::new(stage);
    let mut sight = Sight::new(stage, state, &mut layout);
    let offsets = CLOSE_ANGLES.map(offset_at).map(|offset| offset * sight.clear_fraction(offset, CLEARANCE));
    let offset = offsets
        .into_iter()
        .fold(DVec3::ZERO, |best, other| if other.length() > best.length() + CLEARANCE { other } else { best });
    let ahead = behind * DVec3::NEG_Z * CLOSE_AHEAD * offset.length() / CLOSE_DISTANCE;
    Eye::looking_at(state.position() + offset, state.position() + ahead, up)
}

fn vantage(stage: &Stage) -> DMat3 {
    euler(DVec3::new(-42.0, stage.start.yaw + 38.0, 0.0))
}

/// Points all over a stage's hard meshes as it starts, with its start and the origins of its other bodies.
fn outline(stage: &Stage) -> Vec<DVec3> {
    let state = State::new(stage);
    let mut layout = Layout::new(stage);
    let mut points = vec![stage.start.position];
    for body in &stage.service.bodies {
        let place = layout.frame(stage, &state, body.owner, 1.0).place;
        match (&body.role, &body.collider) {
            (Role::Trigger(_), Collider::Mesh(_)) => {}
            (_, Collider::Mesh(mesh)) => {
                let corners = mesh.triangles.as_flattened();
                let some = corners.iter().step_by(corners.len() / SAMPLES + 1);
                points.extend(some.map(|&vertex| place.transform_point3(mesh.positions[vertex as usize])));
            }
            (_, collider) => points.extend(collider.bounds_in(&place).corners()),
        }
    }
    points
}

/// One eye of a [`Flight`].
pub fn fly_over(stage: &Stage, progress: f64) -> Eye {
    Flight::over(stage).eye(progress)
}

/// A flight from the goal, over the stage, to where the chase camera starts.
#[derive(Clone, Copy, Debug)]
pub struct Flight {
    /// Each a curve's start, control point and end.
    path: [DVec3; 3],
    target: [DVec3; 3],
}

impl Flight {
    pub fn over(stage: &Stage) -> Self {
        let state = State::new(stage);
        let last = Chase::new(stage, &state).eye(1.0);
        let centre = stage.extent().centre();
        let back = vantage(stage).z_axis;
        let high = centre + back * (stage.extent().size().length() + 10.0);
        let least_warping = stage.goals().min_by_key(|&goal| stage.objects[goal].warp());
        let goal = least_warping.map_or(centre, |goal| Layout::new(stage).frame(stage, &state, goal, 1.0).origin());
        let ahead = last.position + last.rotation * DVec3::NEG_Z * 4.0;
        Self { path: [goal + back * 12.0, high, last.position], target: [goal, centre, ahead] }
    }

    /// `progress` runs from 0 to 1.
    pub fn eye(&self, progress: f64) -> Eye {
        let along = smoothstep(progress.clamp(0.0, 1.0));
        let curve = |[from, by, to]: [DVec3; 3]| from.lerp(by, along).lerp(by.lerp(to, along), along);
        Eye::looking_at(curve(self.path), curve(self.target), DVec3::Y)
    }
}
