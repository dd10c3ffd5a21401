//! A plane for each cached triangle, with the triangle wholly behind it.
//!
//! A ball that is clear of the plane is clear of the triangle, and a ball that rolls past stays so for many ticks. The
//! planes are tested four at a time, in `f32`. They only choose which triangles get the exact test, so they never
//! affect a result.

use glam::{Vec3, Vec4};

use super::BALL_RADIUS;
use super::tolerances::SKIN;
use crate::math::DVec3;

/// A ball this near to a plane may touch its triangle. Beyond the skin, it allows for `f32` at 100 m from the origin.
pub(super) const NEAR: f64 = 1.25 * SKIN;
const LANES: usize = 4;

#[derive(Clone, Debug)]
pub(super) struct Separators {
    /// The planes are measured from here, so that `f32` is precise enough.
    origin: DVec3,
    groups: Vec<Group>,
    count: usize,
}

#[derive(Clone, Copy, Debug)]
struct Group {
    normal: [Vec4; 3],
    /// A centre that is no further than this along the normal is near.
    level: Vec4,
}

impl Separators {
    pub fn with_capacity(count: usize) -> Self {
        Self { origin: DVec3::ZERO, groups: Vec::with_capacity(count.div_ceil(LANES)), count: 0 }
    }

    pub fn reset(&mut self, origin: DVec3) {
        self.origin = origin;
        self.groups.clear();
        self.count = 0;
    }

    /// Adds a plane, as for [`set`](Self::set).
    #[inline]
    pub fn push(&mut self, normal: DVec3, point: DVec3) {
        if self.count.is_multiple_of(LANES) {
            self.groups.push(Group { normal: [Vec4::ZERO; 3], level: Vec4::NEG_INFINITY });
        }
        self.count += 1;
        self.set(self.count - 1, normal, &[point]);
    }

    /// Turns a plane to face along a direction of unit length or zero, with all of `points` behind it.
    #[inline]
    pub fn set(&mut self, slot: usize, normal: DVec3, points: &[DVec3]) {
        let heights = points.iter().map(|&point| normal.dot(point - self.origin));
        let highest = heights.fold(f64::NEG_INFINITY, |a, b| if a > b { a } else { b });
        let group = &mut self.groups[slot / LANES];
        for (lanes, component) in group.normal.iter_mut().zip(normal.as_vec3().to_array()) {
            lanes[slot % LANES] = component;
        }
        group.level[slot % LANES] = (highest + BALL_RADIUS + NEAR) as f32;
    }

    /// Makes a plane near to every point, until it is set again.
    #[inline]
    pub fn open(&mut self, slot: usize) {
        self.groups[slot / LANES].level[slot % LANES] = f32::INFINITY;
    }

    /// Lists the planes that a ball at `centre` is near, in order.
    #[inline]
    pub fn list_near(&self, centre: DVec3, slots: &mut Vec<u32>) {
        let centre = self.splat(centre);
        self.list(slots, |group| group.near(&centre));
    }

    /// Lists the planes that a ball is near anywhere on a line, in order.
    pub fn list_near_line(&self, ends: [DVec3; 2], slots: &mut Vec<u32>) {
        let [from, to] = ends.map(|end| self.splat(end));
        self.list(slots, |group| group.near(&from) | group.near(&to));
    }

    #[inline]
    fn splat(&self, point: DVec3) -> [Vec4; 3] {
        let Vec3 { x, y, z } = (point - self.origin).as_vec3();
        [Vec4::splat(x), Vec4::splat(y), Vec4::splat(z)]
    }

    #[inline]
    fn list(&self, slots: &mut Vec<u32>, near: impl Fn(&Group) -> u32) {
        slots.clear();
        // One word of bits at a time, since a branch for each group would be mispredicted too often.
        for (word, groups) in self.groups.chunks(u64::BITS as usize / LANES).enumerate() {
            let mut bits = groups.iter().rfold(0, |bits, group| bits << LANES | u64::from(near(group)));
            while bits != 0 {
                slots.push(word as u32 * u64::BITS + bits.trailing_zeros());
                bits &= bits - 1;
            }
        }
    }
}

impl Group {
    /// A bit for each lane.
    #[inline]
    fn near(&self, [x, y, z]: &[Vec4; 3]) -> u32 {
        (self.normal[0] * x + self.normal[1] * y + self.normal[2] * z).cmple(self.level).bitmask()
    }
}
