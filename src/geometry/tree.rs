use crate::math::{Bounds, DVec3};

const LEAF_SIZE: usize = 4;

/// A bounding volume hierarchy over numbered boxes. It finds every item that a query meets, and a few more.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tree {
    /// In depth-first order, so that a walk needs no stack.
    nodes: Vec<Node>,
    items: Vec<u32>,
}

#[derive(Clone, Debug)]
struct Node {
    bounds: Bounds,
    /// The first node after this one's descendants.
    skip: u32,
    /// A leaf's stretch of `items`. It is empty in a branch.
    first: u32,
    last: u32,
}

impl Tree {
    pub fn new(count: usize, bounds_of: impl Fn(usize) -> Bounds) -> Self {
        let centre = |item| bounds_of(item).centre().to_array().map(|x| x as f32);
        let mut entries: Vec<_> = (0..count).map(|item| (centre(item), item as u32)).collect();
        let mut tree = Self::default();
        if count > 0 {
            tree.split(&mut entries, 0, &bounds_of);
        }
        tree.items = entries.iter().map(|entry| entry.1).collect();
        tree
    }

    fn split(&mut self, entries: &mut [([f32; 3], u32)], first: u32, bounds_of: &impl Fn(usize) -> Bounds) -> Bounds {
        let index = self.nodes.len();
        self.nodes.push(Node { bounds: Bounds::EMPTY, skip: 0, first, last: first });
        let bounds = if entries.len() <= LEAF_SIZE {
            self.nodes[index].last += entries.len() as u32;
            entries.iter().map(|entry| bounds_of(entry.1 as usize)).fold(Bounds::EMPTY, Bounds::join)
        } else {
            // A sample of the centres is enough to choose the axis.
            let sample = entries.iter().step_by(entries.len() / 64 + 1);
            let axis = Bounds::of(sample.map(|entry| entry.0.map(f64::from).into())).size().max_position();
            let half = entries.len() / 2;
            entries.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]));
            let (low, high) = entries.split_at_mut(half);
            self.split(low, first, bounds_of).join(self.split(high, first + half as u32, bounds_of))
        };
        self.nodes[index].bounds = bounds;
        self.nodes[index].skip = self.nodes.len() as u32;
        bounds
    }

    #[inline]
    pub fn within(&self, region: Bounds, visit: impl FnMut(usize)) {
        self.walk(|bounds| bounds.meets(region), visit);
    }

    /// Visits the items along the line from `from` to `from + line`.
    pub fn along(&self, from: DVec3, line: DVec3, visit: impl FnMut(usize)) {
        // A huge number in place of infinity keeps 0 × ∞ out of the slab test.
        let inverse = line.recip().clamp(DVec3::splat(-1e30), DVec3::splat(1e30));
        let crosses = |bounds: &Bounds| {
            let (a, b) = ((bounds.min - 1e-7 - from) * inverse, (bounds.max + 1e-7 - from) * inverse);
            a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(1.0)
        };
        self.walk(crosses, visit);
    }

    #[inline]
    fn walk(&self, wanted: impl Fn(&Bounds) -> bool, mut visit: impl FnMut(usize)) {
        let mut index = 0;
        while let Some(node) = self.nodes.get(index) {
            if wanted(&node.bounds) {
                self.items[node.first as usize..node.last as usize].iter().for_each(|&item| visit(item as usize));
                index += 1;
            } else {
                index = node.skip as usize;
            }
        }
    }
}
