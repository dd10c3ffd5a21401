//! The smallest change that satisfies every contact plane at once.

use crate::math::DVec3;

/// A shortfall of less than this, relative to the change, is rounding.
const SLACK: f64 = 1e-11;

/// A demand that a change has at least `need` along `normal`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plane {
    pub normal: DVec3,
    pub need: f64,
}

/// What one plane adds to a change, along its normal.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PlanePush {
    pub plane: usize,
    pub amount: f64,
}

/// A change, and the pushes of the (at most three) active planes that add up to it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Solution {
    pub change: DVec3,
    pushes: [PlanePush; 3],
    count: usize,
}

impl Solution {
    /// Stops the ball. It is the fallback when rounding makes the planes contradict each other.
    pub fn stopping(velocity: DVec3) -> Self {
        Self { change: -velocity, ..Self::default() }
    }

    pub fn pushes(&self) -> &[PlanePush] {
        &self.pushes[..self.count]
    }

    /// Whether no plane asked for any change.
    pub fn is_nothing(&self) -> bool {
        self.count == 0 && self.change == DVec3::ZERO
    }

    /// The plane that pushes hardest.
    pub fn hardest(&self) -> Option<usize> {
        let hardest = self.pushes().iter().reduce(|best, push| if push.amount > best.amount { push } else { best });
        hardest.map(|push| push.plane)
    }

    fn shortfall(&self, plane: Plane) -> f64 {
        plane.need - plane.normal.dot(self.change)
    }
}

/// What [`solve`] gives for one plane, which is what most ticks have.
#[inline]
pub(super) fn solve_one(plane: Plane) -> Solution {
    if plane.need > SLACK { alone(0, plane) } else { Solution::default() }
}

/// Gives `None` if the planes contradict each other.
#[inline]
pub(super) fn solve(count: usize, plane: impl Fn(usize) -> Plane) -> Option<Solution> {
    let mut best = Solution::default();
    // An active-set method. Each pass adds the most violated plane. That lengthens the change, so no set repeats.
    for _ in 0..8 + 2 * count {
        let slack = SLACK * (1.0 + best.change.abs().max_element());
        let mut most_violated = None;
        let mut worst_shortfall = slack;
        for index in 0..count {
            let shortfall = best.shortfall(plane(index));
            if shortfall > worst_shortfall {
                worst_shortfall = shortfall;
                most_violated = Some(index);
            }
        }
        let Some(newcomer) = most_violated else { return Some(best) };
        best = if best.count == 0 { alone(newcomer, plane(newcomer)) } else { including(newcomer, &best, &plane)? };
    }
    Some(best)
}

#[inline]
fn alone(index: usize, plane: Plane) -> Solution {
    Solution {
        change: plane.normal * plane.need,
        pushes: [PlanePush { plane: index, amount: plane.need }; 3],
        count: 1,
    }
}

/// The solution for the planes of `old` and one more, which is always among those that push.
fn including(newcomer: usize, old: &Solution, plane: &impl Fn(usize) -> Plane) -> Option<Solution> {
    let fits = |solution: &Solution| {
        let slack = SLACK * (1.0 + solution.change.abs().max_element());
        solution.pushes().iter().all(|push| push.amount >= -slack)
            && old.pushes().iter().all(|push| solution.shortfall(plane(push.plane)) <= slack)
    };
    let olds = || old.pushes().iter().map(|push| push.plane);
    let pairs = olds().filter_map(|other| pair([newcomer, other], plane));
    let triples =
        olds().flat_map(|a| olds().filter(move |&b| b > a).filter_map(move |b| triple([newcomer, a, b], plane)));
    [alone(newcomer, plane(newcomer))].into_iter().chain(pairs).chain(triples).find(fits)
}

fn pair(indices: [usize; 2], plane: &impl Fn(usize) -> Plane) -> Option<Solution> {
    let [a, b] = indices.map(plane);
    let crease = a.normal.cross(b.normal);
    let determinant = crease.length_squared();
    (determinant > 1e-10).then(|| {
        let change = (b.normal.cross(crease) * a.need + crease.cross(a.normal) * b.need) / determinant;
        let cos = a.normal.dot(b.normal);
        let pushes = [
            PlanePush { plane: indices[0], amount: (a.need - cos * b.need) / determinant },
            PlanePush { plane: indices[1], amount: (b.need - cos * a.need) / determinant },
            PlanePush::default(),
        ];
        Solution { change, pushes, count: 2 }
    })
}

fn triple(indices: [usize; 3], plane: &impl Fn(usize) -> Plane) -> Option<Solution> {
    let [a, b, c] = indices.map(plane);
    let determinant = a.normal.dot(b.normal.cross(c.normal));
    (determinant.abs() > 1e-7).then(|| {
        let duals =
            [b.normal.cross(c.normal), c.normal.cross(a.normal), a.normal.cross(b.normal)].map(|v| v / determinant);
        let change = duals[0] * a.need + duals[1] * b.need + duals[2] * c.need;
        let pushes = [0, 1, 2].map(|k| PlanePush { plane: indices[k], amount: duals[k].dot(change) });
        Solution { change, pushes, count: 3 }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Random;

    #[test]
    fn the_change_satisfies_every_plane_and_no_known_answer_is_shorter() {
        let mut random = Random::new(7);
        let mut vector = || DVec3::from([(); 3].map(|()| random.between(-1.0, 1.0)));
        for count in (1..12).cycle().take(5000) {
            let known = vector() * 10.0;
            let planes: Vec<_> = (0..count)
                .map(|_| vector().normalize())
                .enumerate()
                .map(|(k, normal)| Plane { normal, need: normal.dot(known) - (k % 3) as f64 })
                .collect();
            let change = solve(count, |k| planes[k]).expect("a solution is known").change;
            assert!(planes.iter().all(|plane| plane.normal.dot(change) > plane.need - 1e-8));
            assert!(change.length() <= known.length() + 1e-8);
        }
    }

    #[test]
    fn planes_that_close_on_each_other_have_no_solution() {
        let planes = [Plane { normal: DVec3::Y, need: 0.0 }, Plane { normal: DVec3::NEG_Y, need: 1.0 }];
        assert!(solve(2, |k| planes[k]).is_none());
    }
}
