//! Snaps a drag to the ends of tracks, to the faces of its neighbours, and to the grid, in that order.

use crate::math::{Bounds, DMat3, DVec3};

/// The faces of a solid that is further off than this, in metres, are not snapped to.
const NEIGHBOURHOOD: f64 = 4.0;
/// Two directions are the same if the cosine between them is above this.
const PARALLEL: f64 = 0.99999;

/// What can be made flush, in the world.
#[derive(Clone, Debug, Default)]
pub(super) struct Landmarks {
    pub boxes: Vec<TurnedBox>,
    /// Where tracks begin and end.
    pub ends: Vec<DVec3>,
    /// The middle of each upper edge of each box, where a track would meet it.
    pub edges: Vec<DVec3>,
}

/// A box round a shape, along the shape's own axes.
#[derive(Clone, Debug)]
pub(super) struct TurnedBox {
    pub corners: [DVec3; 8],
    pub axes: DMat3,
}

/// The ways in which a drag can go. Only the game needs this module, and it may change in any release.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub enum DragFreedom {
    Along(DVec3),
    /// In the plane that has this normal.
    Across(DVec3),
}

#[doc(hidden)]
#[derive(Clone, Debug, Default)]
pub struct Snapped {
    pub shift: DVec3,
    /// A point of each face or end that was met.
    pub contacts: Vec<DVec3>,
}

/// It is made as a drag begins.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Snapper {
    /// The point that is put on the grid.
    pub(super) anchor: DVec3,
    pub(super) moving: Landmarks,
    pub(super) still: Landmarks,
}

/// A shift along one direction that makes two things flush.
struct Meeting {
    distance: f64,
    contact: DVec3,
}

impl Snapper {
    /// For a point that snaps to the grid alone.
    pub fn of_point(anchor: DVec3) -> Self {
        Self { anchor, moving: Landmarks::default(), still: Landmarks::default() }
    }

    /// `shift` is the whole of the drag so far, and `step` is the grid's. Faces and ends pull from `reach` metres away.
    pub fn snap(&self, shift: DVec3, freedom: DragFreedom, step: f64, reach: f64) -> Snapped {
        let directions = match freedom {
            DragFreedom::Along(direction) => vec![direction],
            DragFreedom::Across(normal) => {
                if let Some(joined) = self.join_ends(shift, normal, reach) {
                    return joined;
                }
                DVec3::AXES.into_iter().filter(|axis| axis.dot(normal).abs() < PARALLEL).collect()
            }
        };
        let mut snapped = Snapped::default();
        for direction in directions {
            let world_axis = DVec3::AXES.into_iter().find(|axis| axis.dot(direction).abs() > PARALLEL);
            let direction = world_axis.unwrap_or(direction);
            let dragged = shift.dot(direction);
            let miss = |meeting: &Meeting| (meeting.distance - dragged).abs();
            let meetings = self.meetings(shift, direction).into_iter().filter(|meeting| miss(meeting) <= reach);
            // The grid has no lines across a slanting direction, so there the steps are from where the drag began.
            let start = world_axis.map_or(0.0, |axis| self.anchor.dot(axis));
            let mut distance = ((start + dragged) / step).round() * step - start;
            if let Some(meeting) = meetings.min_by(|a, b| miss(a).total_cmp(&miss(b))) {
                // From far off the pull is wider than the step, and must not swallow the grid's lines.
                if miss(&meeting) <= (distance - dragged).abs() + step / 2.0 {
                    distance = meeting.distance;
                    snapped.contacts.push(meeting.contact);
                }
            }
            snapped.shift += direction * distance;
        }
        snapped
    }

    /// Each moving point with each still one that it can be joined to. Two edges meet by their faces instead.
    fn pairs(&self) -> impl Iterator<Item = (DVec3, DVec3)> {
        let Self { moving, still, .. } = self;
        let from_ends =
            moving.ends.iter().flat_map(|&from| still.ends.iter().chain(&still.edges).map(move |&to| (from, to)));
        from_ends.chain(moving.edges.iter().flat_map(|&from| still.ends.iter().map(move |&to| (from, to))))
    }

    /// Ends that look close together are joined, whatever their depth in the picture.
    fn join_ends(&self, shift: DVec3, normal: DVec3, reach: f64) -> Option<Snapped> {
        let miss = |&(from, to): &(DVec3, DVec3)| (to - from - shift).reject_from_normalized(normal).length();
        let gap = |&(from, to): &(DVec3, DVec3)| (to - from - shift).length();
        let (from, to) = self.pairs().filter(|pair| miss(pair) <= reach).min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
        Some(Snapped { shift: to - from, contacts: vec![to] })
    }

    fn meetings(&self, shift: DVec3, direction: DVec3) -> Vec<Meeting> {
        let meeting = |(from, to): (DVec3, DVec3)| Meeting { distance: (to - from).dot(direction), contact: to };
        let near_pairs = self.pairs().filter(|&(from, to)| to.distance(from + shift) <= NEIGHBOURHOOD);
        let mut meetings: Vec<_> = near_pairs.map(meeting).collect();
        for moving in &self.moving.boxes {
            let Some(own_faces) = moving.faces(direction) else { continue };
            let around = Bounds::of(moving.corners.map(|corner| corner + shift)).grown(NEIGHBOURHOOD);
            let neighbours = self.still.boxes.iter().filter(|still| Bounds::of(still.corners).meets(around));
            for face in neighbours.filter_map(|still| still.faces(direction)).flatten() {
                meetings.extend(own_faces.map(|own| meeting((own, face))));
            }
        }
        meetings
    }
}

impl TurnedBox {
    /// The middles of the two faces that are square to a direction, if it has such faces.
    fn faces(&self, direction: DVec3) -> Option<[DVec3; 2]> {
        let axis = (0..3).find(|&axis| self.axes.col(axis).dot(direction).abs() > PARALLEL)?;
        let middle = |side: usize| {
            let corners = (0..8).filter(|corner| (corner >> axis) & 1 == side).map(|corner| self.corners[corner]);
            corners.sum::<DVec3>() / 4.0
        };
        Some([middle(0), middle(1)])
    }

    /// The middles of the four edges of its own top.
    pub fn upper_edges(&self) -> [DVec3; 4] {
        [(2, 3), (6, 7), (2, 6), (3, 7)].map(|(from, to)| self.corners[from].midpoint(self.corners[to]))
    }
}
