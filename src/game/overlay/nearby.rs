//! Chooses the objects to draw overlays for. Each kind has a budget, so a huge stage costs no more than a small one.

use std::sync::{Arc, Weak};

use bevy::math::DVec3;
use tiltway::mechanics::Goal;
use tiltway::sim::{Layout, State};
use tiltway::stage::{BodyKind, Object, Stage};

use super::forces::ForceField;
use super::sketch::bounds_of;

/// Of forces, of moving parts, of links and of traces.
pub(super) const MOST_OF_A_KIND: usize = 96;
const POINTS_A_PATH: u32 = 48;
/// The objects are chosen again when the focus has gone this many metres.
const STRIDE: f64 = 40.0;

/// What is worth drawing near one place on one stage.
pub(super) struct NearbyObjects {
    stage: Weak<Stage>,
    centre: DVec3,
    pub layout: Layout,
    /// The objects that have a [`ForceField`].
    pub forces: Vec<usize>,
    /// Where the top corners of the moving parts go.
    pub paths: Vec<Vec<DVec3>>,
    /// From a switch to a member of its group, or from a wormhole to its other end.
    pub links: Vec<(usize, usize)>,
}

impl NearbyObjects {
    pub fn new(stage: &Arc<Stage>, state: &State, centre: DVec3) -> Self {
        let mut layout = Layout::new(stage);
        let mut nearest = |is_wanted: fn(&Object) -> bool| {
            let mut objects: Vec<_> =
                (0..stage.objects.len()).filter(|&index| is_wanted(&stage.objects[index])).collect();
            objects
                .sort_by_cached_key(|&index| layout.frame(stage, state, index, 1.0).origin().distance(centre) as u64);
            objects.truncate(MOST_OF_A_KIND);
            objects
        };
        let forces = nearest(|object| ForceField::all_of(object).next().is_some());
        let movers = nearest(is_moving_part);
        let switches = nearest(|object| !object.sends_to.is_empty());
        let members = nearest(|object| object.group.is_some());
        let links = links(stage, &switches, &members);
        let paths = paths(stage, &mut layout, &movers);
        Self { stage: Arc::downgrade(stage), centre, layout, forces, paths, links }
    }

    pub fn is_good_for(&self, stage: &Arc<Stage>, focus: DVec3) -> bool {
        self.stage.as_ptr() == Arc::as_ptr(stage) && self.centre.distance(focus) <= STRIDE
    }
}

fn is_moving_part(object: &Object) -> bool {
    let can_be_reached = object.body != BodyKind::None || object.has::<Goal>();
    object.moves && object.part_of.is_none() && can_be_reached
}

fn links(stage: &Stage, switches: &[usize], members: &[usize]) -> Vec<(usize, usize)> {
    let mut links = Vec::new();
    for &switch in switches {
        for &member in members {
            let is_sent_to =
                stage.objects[member].groups().iter().any(|group| stage.objects[switch].sends_to.contains(group));
            if is_sent_to && switch != member {
                links.push((switch, member));
            }
        }
    }
    links.extend(stage.links().iter().take(MOST_OF_A_KIND));
    links.truncate(MOST_OF_A_KIND);
    links
}

/// Where the top corners of each object go, over a cycle of its motion.
fn paths(stage: &Stage, layout: &mut Layout, movers: &[usize]) -> Vec<Vec<DVec3>> {
    let mut state = State::rehearsal(stage, 0.0);
    let mut paths = Vec::new();
    for &object in movers {
        let Some(cycle) = stage.cycle(object) else { continue };
        let mut transforms = Vec::new();
        for point in 0..=POINTS_A_PATH {
            // The last point is just short of the cycle's end, at which a loop is back at its start.
            state.wind_to((cycle - 0.01) * f64::from(point) / f64::from(POINTS_A_PATH));
            transforms.push(layout.frame(stage, &state, object, 1.0).place);
        }
        let bounds = bounds_of(stage, object);
        for corner in bounds.corners() {
            if corner.y == bounds.max.y {
                paths.push(transforms.iter().map(|transform| transform.transform_point3(corner)).collect());
            }
        }
    }
    paths
}
