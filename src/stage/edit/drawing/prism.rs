//! Moves, adds and removes the corners of a prism and of its holes.

use super::handle::{Freedom, Grasp, Handle, Steps};
use crate::geometry::Prism;
use crate::math::{DVec2, DVec3};
use crate::scene::Frame;
use crate::source::Value;
use crate::stage::Object;
use crate::stage::edit::{Address, Data, Document, Edited, Refusal};

/// A prism with more corners has no handles. They could not be told apart, and each drag would be slow to check.
const MOST_CORNERS: usize = 500;

#[derive(Clone, Debug)]
pub struct PrismGrip {
    address: Address,
    frame: Frame,
    /// The outline, and then the holes.
    rings: Vec<Vec<DVec2>>,
    height: f64,
}

impl PrismGrip {
    pub(super) fn new(document: &Document, object: &Object, frame: Frame) -> Option<Self> {
        let prism = object.get("shape")?.get("prism")?;
        let points = |ring: &Value| ring.as_list().iter().filter_map(Value::as_pair).collect::<Vec<_>>();
        let rings = prism.get("outline").into_iter().chain(prism.list("holes")).map(points).collect();
        let address = Address::object(object.entry).key("shape").key("prism");
        let grip = Self { address, frame, rings, height: prism.number("height") };
        let written = |ring| document.data().at(&grip.ring_address(ring)).map(|points| points.items().len());
        let is_as_written = grip.rings.iter().enumerate().all(|(ring, points)| written(ring) == Some(points.len()));
        (is_as_written && grip.rings.iter().map(Vec::len).sum::<usize>() <= MOST_CORNERS).then_some(grip)
    }

    /// The corners, and then the middles of the edges.
    pub(super) fn handles(&self) -> Vec<Handle> {
        let freedom = Freedom::Plane(self.frame.turn.y_axis);
        let handle = |grasp, point| Handle { grasp, position: self.on_top(point), freedom, aside: DVec3::ZERO };
        let mut corners = Vec::new();
        let mut middles = Vec::new();
        for (ring, points) in self.rings.iter().enumerate() {
            for (index, &corner) in points.iter().enumerate() {
                if corner != points[(index + 1) % points.len()] {
                    corners.push(handle(Grasp::Corner { ring, index }, corner));
                    middles.push(handle(Grasp::NewCorner { ring, after: index }, self.middle(ring, index)));
                }
            }
        }
        [corners, middles].concat()
    }

    /// Each ring as a closed line in the world, with its corners sharp.
    pub(super) fn outlines(&self) -> Vec<Vec<DVec3>> {
        let closed = |ring: &Vec<DVec2>| ring.iter().chain(ring.first()).map(|&point| self.on_top(point)).collect();
        self.rings.iter().map(closed).collect()
    }

    pub(super) fn drag(&self, document: &mut Document, grasp: Grasp, shift: DVec3, steps: Steps) -> Edited<String> {
        let shift = self.frame.place.matrix3.inverse() * shift;
        // A coordinate that the drag has hardly changed stays as it is written, even off the grid.
        let moved = |old: f64, by: f64| if by.abs() < steps.metres / 2.0 { old } else { steps.coordinate(old + by) };
        let mut rings = self.rings.clone();
        match grasp {
            Grasp::Corner { ring, index } => {
                let old = self.rings[ring][index];
                let new = DVec2::new(moved(old.x, shift.x), moved(old.y, shift.z));
                let twins = self.twins(ring, index);
                for &twin in &twins {
                    rings[ring][twin] = new;
                }
                check(rings)?;
                for twin in twins {
                    let corner = self.ring_address(ring).item(twin);
                    document.set_number(&corner.item(0), old.x, new.x)?;
                    document.set_number(&corner.item(1), old.y, new.y)?;
                }
                Ok(words(new))
            }
            Grasp::NewCorner { ring, after } => {
                let middle = self.middle(ring, after);
                let new = DVec2::new(steps.coordinate(middle.x + shift.x), steps.coordinate(middle.y + shift.z));
                rings[ring].insert(after + 1, new);
                check(rings)?;
                let corner = Data::List(vec![new.x.into(), new.y.into()]);
                document.insert_after(&self.ring_address(ring).item(after), &corner)?;
                Ok(words(new))
            }
            _ => Err(Refusal::Missing),
        }
    }

    /// A hole that would have too few corners is removed whole.
    pub(super) fn remove_corner(&self, document: &mut Document, ring: usize, index: usize) -> Edited {
        let twins = self.twins(ring, index);
        let mut rings = self.rings.clone();
        for &twin in twins.iter().rev() {
            rings[ring].remove(twin);
        }
        match (ring, rings[ring].len()) {
            (0, ..3) => Err(Refusal::TooFewCorners),
            (_, ..3) if rings.len() == 2 => document.remove(&self.address.key("holes")),
            (_, ..3) => document.remove(&self.ring_address(ring)),
            _ => {
                check(rings)?;
                twins.into_iter().rev().try_for_each(|twin| document.remove(&self.ring_address(ring).item(twin)))
            }
        }
    }

    /// A corner and any neighbour in the same place, in order. A point is written twice to keep it sharp.
    fn twins(&self, ring: usize, index: usize) -> Vec<usize> {
        let points = &self.rings[ring];
        let count = points.len();
        let is_near = |other: usize| other == index || (other + 1) % count == index || (index + 1) % count == other;
        (0..count).filter(|&other| is_near(other) && points[other] == points[index]).collect()
    }

    fn middle(&self, ring: usize, after: usize) -> DVec2 {
        let points = &self.rings[ring];
        points[after].midpoint(points[(after + 1) % points.len()])
    }

    fn on_top(&self, point: DVec2) -> DVec3 {
        self.frame.place.transform_point3(DVec3::new(point.x, self.height / 2.0, point.y))
    }

    fn ring_address(&self, ring: usize) -> Address {
        match ring.checked_sub(1) {
            Some(hole) => self.address.key("holes").item(hole),
            None => self.address.key("outline"),
        }
    }
}

fn check(mut rings: Vec<Vec<DVec2>>) -> Edited {
    for ring in &mut rings {
        ring.dedup();
    }
    Prism::new(rings, 1.0).map(drop).ok_or(Refusal::CrossedOutline)
}

fn words(corner: DVec2) -> String {
    format!("x {:.2}, z {:.2}", corner.x, corner.y)
}
