use super::outline::{signed_area, smooth_runs};
use super::{Mesh, Zone};
use crate::math::{DVec2, DVec3, sin_cos};

const FEWEST_ROUND_SIDES: u32 = 12;

/// A profile of (radius, height) points, turned about Y.
#[derive(Clone, Debug)]
pub(crate) struct Lathe {
    profile: Vec<DVec2>,
    sides: u32,
}

impl Lathe {
    pub fn new(mut profile: Vec<DVec2>, sides: Option<u32>) -> Self {
        let ends = [profile[profile.len() - 1], profile[0]].map(|end| DVec2::new(0.0, end.y));
        if signed_area(&[&profile[..], &ends].concat()) < 0.0 {
            profile.reverse();
        }
        let radius = profile.iter().map(|point| point.x).fold(0.0, f64::max);
        // Facets of about 0.3 m, in fours so that the shape reaches its full radius on each axis.
        let sides = sides.unwrap_or(4 * (radius * 5.5).ceil().clamp(4.0, 32.0) as u32);
        Self { profile, sides }
    }

    pub fn cylinder(radius: f64, height: f64, sides: Option<u32>) -> Self {
        let profile = [(0.0, -0.5), (radius, -0.5), (radius, 0.5), (0.0, 0.5)];
        Self::new(profile.map(|(x, y)| DVec2::new(x, y * height)).to_vec(), sides)
    }

    pub fn triangle_count(&self) -> u64 {
        // A stretch along the axis makes no triangles. It counts all the same, for the vertices that it makes.
        let for_each_side = |pair: &[DVec2]| if (pair[0].x > 0.0) == (pair[1].x > 0.0) { 2 } else { 1 };
        self.profile.windows(2).map(for_each_side).sum::<u64>() * u64::from(self.sides)
    }

    pub fn mesh(&self) -> Mesh {
        let mut mesh = Mesh::default();
        mesh.curved = true;
        mesh.has_inner_wall = self.profile[0].x > 0.0 || self.profile[self.profile.len() - 1].x > 0.0;
        if self.sides >= FEWEST_ROUND_SIDES {
            mesh.side_angle = 360.0 / f64::from(self.sides);
        }
        // With few sides the shape is a polygon on purpose, so each side has its own vertices and is shaded flat.
        let sides_in_strip = if self.sides < FEWEST_ROUND_SIDES { 1 } else { self.sides };
        for run in smooth_runs(&self.profile) {
            let zone = if run[0].x > run[run.len() - 1].x || run.len() > 2 { Zone::Floor } else { Zone::Side };
            for first_side in (0..self.sides).step_by(sides_in_strip as usize) {
                let first = mesh.positions.len() as u32;
                let count = run.len() as u32;
                let columns = if sides_in_strip == 1 { 2 } else { self.sides };
                for side in first_side..first_side + columns {
                    let (sin, cos) = sin_cos(360.0 * f64::from(side % self.sides) / f64::from(self.sides));
                    for point in run {
                        mesh.vertex(DVec3::new(point.x * sin, point.y, point.x * cos), zone);
                    }
                }
                for side in 0..sides_in_strip {
                    let here = first + side * count;
                    let next = first + (side + 1) % columns * count;
                    for k in 0..count - 1 {
                        mesh.quad([here + k, next + k, next + k + 1, here + k + 1]);
                    }
                }
            }
        }
        mesh
    }
}
