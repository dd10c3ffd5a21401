//! The triangles of a track.

use super::{Station, Track};
use crate::geometry::{Mesh, Zone};
use crate::math::{DQuat, DVec2, sin_cos};

const RAIL_WIDTH: f64 = 0.25;
const FLOOR: usize = 0;
const UNDERSIDE: usize = 5;
/// The faces of a cross-section, from the floor round by the right.
const ZONES: [Zone; 10] = {
    use Zone::{Floor, Rail, Side};
    [Floor, Rail, Rail, Side, Side, Side, Side, Side, Rail, Rail]
};

/// A point of a cross-section.
#[derive(Clone, Copy)]
struct ProfilePoint {
    position: DVec2,
    /// Metres round the cross-section, which is its texture coordinate.
    across: f64,
}

impl Track {
    pub fn mesh(&self) -> Mesh {
        let mut mesh = Mesh::default();
        mesh.curved = true;
        let mut behind: Option<[Vec<u32>; 10]> = None;
        for (index, station) in self.stations.iter().enumerate() {
            let floor_ahead = self.stations.get(index + 1).is_some_and(|next| next.floored);
            if !station.floored && !floor_ahead {
                continue;
            }
            let faces = self.cross_section(station);
            let here = std::array::from_fn(|face| place(&mut mesh, station, &faces[face], ZONES[face]));
            if let Some(behind) = behind.filter(|_| station.floored) {
                for (back, front) in behind.iter().zip(&here) {
                    stitch(&mut mesh, back, front);
                }
            }
            if station.floored != floor_ahead {
                cap(&mut mesh, station, &faces, floor_ahead);
            }
            mesh.path_frames.resize(mesh.triangles.len(), DQuat::from_mat3(&station.frame()));
            behind = Some(here);
        }
        mesh
    }

    fn cross_section(&self, station: &Station) -> [Vec<ProfilePoint>; 10] {
        let section = station.section;
        let radius = section.width / section.curl.to_radians();
        let thickness = if section.curl < 0.0 { self.thickness.min(-0.9 * radius) } else { self.thickness };
        // `fraction` runs from −½ at the left edge to ½ at the right.
        let point = |fraction: f64, up: f64, right: f64| -> ProfilePoint {
            let (sin, cos) = sin_cos(section.curl * fraction);
            let across = section.width * fraction;
            let on_floor =
                if section.curl.abs() < 1e-3 { DVec2::X * across } else { DVec2::new(sin, 1.0 - cos) * radius };
            let position = on_floor + DVec2::new(-sin, cos) * up + DVec2::new(cos, sin) * right;
            ProfilePoint { position, across: across + right + up }
        };
        let row = |count: u32, up: f64, way: f64| {
            (0..=count).map(|k| point(way * (f64::from(k) / f64::from(count) - 0.5), up, 0.0)).collect::<Vec<_>>()
        };
        let rail = |edge: f64, height: f64| {
            let out = edge.signum() * RAIL_WIDTH.min(height * 2.0);
            [(0.0, 0.0), (height, 0.0), (height, out), (-thickness, out), (-thickness, 0.0)]
                .map(|(up, right)| point(edge, up, right))
        };
        let left = rail(-0.5, section.rails[0]);
        let right = rail(0.5, section.rails[1]);
        std::array::from_fn(|face| match face {
            FLOOR => row(station.columns, 0.0, 1.0),
            UNDERSIDE => row(station.columns.min((section.curl.abs() / 7.5) as u32 + 1), -thickness, -1.0),
            1..UNDERSIDE => vec![right[face - 1], right[face]],
            _ => vec![left[10 - face], left[9 - face]],
        })
    }
}

fn place(mesh: &mut Mesh, station: &Station, points: &[ProfilePoint], zone: Zone) -> Vec<u32> {
    let frame = station.frame();
    mesh.path_coordinates.extend(points.iter().map(|point| [point.across as f32, station.distance as f32]));
    points.iter().map(|point| mesh.vertex(station.position + frame * point.position.extend(0.0), zone)).collect()
}

/// Joins two rows of vertices, which need not be equally many.
fn stitch(mesh: &mut Mesh, back: &[u32], front: &[u32]) {
    let back_spans = back.len() - 1;
    let front_spans = front.len() - 1;
    let mut b = 0;
    let mut f = 0;
    while b < back_spans || f < front_spans {
        if f == front_spans || b < back_spans && (2 * b + 1) * front_spans <= (2 * f + 1) * back_spans {
            mesh.face([back[b], back[b + 1], front[f]]);
            b += 1;
        } else {
            mesh.face([back[b], front[f + 1], front[f]]);
            f += 1;
        }
    }
}

/// Closes the end of a stretch of floor.
fn cap(mesh: &mut Mesh, station: &Station, faces: &[Vec<ProfilePoint>; 10], is_start: bool) {
    let first = mesh.triangles.len();
    let [floor, a, b, c, d, mut under, e, f, g, h] =
        faces.each_ref().map(|face| place(mesh, station, face, Zone::Side));
    under.reverse();
    stitch(mesh, &floor, &under);
    for (rail, hub) in [([b, c, d], a[0]), ([e, f, g], h[1])] {
        for side in rail {
            mesh.face([hub, side[0], side[1]]);
        }
    }
    if is_start {
        for triangle in &mut mesh.triangles[first..] {
            triangle.reverse();
        }
    }
}
