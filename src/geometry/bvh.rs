use std::cell::Cell;

use glam::{Vec3, Vec3A};

use crate::math::{Bounds, DVec3};
use crate::pausing::pause;

const LEAF_SIZE: usize = 4;
const ITEMS_BETWEEN_PAUSES: usize = 1024;

/// A bounding volume hierarchy over numbered boxes. It finds every item that a query meets, and a few more.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bvh {
    /// In depth-first order, so that a walk needs no stack.
    nodes: Vec<BvhNode>,
    items: Vec<u32>,
}

#[derive(Clone, Debug)]
struct BvhNode {
    bounds: RoughBounds,
    /// The first node after this one's descendants.
    skip: u32,
    /// A leaf's stretch of `items`. It is empty in a branch.
    first: u32,
    last: u32,
}

/// A box in `f32`, rounded outwards. It is half the size, and is compared in one instruction a corner.
#[derive(Clone, Copy, Debug)]
struct RoughBounds {
    min: Vec3A,
    max: Vec3A,
}

impl RoughBounds {
    #[inline]
    fn around(bounds: Bounds) -> Self {
        // Rounding to `f32` moves a number by less than this fraction of it.
        let widen = |corner: Vec3| Vec3A::from(corner).abs() * (2.0 * f32::EPSILON) + f32::MIN_POSITIVE;
        let min = bounds.min.as_vec3();
        let max = bounds.max.as_vec3();
        Self { min: Vec3A::from(min) - widen(min), max: Vec3A::from(max) + widen(max) }
    }

    #[inline]
    fn meets(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }
}

/// An item while the hierarchy is built.
struct BuildItem {
    centre: [f32; 3],
    item: u32,
}

/// Parts the entries at their median, along the axis on which they spread most.
fn halves(entries: &mut [BuildItem]) -> (&mut [BuildItem], &mut [BuildItem]) {
    // A sample of the centres is enough to choose the axis.
    let sample = entries.iter().step_by(entries.len() / 64 + 1);
    let axis = Bounds::of(sample.map(|entry| entry.centre.map(f64::from).into())).size().max_position();
    let half = entries.len() / 2;
    entries.select_nth_unstable_by(half, |a, b| a.centre[axis].total_cmp(&b.centre[axis]));
    entries.split_at_mut(half)
}

impl Bvh {
    pub async fn new(count: usize, bounds_of: impl Fn(usize) -> Bounds) -> Self {
        let centre = |item| bounds_of(item).centre().to_array().map(|x| x as f32);
        let mut entries: Vec<_> =
            (0..count).map(|item| BuildItem { centre: centre(item), item: item as u32 }).collect();
        let mut bvh = Self::default();
        if count > 0 {
            bvh.split_pausing(&mut entries, 0, &bounds_of).await;
        }
        bvh.items = entries.iter().map(|entry| entry.item).collect();
        bvh
    }

    async fn split_pausing(
        &mut self,
        entries: &mut [BuildItem],
        first: u32,
        bounds_of: &impl Fn(usize) -> Bounds,
    ) -> Bounds {
        if entries.len() <= ITEMS_BETWEEN_PAUSES {
            return self.split(entries, first, bounds_of);
        }
        pause().await;
        let index = self.begin_node(first);
        let (low, high) = halves(entries);
        let low_bounds = Box::pin(self.split_pausing(low, first, bounds_of)).await;
        pause().await;
        let high_bounds = Box::pin(self.split_pausing(high, first + low.len() as u32, bounds_of)).await;
        let bounds = low_bounds.join(high_bounds);
        self.end_node(index, bounds);
        bounds
    }

    fn split(&mut self, entries: &mut [BuildItem], first: u32, bounds_of: &impl Fn(usize) -> Bounds) -> Bounds {
        let index = self.begin_node(first);
        let bounds = if entries.len() <= LEAF_SIZE {
            self.nodes[index].last += entries.len() as u32;
            entries.iter().map(|entry| bounds_of(entry.item as usize)).fold(Bounds::EMPTY, Bounds::join)
        } else {
            let (low, high) = halves(entries);
            let low_bounds = self.split(low, first, bounds_of);
            let high_bounds = self.split(high, first + low.len() as u32, bounds_of);
            low_bounds.join(high_bounds)
        };
        self.end_node(index, bounds);
        bounds
    }

    /// Gives the node's index. Its descendants are added next.
    fn begin_node(&mut self, first: u32) -> usize {
        self.nodes.push(BvhNode { bounds: RoughBounds::around(Bounds::EMPTY), skip: 0, first, last: first });
        self.nodes.len() - 1
    }

    fn end_node(&mut self, index: usize, bounds: Bounds) {
        self.nodes[index].bounds = RoughBounds::around(bounds);
        self.nodes[index].skip = self.nodes.len() as u32;
    }

    /// Visits the items in a region. Like each query, it gives how many nodes and items it looked at.
    #[inline]
    pub fn within(&self, region: Bounds, mut visit: impl FnMut(usize)) -> usize {
        self.within_while(region, |item| {
            visit(item);
            true
        })
    }

    /// Visits the items in a region, for as long as `visit` gives true.
    #[inline]
    pub fn within_while(&self, region: Bounds, visit: impl FnMut(usize) -> bool) -> usize {
        let region = RoughBounds::around(region);
        self.walk(|bounds| bounds.meets(&region), visit)
    }

    /// Visits the items along the line from `from` to `from + line`.
    pub fn along(&self, from: DVec3, line: DVec3, mut visit: impl FnMut(usize)) -> usize {
        // A huge number in place of infinity keeps 0 × ∞ out of the slab test.
        let inverse = line.recip().clamp(DVec3::splat(-1e30), DVec3::splat(1e30));
        let crosses = |bounds: &RoughBounds| {
            let a = (bounds.min.as_dvec3() - 1e-7 - from) * inverse;
            let b = (bounds.max.as_dvec3() + 1e-7 - from) * inverse;
            a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(1.0)
        };
        self.walk(crosses, |item| {
            visit(item);
            true
        })
    }

    /// The least that `distance_of` gives for any item, or `reach` if that is less. It comes with the count of visits.
    pub fn least_distance(&self, point: DVec3, reach: f64, distance_of: impl Fn(usize) -> f64) -> (f64, usize) {
        let point = point.as_vec3a();
        let least = Cell::new(reach);
        let is_nearer =
            |bounds: &RoughBounds| f64::from(point.clamp(bounds.min, bounds.max).distance(point)) < least.get();
        let visits = self.walk(is_nearer, |item| {
            least.set(least.get().min(distance_of(item)));
            true
        });
        (least.get(), visits)
    }

    #[inline]
    fn walk(&self, wanted: impl Fn(&RoughBounds) -> bool, mut visit: impl FnMut(usize) -> bool) -> usize {
        let mut index = 0;
        let mut visits = 0;
        while let Some(node) = self.nodes.get(index) {
            visits += 1;
            if !wanted(&node.bounds) {
                index = node.skip as usize;
                continue;
            }
            for &item in &self.items[node.first as usize..node.last as usize] {
                visits += 1;
                if !visit(item as usize) {
                    return visits;
                }
            }
            index += 1;
        }
        visits
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Random;
    use crate::pausing::run_through;

    #[test]
    fn a_tree_that_is_built_with_pauses_is_the_same_tree() {
        let mut random = Random::new(0);
        let mut point = || DVec3::from(std::array::from_fn(|_| random.between(-50.0, 50.0)));
        let boxes: Vec<_> = (0..4 * ITEMS_BETWEEN_PAUSES + 3).map(|_| Bounds::around(point(), 1.0)).collect();
        let paused = run_through(Bvh::new(boxes.len(), |item| boxes[item]));

        let entry = |(bounds, item): (&Bounds, u32)| BuildItem { centre: bounds.centre().as_vec3().into(), item };
        let mut entries: Vec<_> = boxes.iter().zip(0..).map(entry).collect();
        let mut whole = Bvh::default();
        whole.split(&mut entries, 0, &|item| boxes[item]);
        whole.items = entries.iter().map(|entry| entry.item).collect();
        assert_eq!(format!("{paused:?}"), format!("{whole:?}"));
    }
}
