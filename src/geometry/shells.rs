//! A mesh's shells: its sets of triangles that are joined edge to edge. A closed shell whose faces turn outwards is a
//! solid, and one whose faces turn inwards is a hollow. One mesh may have both, and open sheets too.

use super::{Mesh, Triangle};
use crate::math::DVec3;

/// How many of a volume's shells are tested for having an inside, since each test casts rays through the mesh.
const MOST_PROBED_SHELLS: usize = 32;

#[derive(Debug)]
pub(super) struct Shells {
    /// For each triangle, the index of its shell.
    of_triangle: Vec<u32>,
    shells: Vec<Shell>,
}

#[derive(Clone, Copy, Debug)]
struct Shell {
    is_closed: bool,
    /// Whether neighbouring triangles face the same way. A closed shell whose triangles do not is taken as a solid.
    is_oriented: bool,
    /// Negative if its faces turn inwards.
    volume: f64,
    largest_triangle: usize,
}

/// A ray's crossing of a closed shell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ShellCrossing {
    shell: u32,
    /// 1 from behind the triangle, and −1 from its front.
    sign: i32,
}

impl Mesh {
    fn shells(&self) -> &Shells {
        self.shells.get_or_init(|| Shells::of(self))
    }

    /// Builds what [`solid_shells`](Self::solid_shells) would otherwise build when it is first called.
    pub(crate) fn prepare_shells(&self) {
        self.bvh();
        self.shells();
    }

    pub(crate) fn shell_of(&self, triangle: usize) -> u32 {
        self.shells().of_triangle[triangle]
    }

    /// Visits each solid shell that a point is in, unless the point is also in a smaller hollow one. `crossings` is a
    /// buffer. Gives the count of the BVH's visits.
    pub(crate) fn solid_shells(
        &self,
        point: DVec3,
        crossings: &mut Vec<ShellCrossing>,
        mut visit: impl FnMut(u32),
    ) -> usize {
        let mut visits = 0;
        crossings.clear();
        for ray in self.rays_out_of(point) {
            crossings.clear();
            let count = self.count_crossings(point, ray, |triangle, sign| {
                let shell = self.shell_of(triangle);
                if self.shells().shells[shell as usize].is_closed {
                    crossings.push(ShellCrossing { shell, sign });
                }
            });
            visits += count.visits;
            if count.is_clear_of_edges {
                break;
            }
        }
        crossings.sort_unstable_by_key(|crossing| crossing.shell);
        let windings = crossings.chunk_by(|a, b| a.shell == b.shell).map(|own| {
            let shell = self.shells().shells[own[0].shell as usize];
            let winding = if shell.is_oriented { own.iter().map(|own| own.sign).sum() } else { own.len() as i32 % 2 };
            (own[0].shell, shell, winding)
        });
        let hollows = windings.clone().filter(|&(_, shell, winding)| winding < 0 && shell.volume < 0.0);
        let smallest_hollow = hollows.map(|(_, shell, _)| -shell.volume).fold(f64::INFINITY, f64::min);
        for (index, shell, winding) in windings {
            if winding > 0 && shell.volume.abs() < smallest_hollow {
                visit(index);
            }
        }
        visits
    }

    /// Whether a closed mesh has a shell that encloses nothing, because it is flat or has each of its faces twice.
    pub(crate) fn has_empty_shell(&self) -> bool {
        self.shells().shells.iter().take(MOST_PROBED_SHELLS).any(|shell| {
            let triangle = Triangle::new(self.corners(shell.largest_triangle));
            let middle = triangle.corners.iter().sum::<DVec3>() / 3.0;
            let step = triangle.normal * 1e-6 * triangle.bounds().size().length();
            step != DVec3::ZERO && !self.contains(middle + step) && !self.contains(middle - step)
        })
    }
}

impl Shells {
    fn of(mesh: &Mesh) -> Self {
        let mut halves = Vec::with_capacity(3 * mesh.triangles.len());
        mesh.each_edge(|half| halves.push(half));
        halves.sort_unstable_by_key(|half| half.edge);
        let edges = halves.chunk_by(|a, b| a.edge == b.edge);

        let mut sets = DisjointSets((0..mesh.triangles.len() as u32).collect());
        for edge in edges.clone() {
            for half in &edge[1..] {
                sets.join(edge[0].triangle, half.triangle);
            }
        }
        let mut found = Self { of_triangle: Vec::with_capacity(mesh.triangles.len()), shells: Vec::new() };
        for triangle in 0..mesh.triangles.len() {
            found.add(mesh, triangle, sets.first_of(triangle as u32) as usize);
        }
        for edge in edges {
            let shell = &mut found.shells[found.of_triangle[edge[0].triangle as usize] as usize];
            shell.is_closed &= edge.len() % 2 == 0;
            shell.is_oriented &= 2 * edge.iter().filter(|half| half.is_forwards).count() == edge.len();
        }
        found
    }

    /// Adds the next triangle to the shell of the triangle `first`.
    fn add(&mut self, mesh: &Mesh, triangle: usize, first: usize) {
        if first == triangle {
            self.of_triangle.push(self.shells.len() as u32);
            self.shells.push(Shell { is_closed: true, is_oriented: true, volume: 0.0, largest_triangle: triangle });
        } else {
            self.of_triangle.push(self.of_triangle[first]);
        }
        let shell = &mut self.shells[self.of_triangle[triangle] as usize];
        // Measured from a corner of the shell, so that a small shell far from the origin keeps its precision.
        let [a, b, c] = mesh.corners(triangle).map(|corner| corner - mesh.corners(first)[0]);
        shell.volume += a.dot(b.cross(c)) / 6.0;
        let size = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a).length_squared();
        if size(mesh.corners(triangle)) > size(mesh.corners(shell.largest_triangle)) {
            shell.largest_triangle = triangle;
        }
    }
}

/// For each item, an earlier one of its set, or itself if it is the first.
struct DisjointSets(Vec<u32>);

impl DisjointSets {
    fn first_of(&mut self, mut item: u32) -> u32 {
        while self.0[item as usize] != item {
            self.0[item as usize] = self.0[self.0[item as usize] as usize];
            item = self.0[item as usize];
        }
        item
    }

    fn join(&mut self, a: u32, b: u32) {
        let a = self.first_of(a);
        let b = self.first_of(b);
        self.0[a.max(b) as usize] = a.min(b);
    }
}
