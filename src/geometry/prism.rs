use super::outline::{signed_area, smooth_runs};
use super::{Mesh, Zone};
use crate::math::{DVec2, DVec3};

/// An outline of (x, z) points with any holes in it, given a height and centred on y = 0.
#[derive(Clone, Debug)]
pub(crate) struct Prism {
    /// The outline, anticlockwise, and then the holes, clockwise.
    rings: Vec<Vec<DVec2>>,
    top: Vec<[u32; 3]>,
    height: f64,
}

impl Prism {
    /// Gives `None` if the rings enclose nothing, or cross themselves or each other.
    pub fn new(mut rings: Vec<Vec<DVec2>>, height: f64) -> Option<Self> {
        let mut starts = Vec::new();
        let mut points = Vec::new();
        for (index, ring) in rings.iter_mut().enumerate() {
            if (signed_area(ring) > 0.0) != (index == 0) {
                ring.reverse();
            }
            starts.push(points.len() as u32);
            points.extend_from_slice(ring);
        }
        if rings.iter().any(|ring| ring.len() < 3) {
            return None;
        }
        let mut indices = Vec::new();
        earcut::Earcut::new().earcut(points.iter().map(DVec2::to_array), &starts[1..], &mut indices);
        let mut top = indices.as_chunks::<3>().0.to_vec();
        let mut covered = 0.0;
        for triangle in &mut top {
            let area = signed_area(&triangle.map(|corner| points[corner as usize]));
            covered += area.abs();
            // Anticlockwise in (x, z) faces down.
            if area > 0.0 {
                triangle.reverse();
            }
        }
        let area: f64 = rings.iter().map(|ring| signed_area(ring)).sum();
        (area > 1e-9 && (covered - area).abs() < 1e-7 * area).then_some(Self { rings, top, height })
    }

    pub fn triangle_count(&self) -> u64 {
        2 * (self.top.len() + self.rings.iter().map(Vec::len).sum::<usize>()) as u64
    }

    pub fn mesh(&self) -> Mesh {
        let mut mesh = Mesh::default();
        mesh.curved = true;
        let at = |point: DVec2, side: f64| DVec3::new(point.x, side * self.height / 2.0, point.y);
        for (side, zone) in [(1.0, Zone::Floor), (-1.0, Zone::Side)] {
            let first = mesh.positions.len() as u32;
            for &point in self.rings.iter().flatten() {
                mesh.vertex(at(point, side), zone);
            }
            for [a, b, c] in self.top.iter().map(|triangle| triangle.map(|corner| first + corner)) {
                mesh.face(if side > 0.0 { [a, b, c] } else { [c, b, a] });
            }
        }
        for ring in &self.rings {
            for run in smooth_runs(&[&ring[..], &ring[..1]].concat()) {
                let posts: Vec<_> =
                    run.iter().map(|&point| [-1.0, 1.0].map(|side| mesh.vertex(at(point, side), Zone::Side))).collect();
                for pair in posts.windows(2) {
                    mesh.quad([pair[0][0], pair[0][1], pair[1][1], pair[1][0]]);
                }
            }
        }
        mesh
    }
}
