//! Views of a whole stage.

use super::{Chase, Eye};
use crate::math::{DVec3, euler, smoothstep};
use crate::sim::{Layout, State};
use crate::stage::Stage;

/// The tangents of half the view, across and up, that the overview fits a stage into: a little under 16:9 at 60°.
const FIT: [f64; 2] = [0.92, 0.52];

/// All of a stage from above, from behind its start and to one side.
pub fn overview(stage: &Stage) -> Eye {
    let extent = stage.extent().join(crate::math::Bounds::around(stage.start.position, 1.0));
    let turn = euler(DVec3::new(-42.0, stage.start.yaw + 38.0, 0.0));
    let distance = extent.corners().into_iter().fold(6.0, |distance: f64, corner| {
        let seen = turn.transpose() * (corner - extent.centre());
        distance.max(seen.z + (seen.x.abs() / FIT[0]).max(seen.y.abs() / FIT[1]))
    });
    // The corners of the box are mostly air.
    Eye::looking_at(extent.centre() + turn.z_axis * distance * 0.88, extent.centre(), DVec3::Y)
}

/// A flight from the goal, over the stage, to where the chase camera starts. `progress` runs from 0 to 1.
pub fn fly_over(stage: &Stage, progress: f64) -> Eye {
    let state = State::new(stage);
    let (last, high, centre) = (Chase::new(stage, &state).eye(1.0), overview(stage), stage.extent().centre());
    let plainest =
        stage.goals().min_by_key(|&goal| stage.objects[goal].get("goal").map(|goal| goal.number("warp") as u32));
    let goal = plainest.map_or(centre, |goal| Layout::new(stage).frame(stage, &state, goal, 1.0).origin());
    let first = goal + (high.position - centre).normalize() * 12.0;
    let along = smoothstep(progress.clamp(0.0, 1.0));
    let curve = |from: DVec3, by: DVec3, to: DVec3| from.lerp(by, along).lerp(by.lerp(to, along), along);
    let ahead = last.position + last.rotation * DVec3::NEG_Z * 4.0;
    Eye::looking_at(curve(first, centre.lerp(high.position, 1.3), last.position), curve(goal, centre, ahead), DVec3::Y)
}
